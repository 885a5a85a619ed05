// Everyday edits that tools of this kind are known to get wrong.
#include "tests/editing/planning.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;

TEST(Everyday, SeveralMatchesAreRefused) {
  EXPECT_THAT(PlanOn("def open_gate(g):\n"
                     "    g.log()\n"
                     "    return True\n"
                     "\n"
                     "def shut_gate(g):\n"
                     "    g.log()\n"
                     "    return True\n",
                     {Replace("    return True", "    return False")}),
              Fails(kAmbiguousMatch, "lines 3, 7"));
  EXPECT_THAT(PlanOn("start\nrinse\nmiddle\nrinse\nend\n", {Replace("rinse", "dry", 3, 3)}),
              Fails(kAmbiguousMatch, "lines 2, 4"));
}

TEST(Everyday, ALookAlikeIsNotOverwritten) {
  EXPECT_THAT(PlanOn("function total(cart) {\n"
                     "  let sum = 0;\n"
                     "  for (const row of cart.rows) {\n"
                     "    sum += row.price * row.count;\n"
                     "  }\n"
                     "  return sum;\n"
                     "}\n",
                     {Replace("function total(cart) {\n  return cart.cachedTotal;\n}",
                              "function total(cart) {\n  return cart.cachedTotal ?? 0;\n}")}),
              Fails(kNoMatch, "   2 |   let sum = 0;"));
  EXPECT_THAT(PlanOn("def upload_settings():\n"
                     "    chunk_size_in_bytes = 65536\n"
                     "    maximum_parallel_uploads = 8\n"
                     "    verify_checksum_after_upload = True\n"
                     "    return locals()\n",
                     {Replace("    chunk_size_in_bytes = 65536\n"
                              "    maximum_parallel_uploads = 2\n"
                              "    verify_checksum_after_upload = True",
                              "    chunk_size_in_bytes = 65536\n"
                              "    maximum_parallel_uploads = 3\n"
                              "    verify_checksum_after_upload = True")}),
              Fails(kNoMatch, "   3 |     maximum_parallel_uploads = 8"));
}

TEST(Everyday, AnExactMatchBeatsASimilarOne) {
  EXPECT_EQ(
      Edited("shipping_rate_zone_1 = lookup(table, 1)\n"
             "shipping_rate_zone_2 = lookup(table, 2)\n"
             "shipping_rate_zone_3 = lookup(table, 3)\n",
             {Replace("shipping_rate_zone_3 = lookup(table, 3)", "shipping_rate_zone_3 = 0")}),
      "shipping_rate_zone_1 = lookup(table, 1)\n"
      "shipping_rate_zone_2 = lookup(table, 2)\n"
      "shipping_rate_zone_3 = 0\n");
}

TEST(Everyday, AHintChoosesButNeverOverrides) {
  EXPECT_EQ(Edited("def open_gate(g):\n"
                   "    g.log()\n"
                   "    return True\n"
                   "\n"
                   "def shut_gate(g):\n"
                   "    g.log()\n"
                   "    return True\n",
                   {Replace("    return True", "    return False", 7, 7)}),
            "def open_gate(g):\n"
            "    g.log()\n"
            "    return True\n"
            "\n"
            "def shut_gate(g):\n"
            "    g.log()\n"
            "    return False\n");
  EXPECT_EQ(Edited(".head {\n  margin: 0;\n}\n\n.foot {\n  padding: 0;\n}\n",
                   {Replace(".foot {", ".side {\n  width: 20%;\n}\n\n.foot {", 4, 5)}),
            ".head {\n"
            "  margin: 0;\n"
            "}\n"
            "\n"
            ".side {\n"
            "  width: 20%;\n"
            "}\n"
            "\n"
            ".foot {\n"
            "  padding: 0;\n"
            "}\n");
}

TEST(Everyday, SectionsComeInAnyOrder) {
  EXPECT_EQ(Edited("host=a\nport=1\nuser=u\n",
                   {Replace("user=u", "user=v"), Replace("host=a", "host=b")}),
            "host=b\nport=1\nuser=v\n");
}

TEST(Everyday, OneFailureFailsAll) {
  EXPECT_THAT(PlanOn("host=a\nport=1\nuser=u\n",
                     {Replace("host=a", "host=b"),
                      Replace("compression_level=maximum", "compression_level=none"),
                      Replace("user=u", "user=v")}),
              Fails(kNoMatch, "section 2"));
  EXPECT_THAT(PlanOn("alder\nbirch\ncedar\nelm\n",
                     {Replace("alder\nbirch", "oak\npine"), Replace("birch\ncedar", "yew\nfir")}),
              Fails(kConflict, "overlap"));
}

TEST(Everyday, EmptyTexts) {
  EXPECT_THAT(PlanOn("first\nsecond\n", {Replace("", "surprise\n")}),
              Fails(kInvalidInput, "search text is empty"));
  EXPECT_EQ(Edited("a = 1\nprint(a)\nb = 2\n", {Replace("print(a)\n", "")}), "a = 1\nb = 2\n");
}

TEST(Everyday, WindowsLineEndings) {
  EXPECT_EQ(Edited("@echo off\r\nset A=1\r\nset B=2\r\nexit /b\r\n",
                   {Replace("set A=1\nset B=2", "set A=1\nset X=9\nset B=3")}),
            "@echo off\r\nset A=1\r\nset X=9\r\nset B=3\r\nexit /b\r\n");
  EXPECT_EQ(Edited("alder\r\nbirch\r\n", {Replace("alder", "alder\nash")}),
            "alder\r\nash\r\nbirch\r\n");
}

TEST(Everyday, MixedLineEndings) {
  EXPECT_EQ(Edited("one\r\ntwo\nthree\r\nfour\nfive\r\n", {Replace("four", "FOUR")}),
            "one\r\ntwo\nthree\r\nFOUR\nfive\r\n");
}

TEST(Everyday, ByteOrderMark) {
  EXPECT_EQ(Edited("\uFEFF$a = 1\n$b = 2\n", {Replace("$b = 2", "$b = 3")}),
            "\uFEFF$a = 1\n$b = 3\n");
}

TEST(Everyday, LegacyEncoding) {
  EXPECT_EQ(
      Edited("<?php\n// caf\351 \200 \275\n$size = 1;\n", {Replace("$size = 1;", "$size = 2;")}),
      "<?php\n// caf\351 \200 \275\n$size = 2;\n");
  EXPECT_EQ(Edited("ok \303\251\ncut \342\202\nmode=a\n", {Replace("mode=a", "mode=b")}),
            "ok \303\251\ncut \342\202\nmode=b\n");
}

TEST(Everyday, TabsAgainstSpaces) {
  EXPECT_EQ(Edited("app: main.c\n\tcc -o app main.c\n",
                   {Replace("app: main.c\n    cc -o app main.c",
                            "app: main.c\n    cc -O2 -o app main.c\n    strip app")}),
            "app: main.c\n\tcc -O2 -o app main.c\n\tstrip app\n");
  EXPECT_EQ(Edited("item\tcount\nnail\t4\nbolt\t\t\n", {Replace("nail\t4", "nail\t5")}),
            "item\tcount\nnail\t5\nbolt\t\t\n");
}

TEST(Everyday, Indentation) {
  EXPECT_EQ(Edited("class Job:\n"
                   "    def run(self):\n"
                   "        if self.ready:\n"
                   "            self.go()\n"
                   "        return 0\n",
                   {Replace("if self.ready:\n    self.go()",
                            "if self.ready:\n    self.warm()\n    self.go()")}),
            "class Job:\n"
            "    def run(self):\n"
            "        if self.ready:\n"
            "            self.warm()\n"
            "            self.go()\n"
            "        return 0\n");
  EXPECT_EQ(Edited("def f(xs):\n    for x in xs:\n        use(x)\n        finish()\n",
                   {Replace("        use(x)\n        finish()", "        use(x)\n    finish()")}),
            "def f(xs):\n    for x in xs:\n        use(x)\n    finish()\n");
}

TEST(Everyday, TrailingWhitespace) {
  EXPECT_EQ(
      Edited("\n\ndef area(w, h):  \n    return w * h\n",
             {Replace("def area(w, h):\n    return w * h", "def area(w, d):\n    return w * d")}),
      "\n\ndef area(w, d):\n    return w * d\n");
}

TEST(Everyday, FinalNewline) {
  EXPECT_EQ(Edited("{\n  \"a\": 1\n}", {Replace("  \"a\": 1", "  \"a\": 2")}), "{\n  \"a\": 2\n}");
  EXPECT_EQ(Edited("north\nsouth\n\n\n", {Replace("north", "east")}), "east\nsouth\n\n\n");
}

TEST(Everyday, StrayOrEatenNewline) {
  EXPECT_EQ(Edited("alder\nbirch\ncedar\n", {Replace("birch\n", "beech\n")}),
            "alder\nbeech\ncedar\n");
}

TEST(Everyday, DollarSigns) {
  EXPECT_EQ(Edited("#!/bin/sh\nname=old\necho done\n",
                   {Replace("name=old", "name=job.$$; sep=$'\\t'; first=$1")}),
            "#!/bin/sh\nname=job.$$; sep=$'\\t'; first=$1\necho done\n");
}

TEST(Everyday, BackslashEscapes) {
  EXPECT_EQ(Edited("\\textit{old}\\newline\nrest\n",
                   {Replace("\\textit{old}\\newline", "\\textbf{new}\\\\ \\ref{a}\\newline")}),
            "\\textbf{new}\\\\ \\ref{a}\\newline\nrest\n");
}

TEST(Everyday, LiteralSyntaxInText) {
  EXPECT_EQ(Edited("<p>salt &amp; pepper</p>\n<p>salt & pepper</p>\n",
                   {Replace("<p>salt &amp; pepper</p>", "<p>oil &amp; &lt;vinegar&gt;</p>")}),
            "<p>oil &amp; &lt;vinegar&gt;</p>\n<p>salt & pepper</p>\n");
  EXPECT_EQ(Edited("top\n<<<<<<< HEAD\nsize=1\n=======\nsize=2\n>>>>>>> topic\nbottom\n",
                   {Replace("<<<<<<< HEAD\nsize=1\n=======\nsize=2\n>>>>>>> topic", "size=2")}),
            "top\nsize=2\nbottom\n");
}

TEST(Everyday, SmartQuotes) {
  EXPECT_EQ(Edited("It's late.\n", {Replace("It's late.", "It’s late.")}), "It’s late.\n");
  EXPECT_EQ(Edited("// “keep” — this\u00A0too  \nconst label = \"draft\";\n",
                   {Replace("const label = “draft”;", "const label = \"final\";")}),
            "// “keep” — this\u00A0too  \nconst label = \"final\";\n");
}

TEST(Everyday, LineNumberPrefix) {
  EXPECT_EQ(Edited("w = 1\nh = 2\nd = 3\n", {Replace("2 | h = 2\n3 | d = 3", "h = 5\nd = 6")}),
            "w = 1\nh = 5\nd = 6\n");
  EXPECT_EQ(Edited("id | name\n--|--\n3 | nail\n4 | bolt\n",
                   {Replace("3 | nail\n4 | bolt", "3 | nail\n5 | screw")}),
            "id | name\n--|--\n3 | nail\n5 | screw\n");
}

TEST(Everyday, PartialLine) {
  EXPECT_EQ(Edited("init();\n// warm the cache before the first request\nserve();\n",
                   {Replace("init();\n// warm the cache", "init(1);\n// fill the cache")}),
            "init(1);\n// fill the cache before the first request\nserve();\n");
}

TEST(Everyday, AStaleSearchIsRefused) {
  EXPECT_THAT(PlanOn("if attempts_made_so_far >= maximum_attempts_allowed:\n"
                     "    give_up_and_report(request)\n",
                     {Replace("if attempts_made_so_far > maximum_attempts_allowed:\n"
                              "    give_up_and_report(request)",
                              "if attempts_made_so_far > maximum_attempts_allowed + 1:\n"
                              "    give_up_and_report(request)",
                              1, 2)}),
              Fails(kNoMatch, "   1 | if attempts_made_so_far >= "));
}

TEST(Everyday, Drift) {
  EXPECT_EQ(Edited("def connect(host):\n"
                   "    # retry twice, then give up\n"
                   "    sock = open_socket(host)\n"
                   "    sock.handshake()\n"
                   "    sock.timeout = 5\n"
                   "    return sock\n",
                   {Replace("def connect(host):\n"
                            "    # retry once\n"
                            "    sock = open_socket(host)\n"
                            "    sock.handshake()\n"
                            "    sock.timeout = 5\n"
                            "    return sock",
                            "def connect(host):\n"
                            "    # retry once\n"
                            "    sock = open_socket(host)\n"
                            "    sock.handshake()\n"
                            "    sock.timeout = 30\n"
                            "    return sock")}),
            "def connect(host):\n"
            "    # retry twice, then give up\n"
            "    sock = open_socket(host)\n"
            "    sock.handshake()\n"
            "    sock.timeout = 30\n"
            "    return sock\n");
  EXPECT_THAT(PlanOn("def delete_user(db, key):\n"
                     "    row = db.find(key)\n"
                     "    audit(row)\n"
                     "    lock(row)\n"
                     "    db.remove(row)\n"
                     "    db.commit()\n",
                     {Replace("def delete_draft(db, key):\n"
                              "    row = db.find(key)\n"
                              "    audit(row)\n"
                              "    lock(row)\n"
                              "    db.remove(row)\n"
                              "    db.commit()\n",
                              "def delete_draft(db, key):\n"
                              "    row = db.find(key)\n"
                              "    audit(row)\n"
                              "    lock(row)\n"
                              "    db.remove(row, hard=True)\n"
                              "    db.commit()\n")}),
              Fails(kConflict, "defines delete_draft"));
}

TEST(Everyday, InnerSpacing) {
  EXPECT_EQ(Edited("const total = price * qty;\nshow(total);\n",
                   {Replace("const total = price*qty;", "const total = price * count;")}),
            "const total = price * count;\nshow(total);\n");
}

TEST(Everyday, Insert) { EXPECT_EQ(Edited("a\nb\nc\n", {Replace("", "X", 2, 2)}), "a\nX\nb\nc\n"); }

TEST(Everyday, ToEndOfFile) {
  EXPECT_EQ(Edited("a\nb\nc\n", {Replace("", "Y\n", 2, -1)}), "a\nY\n");
  EXPECT_THAT(PlanOn("a\nb\nc\nd\n", {Replace("a\nb\nc", "X", 1, 3), Replace("", "Y\n", 2, -1)}),
              Fails(kConflict, "overlap"));
}

}  // namespace
}  // namespace tandem::editing
