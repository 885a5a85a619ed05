// Edits that nearly fit a wrong place, or nearly say what to write in the right one.
#include "tests/editing/planning.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;

Section All(std::string search, std::string replace, std::optional<int64_t> line = {},
            std::optional<int64_t> end = {}) {
  Section section = Replace(std::move(search), std::move(replace), line, end);
  section.replace_all = true;
  return section;
}

TEST(Words, OnlyABareWordIsFoundWithinAnother) {
  EXPECT_EQ(Edited("max_timeout=300\nget(u, timeout = 30)", {Replace("timeout=30", "timeout=60")}),
            "max_timeout=300\nget(u, timeout = 60)");
  EXPECT_EQ(Edited("lock()\nunlock()\n", {All("lock()", "acquire()")}), "acquire()\nunlock()\n");
  for (const auto& [file, search] : {std::pair{"unlock()\n", "lock()"},
                                     {"rate = 1.5\n", "rate = 1"},
                                     {"rate=1.5\n", "rate = 1"},
                                     {"f(1.5, x)\n", "5, x"},
                                     {"n = 300\n", "30"},
                                     {"self.counter\n", "self.count"},
                                     {"max-width: 0;\n", "width: 0;"},
                                     {"max-width:0;\n", "width: 0;"}}) {
    EXPECT_THAT(PlanOn(file, {Replace(search, "z")}), Fails(kNoMatch, "not found")) << file;
  }
  EXPECT_EQ(Edited("getUser()\n", {Replace("User", "Owner")}), "getOwner()\n");
  EXPECT_EQ(Edited("// warm the cache\n", {Replace("warm the ca", "fill the ca")}),
            "// fill the cache\n");
  EXPECT_EQ(Edited("It is 1. Go.\n", {Replace("is 1", "is 2")}), "It is 2. Go.\n");
}

std::string Block(std::string_view heading, std::string_view last = "e") {
  return fmt::format("{}\n  a\n  b\n  c\n  d\n  {}\n", heading, last);
}

TEST(Headings, AnotherOneIsAnotherBlock) {
  for (const auto& [real, searched] : {std::pair{"db:", "web:"},
                                       {"\"prod\": {", "\"dev\": {"},
                                       {"it(\"subtracts\", () => {", "it(\"adds\", () => {"},
                                       {".b {", ".a {"},
                                       {"title = CharField(", "name = CharField("},
                                       {"case OpB:", "case OpA:"},
                                       {"- name: build", "- name: test"},
                                       {"<div id=\"b\">", "<div id=\"a\">"},
                                       {"if (op == \"sub\") {", "if (op == \"add\") {"}}) {
    for (const char* last : {"E", "e\n  f"}) {
      EXPECT_THAT(PlanOn(Block(real), {Replace(Block(searched), Block(searched, last))}),
                  Fails(kConflict, real));
    }
  }
  EXPECT_THAT(
      PlanOn("web:\n  a\n  b\ndb:\n  c\n  d\n  e\n", {Replace(Block("web:"), Block("web:", "E"))}),
      Fails(kConflict, "under `db:`"));
}

TEST(Headings, TheRestOfOneMayDrift) {
  for (const auto& [real, searched] : {std::pair{"web:  # \"public\"", "web:"},
                                       {"it(\"adds\", async (t) => {", "it(\"adds\", () => {"},
                                       {"def f(a=\"x\"):", "def f():"},
                                       {"def f(\n    a,\n):", "def f(a):"},
                                       {"case OpA:  // Why.", "case OpA:"}}) {
    EXPECT_EQ(Edited(Block(real), {Replace(Block(searched), Block(searched, "E"))}),
              Block(real, "E"));
  }
}

TEST(Headings, ProseAndStatementsAreNone) {
  for (const auto& [real, searched] :
       {std::pair{"then do it like that::", "then do it like this::"},
        {"module by name.  It is", "module by default.  It is"},
        {"web:\nn = 1", "web:"},
        {"}", "test adds {"}}) {
    EXPECT_EQ(Edited(Block(real), {Replace(Block(searched), Block(searched, "E"))}),
              Block(real, "E"));
  }
}

TEST(Headings, ASectionIsOneOnlyForTheLinesBelowIt) {
  const Section edit = Replace("[web]\na\nb\nc\nd\ne\n[db]\n", "[web]\na\nb\nC\nd\ne\n[db]\n");
  EXPECT_EQ(Edited("[web]\na\nb\nc\nd\ne\n[cache]\n", {edit}), "[web]\na\nb\nC\nd\ne\n[cache]\n");
  EXPECT_THAT(PlanOn("[api]\na\nb\nc\nd\ne\n[db]\n", {edit}), Fails(kConflict, "under `[web]`"));
  EXPECT_THAT(PlanOn("[web]\na\n[api]\nb\nc\nd\ne\n[db]\n", {edit}),
              Fails(kConflict, "under `[api]`"));
}

TEST(Headings, ASectionMayBeMissingUnlessAnotherTakesItsLines) {
  const Section edit = Replace("[[job]]\na\nb\nc\nd\n", "[[job]]\na\nb\nC\nd\n");
  for (const std::string above : {"", "[api]\n[[job]]\nv\nw\nx\ny\nz\n"}) {
    EXPECT_EQ(Edited(above + "a\nb\nc\nd\n", {edit}), above + "a\nb\nC\nd\n");
  }
  EXPECT_THAT(PlanOn("[api]\nv\nw\nx\ny\nz\na\nb\nc\nd\n", {edit}),
              Fails(kConflict, "under `[[job]]`"));
}

TEST(Similarity, ARecordIsKnownByItsOwnLinesAndNotByItsPattern) {
  const auto record = [](std::string_view kind, std::string_view name, int version) {
    return fmt::format("{}\nname = {}\nversion = 1.{}\nfrom = registry\nend\n", kind, name,
                       version);
  };
  const Section edit = Replace(record("library", "oak", 1), record("library", "oak", 2));
  const std::string others = record("library", "elm", 7) + record("library", "fir", 8);
  EXPECT_EQ(Edited(others + record("tool", "oak", 1), {edit}), others + record("tool", "oak", 2));
  EXPECT_THAT(PlanOn(others + others + record("tool", "oak", 5), {edit}),
              Fails(kNoMatch, "name = oak"));
}

TEST(Similarity, ADeeperLookAlikeDoesNotWinByALine) {
  const Section edit = Replace("  secure,\n  strict,\n)\n", "  secure,\n  strict,\n)\nvary()\n");
  for (const char* drift : {"  secure,  # why\n", ""}) {
    const std::string file = fmt::format(
        "if a:\n  drop(\n    secure,\n    path,\n    strict,\n  )\nkeep(\n{}  strict,\n)\n", drift);
    EXPECT_FALSE(PlanOn(file, {edit}).ok()) << drift;
  }
}

TEST(Similarity, ADriftedBracketIsNotPairedWithALaterOne) {
  EXPECT_EQ(Edited("a\nb\nc\nd\n} // x\nvoid g() {\n}\n",
                   {Replace("a\nb\nc\nd\n}\n", "a\nB\nc\nd\n}\n")}),
            "a\nB\nc\nd\n} // x\nvoid g() {\n}\n");
}

TEST(Similarity, ALineIsNotTakenForTheLikeOneThatIsGone) {
  const std::string file = "use alpha\nuse beta\nuse gamma\nuse zeta\nuse eta\nuse theta\n";
  EXPECT_EQ(Edited(file, {Replace("use alpha\nuse beta\nuse gamma\nuse delta\nuse zeta\n",
                                  "use beta\nuse gamma\nuse delta\nuse zeta\n")}),
            file.substr(file.find("use beta")));
}

TEST(Similarity, DriftAmidARewriteNeedsOnePlaceInTheReplacement) {
  const std::string above = "one\ntwo\nf() {\n  a\n}\n";
  const std::string below = "\ng() {\n  b\n}\nthree\nfour\n";
  const auto edited = [&](std::string_view functions) {
    return Edited(above + "drift\n" + below,
                  {Replace(above + below, fmt::format("one\ntwo\n{}three\nfour\n", functions))});
  };
  EXPECT_EQ(edited("f() {\n  A\n}\n\nG() {\n  b\n}\n"),
            "one\ntwo\nf() {\n  A\n}\ndrift\n\nG() {\n  b\n}\nthree\nfour\n");
  EXPECT_THAT(edited("x() {\n  c\n}\n\ny() {\n  d\n}\n\nz() {\n  e\n}\n"),
              testing::HasSubstr("no one place"));

  const std::string rest = "\nh() {\n  c\n}\n\ng() {\n  b\n}\nthree\n";
  const Section fewer = Replace(above + rest, "one\ntwo\nx() {\n  d\n}\n\ny() {\n  e\n}\nthree\n");
  EXPECT_THAT(PlanOn(above + "drift\n" + rest, {fewer}), Fails(kConflict, "real text"));
}

TEST(Similarity, DeletingAWholeBlockLeavesTheBraceBeforeItFree) {
  const std::string gone = "int g() {\n  b;\n}\n\n";
  const std::string below = "int h() {\n  c;\n";
  const Section edit = Replace("  a;\n}\n\n" + gone + below, "  a;\n}\n\n" + below);
  for (const std::string above : {"  a;\n}  // f\n\n", "  a;\n}\ndrift\n\n"}) {
    EXPECT_EQ(Edited(fmt::format("{}{}{}", above, gone, below), {edit}), above + below);
  }
  // Either of two equal blocks may be the one to go.
  const std::string block = "{\n  x,\n  y,\n}\n";
  EXPECT_THAT(PlanOn("a\nb\n{\n  x,\n  Y,\n}\n" + block + "c\nd\n",
                     {Replace("a\nb\n" + block + block + "c\nd\n", "a\nb\n" + block + "c\nd\n")}),
              Fails(kConflict, "next to"));
}

TEST(Similarity, ACallIsNoDefinition) {
  for (const auto& [real, searched] :
       {std::pair{"  CHECK(Read([](Row& row) {", "  CHECK(Read([](Row& r) {"},
        {"  rows: Set::new(),", "  rows: Vec::new(),"},
        {"  Kind::Few => 1,", "  Kind::One => 1,"}}) {
    const auto text = [](std::string_view line, std::string_view last) {
      return fmt::format("  a\n{}\n  b\n  c\n  {}\n", line, last);
    };
    EXPECT_EQ(Edited(text(real, "d"), {Replace(text(searched, "d"), text(searched, "D"))}),
              text(real, "D"));
  }
}

TEST(Similarity, AnExactHintPicksAmongPlacesThatDifferInBlankLines) {
  const std::string block = "a\n\nb\nc\nd\n";
  EXPECT_EQ(Edited(block + block, {Replace("a\nb\nc\nd\n", "a\nb\nc\nD\n", 6)}),
            block + "a\n\nb\nc\nD\n");
  EXPECT_THAT(PlanOn(block + block, {Replace("a\nb\nc\nd\n", "a\nb\nc\nD\n")}),
              Fails(kAmbiguousMatch, "both"));
}

TEST(Copies, OneIsNotTakenForThePlaceThatHasDrifted) {
  const std::string search = "a\nb\nc\nd\n";
  const std::string gap(9, '\n');
  const std::string drifted = "a // x\nb\nc\nd\n";
  const auto edit = [&](std::optional<int64_t> line) {
    return Replace(search, "a\nb\nc\nD\n", line);
  };
  EXPECT_THAT(PlanOn(search + gap + drifted, {edit(14)}),
              Fails(kAmbiguousMatch, "older form of lines 14-17"));
  for (const std::optional<int64_t> line : {std::optional<int64_t>(), {1}, {7}}) {
    EXPECT_EQ(PlacementOf(fmt::format("{}{}{}", search, gap, drifted), edit(line)).start_line, 1);
  }
  const std::string deeper = "\ta\n\tb\n\tc\n\td\n" + gap + drifted;
  EXPECT_THAT(PlanOn(deeper, {edit({})}), Fails(kAmbiguousMatch, "give startLine 1"));
  EXPECT_EQ(PlacementOf(deeper, edit(1)).start_line, 1);
}

TEST(Similarity, APlaceFarFromTheHintIsRefused) {
  const std::string file = Block("web:  # x") + std::string(100, '\n');
  EXPECT_OK(PlanOn(file, {Replace(Block("web:"), Block("web:", "E"), 30)}));
  EXPECT_THAT(PlanOn(file, {Replace(Block("web:"), Block("web:", "E"), 90)}),
              Fails(kNoMatch, "far from line 90"));
}

TEST(Similarity, ABlankLineBesideTheChangeIsKept) {
  const std::string file = "a = 1\n\nb = 2";
  EXPECT_EQ(Edited(file, {Replace("a = 1\nb = 2", "a = 1\nb = 3")}), "a = 1\n\nb = 3");
  EXPECT_EQ(Edited(file, {Replace("a = 1\nb = 2", "a = 0\nb = 2")}), "a = 0\n\nb = 2");
  EXPECT_THAT(PlanOn(file, {Replace("a = 1\nb = 2", "a = 1\nc = 3\nb = 2")}),
              Fails(kConflict, "next to"));
}

std::string BySymbol(std::string path, const std::string& file, std::string symbol,
                     std::string code) {
  return Edited(
      file, {{.path = std::move(path), .replace = std::move(code), .symbol = std::move(symbol)}});
}

TEST(Symbols, ABodyAloneReplacesNone) {
  const auto refused = testing::HasSubstr("whole definition");
  const std::string python = "class A:\n    def v(self):\n        return 0\n";
  for (const char* body : {"        return 1", "x = 1", "def g(): ...\nreturn g"}) {
    EXPECT_THAT(BySymbol("a.py", python, "A.v", body), refused);
  }
  EXPECT_THAT(BySymbol("a.py", python, "A", "def v(self): ..."), refused);
  for (const char* body : {"return 1;", "const x = 1;\nreturn x;", "g();", "if (a) { g(); }"}) {
    EXPECT_THAT(BySymbol("a.js", "export function f() {}\n", "f", body), refused);
    EXPECT_THAT(BySymbol("a.ts", "class A {\n  f() {}\n}\n", "f", body), refused);
    EXPECT_THAT(BySymbol("a.c", "int f(void) {}\n", "f", body), refused);
  }
  EXPECT_EQ(BySymbol("a.py", python, "A.v", "def w(self):\n    return 1"),
            "class A:\n    def w(self):\n        return 1\n");
  EXPECT_EQ(BySymbol("a.js", "function f() {}\n", "f", "const g = () => 1;"),
            "const g = () => 1;\n");
  EXPECT_EQ(BySymbol("a.js", "function f() {}\n", "f", "// Gone."), "// Gone.\n");
}

TEST(SharedText, KeepsTheBytesOfTheFile) {
  struct Case {
    std::string file, search, replace, result;
  };
  for (const auto& [file, search, replace, result] : std::vector<Case>{
           {"const s = 'don’t';", "const s = 'don't';", "let s = 'don't';", "let s = 'don’t';"},
           {"p(\"hi\", \"x\")", "p(“hi”, “x”)", "p(“hi”, “x”, 1)", "p(\"hi\", \"x\", 1)"},
           {"p(\"hi\")", "p(“hi”)", "p(“hi”, “y”)", "p(\"hi\", \"y\")"},
           {"rm -rf $D /tmp", "rm -rf $D/tmp", "rm -r $D/tmp", "rm -r $D /tmp"},
           {"rm -rf $D /tmp", "rm -rf $D/tmp", "rm -rf $E/tmp", "rm -rf $E /tmp"},
           {"rm -rf $D /tmp", "rm -rf $D/tmp", "rm -rf \"$D\"/tmp", "rm -rf \"$D\" /tmp"},
           {"n=1", "n = 1", "n = 2\nm = 3", "n=2\nm = 3"},
           {"a = 1", "a=1", "a+=1", "a += 1"},
           {"a = 1", "a=1", "a=-1", "a = -1"},
           {"x=y", "x = y", "x in y", "x in y"},
           {"f(a, b)", "f(a,b)", "split(\",\")", "split(\",\")"},
           {"a  = b+c", "a = b+c", "a = b + c", "a  = b + c"},
           {"a  = \"b\"", "a = \"b\"", "a = “b”", "a  = “b”"},
       }) {
    EXPECT_EQ(Edited(file, {Replace(search, replace)}), result);
  }
}

TEST(LineNumbers, ThoseOfCatAreNeverWritten) {
  const std::string file = "a = 1\nb = 2\nc = 3\n";
  const std::string search = "     2\tb = 2\n     3\tc = 3";
  EXPECT_THAT(PlanOn(file, {Replace(search, "     2\tb = 5\nd = 1\n     3\tc = 3")}),
              Fails(kInvalidInput, "only some"));
  EXPECT_EQ(Edited(file, {Replace(search, "     2\tb = 5\n     3\tc = 3")}),
            "a = 1\nb = 5\nc = 3\n");
}

TEST(DedentedLine, HasItsReplacementIndented) {
  const std::string file = "def f():\n    a()\n    b()\n";
  for (const char* replace : {"if q:\n    a()\n", "if q:\n        a()\n"}) {
    EXPECT_EQ(Edited(file, {Replace("a()\n", replace)}),
              "def f():\n    if q:\n        a()\n    b()\n");
  }
  for (const char* replace : {"a()\nz()\n", "a()\nz()", "a()\n    z()\n", "    a()\n    z()\n"}) {
    EXPECT_EQ(Edited(file, {Replace("a()\n", replace)}), "def f():\n    a()\n    z()\n    b()\n");
  }
  EXPECT_EQ(Edited("a()\n\ta()\n", {All("a()\n", "b()\nc()\n")}), "b()\nc()\n\tb()\n\tc()\n");
  EXPECT_THAT(PlanOn("a()\n\ta()\n", {Replace("a()\n", "b()\nc()\n")}),
              Fails(kAmbiguousMatch, "2 times"));
}

TEST(ReplaceAll, StaysWithinARange) {
  const std::string file = "f(x)\nf(x)\nf(x)\nf(x)\ny\n";
  for (const char* search : {"f(x)", "f( x )", "f(x)\n"}) {
    const std::string replace = std::string_view(search).ends_with('\n') ? "g\n" : "g";
    EXPECT_EQ(Edited(file, {All(search, replace, 2, 3)}), "f(x)\ng\ng\nf(x)\ny\n");
    EXPECT_EQ(Edited(file, {All(search, replace, 3, kEndOfFile)}), "f(x)\nf(x)\ng\ng\ny\n");
    EXPECT_EQ(Edited(file, {All(search, replace, 3)}), "g\ng\ng\ng\ny\n");
    EXPECT_THAT(PlanOn(file, {All(search, replace, 5, 5)}), Fails(kNoMatch, "is on line 1"));
  }
}

TEST(Partial, HoldsBackADeletionThatMayLoseContent) {
  const Section remove{.path = "g", .remove = true};
  const Plan plan = PlanOn("a\nb\n", {remove, Replace("x", "y"), Replace("a", "A")}, true).value();
  EXPECT_THAT(plan.sections[0].failure, Fails(kConflict, "held back"));
  ASSERT_EQ(plan.changes.files.size(), 1);
  EXPECT_EQ(plan.changes.files[0].after, "A\nb\n");
  EXPECT_THAT(PlanOn("a\n", {remove, Replace("x", "y")}, true), Fails(kNoMatch, "section 2"));

  const std::vector<Section> moves = {Replace("moved()\n", ""), Replace("x", "x\n  moved()"),
                                      Replace("junk\n", "")};
  EXPECT_EQ(PlanOn("moved()\njunk\n", moves, true).value().changes.files.at(0).after, "moved()\n");
}

}  // namespace
}  // namespace tandem::editing
