#include "tests/editing/planning.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;
using testing::HasSubstr;

TEST(Exact, APartOfALineLeavesTheRest) {
  const std::string file = "total = price * qty + tax;\n";
  EXPECT_EQ(Edited(file, {Replace("total = price * qty", "total = price * n")}),
            "total = price * n + tax;\n");
  EXPECT_EQ(Edited(file, {Replace("qty", "n")}), "total = price * n + tax;\n");
}

TEST(Exact, TheReplacementIsWrittenAsGiven) {
  EXPECT_EQ(Edited("    a\n", {Replace("    a", "    a\ntop()")}), "    a\ntop()\n");
  EXPECT_EQ(Edited("    a\n", {Replace("a", "a\n    b")}), "    a\n    b\n");
  EXPECT_THAT(PlacementOf("    a\n", Replace("a", "a\nb")).note, HasSubstr("indented less"));
  EXPECT_THAT(PlacementOf("a\n  b\n", Replace("a", "a\n\tc")).note, HasSubstr("tabs or spaces"));
  EXPECT_EQ(Edited("        f(a, b);\nf(a, c);\n", {Replace("f(a, b);", "g();")}),
            "        g();\nf(a, c);\n");
}

TEST(Exact, APhraseIsNotFoundWithinOtherWords) {
  const Section section = Replace("count = 1", "count = 2");
  EXPECT_EQ(Edited("max_count = 10\ncount = 1\n", {section}), "max_count = 10\ncount = 2\n");
  EXPECT_EQ(Edited("max_count = 10\ncount=1\n", {section}), "max_count = 10\ncount=2\n");
  EXPECT_THAT(PlanOn("max_count = 1\n", {section}), Fails(kNoMatch, "   1 | max_count = 1"));
  EXPECT_THAT(PlanOn("f(qty, max_qty)\n", {Replace("qty", "n")}),
              Fails(kAmbiguousMatch, "2 times"));
}

TEST(Exact, ASearchThatStartsWithinIndentationIsShifted) {
  EXPECT_EQ(Edited("    a()\n", {Replace("  a()", "  a()\n  b()")}), "    a()\n    b()\n");
  EXPECT_EQ(Edited("  a()\n  b()\n", {Replace("a()\n", "")}), "  b()\n");
  EXPECT_EQ(Edited("    a\n  b\nx\n    a\n    b\n", {Replace("  a\n  b", "  a\n  c")}),
            "    a\n  b\nx\n    a\n    c\n");
  EXPECT_THAT(PlanOn("  a\nb\nx\n  a\n  b\n", {Replace("a\nb", "a\nc")}),
              Fails(kAmbiguousMatch, "lines 1, 4"));
}

TEST(Exact, AnEditIsNotMadeTwice) {
  EXPECT_THAT(PlanOn("import a\nimport b\n", {Replace("import a", "import a\nimport b")}),
              Fails(kConflict, "applied already"));
  EXPECT_THAT(PlanOn("x = 10\n", {Replace("x = 1", "x = 10")}), Fails(kNoMatch, "line 1 already"));
  EXPECT_THAT(PlanOn("a * b\n", {Replace("a*b", "a * b")}), Fails(kConflict, "applied already"));
  EXPECT_EQ(Edited("use a\nuse bar\n", {Replace("use a", "use a\nuse b")}),
            "use a\nuse b\nuse bar\n");
}

TEST(Normalized, UnchangedLinesKeepTheirBytes) {
  const std::string file = "\tf(a,  b);  \r\n\tg();\n\t// “q”\r\n";
  const Section section = Replace("f(a, b);\ng();\n// \"q\"", "f(a, b);\nh();\n// \"q\"");
  EXPECT_EQ(Edited(file, {section}), "\tf(a,  b);  \r\n\th();\n\t// “q”\r\n");
  EXPECT_EQ(PlacementOf(file, section), (Placement{Strategy::kNormalized, 1, 3}));
}

TEST(Normalized, AUnitThatIsOddOrThatTheFileHasTooIsKept) {
  const std::string blocks = "a:\n    x\nb:\n    y\nc:\n  z\n";
  for (const std::string added : {"d:\n  w\n", "d:\n   w\n"}) {
    EXPECT_EQ(Edited(blocks + "end\n", {Replace("end \n", "end \n" + added)}),
              (blocks + "end\n").append(added));
  }
}

TEST(Normalized, NewLevelsTakeTheUnitOfTheFile) {
  const Section spaces = Replace("a()\nb()", "a()\nif x:\n  if y:\n    b()");
  EXPECT_EQ(Edited("def f():\n    a()\n    b()\n", {spaces}),
            "def f():\n    a()\n    if x:\n        if y:\n            b()\n");
  EXPECT_EQ(Edited("def f():\n\ta()\n\tb()\n", {spaces}),
            "def f():\n\ta()\n\tif x:\n\t\tif y:\n\t\t\tb()\n");
  EXPECT_EQ(Edited("f {\n  a\n}\n", {Replace("\ta\n}", "\tg {\n\t\ta\n\t}\n}")}),
            "f {\n  g {\n    a\n  }\n}\n");
}

TEST(Normalized, AReplacementThatIsIndentedRightIsNotShifted) {
  EXPECT_EQ(Edited("    a\n    b\n", {Replace("a\nb", "    a\n    c")}), "    a\n    c\n");
  EXPECT_EQ(Edited("    a\n    b\n", {Replace("a\nb", "if x:\n    a\n    b")}),
            "    if x:\n        a\n        b\n");
}

TEST(Normalized, LinesMustBeNestedAlike) {
  const std::string file = "def f():\n    for x in xs:\n        use(x)\n    done()\n";
  EXPECT_THAT(PlanOn(file, {Replace("for x in xs:\n    use(x)\n    done()", "pass")}),
              Fails(kConflict, "nested differently"));
  EXPECT_THAT(PlanOn(file, {Replace("    use(x)\n    done()", "    use(x)\n    log(x)")}),
              Fails(kConflict, "nested differently"));
}

TEST(Normalized, BlankLinesAreNotPadded) {
  EXPECT_EQ(Edited("    a\n\n    b\n", {Replace("a\n\nb", "a\n\nx\n\nb")}),
            "    a\n\n    x\n\n    b\n");
  EXPECT_EQ(Edited("a\nb\n", {Replace("\na \nb \n\n", "\na \nc \n\n")}), "a\nc\n");
}

TEST(Normalized, TheEdgesOfLinesAreKept) {
  EXPECT_EQ(Edited("a\nb", {Replace("b\n", "c\n")}), "a\nc");
  EXPECT_EQ(Edited("a\n b\nc\n", {Replace("\tb\n", "")}), "a\nc\n");
  EXPECT_EQ(Edited("a\n b\nc\n", {Replace("\tb\n", "\tx")}), "a\n x\nc\n");
  EXPECT_EQ(Edited("t = p * q + 1;\n", {Replace("p*q", "p * n")}), "t = p * n + 1;\n");
  EXPECT_EQ(Edited("\tif a {\n\t\tb\n", {Replace("if a {\n        b", "if c {\n        d")}),
            "\tif c {\n\t\td\n");
}

TEST(Normalized, SpacingThatMeansSomethingSurvives) {
  const std::string file = "say(\"a  b\", 1)\n";
  EXPECT_EQ(Edited(file, {Replace("say(\"a b\", 1)", "say(\"a b\", 2)")}), "say(\"a  b\", 2)\n");
  EXPECT_THAT(PlanOn(file, {Replace("say(\"a b\", 1)", "say(\"a b c\", 1)")}),
              Fails(kConflict, "spaced differently"));
  EXPECT_THAT(PlanOn(file, {Replace("a b", "a c")}), Fails(kNoMatch, "a  b"));
  EXPECT_EQ(Edited("nail\t4\n", {Replace("nail 4", "nail 5")}), "nail\t5\n");
  EXPECT_THAT(PlanOn("a - -b\n", {Replace("a--b", "c")}), Fails(kNoMatch, "a - -b"));
}

TEST(Normalized, PastedLineNumbersGoAndServeAsAHint) {
  EXPECT_EQ(Edited("x\n\ny\nx\n", {Replace("   4 | x", "   4 | z")}), "x\n\ny\nz\n");
  EXPECT_EQ(Edited("a\n\n  b\n", {Replace("1 | a\n2 |\n3 |   b\n", "a\n\n  c\n")}), "a\n\n  c\n");
  EXPECT_THAT(PlanOn("a\nb\n", {Replace("1 | a", "1 | a\nx")}), Fails(kInvalidInput, "only some"));
  EXPECT_THAT(PlanOn("4 | nail\n", {Replace("3 | nail", "3 | pin")}), Fails(kNoMatch, "4 | nail"));
}

TEST(Contextual, AClearHintChoosesAndTheOthersAreNamed) {
  const std::string file = "def a():\n    return value\ndef b():\n    return value\n";
  for (const char* search : {"return value", "return  value"}) {
    EXPECT_EQ(Edited(file, {Replace(search, "return 2", 4, 4)}),
              "def a():\n    return value\ndef b():\n    return 2\n");
    EXPECT_EQ(
        PlacementOf(file, Replace(search, "return 2", 4)),
        (Placement{Strategy::kContextual, 4, 4, 1, "other matches, on line 2, were left alone"}));
  }
}

TEST(Contextual, AHintMayBeStaleButNotVague) {
  const std::string file = "x\n" + std::string(39, '\n') + "x\n";
  EXPECT_EQ(PlacementOf(file, Replace("x", "y", 35)).start_line, 41);
  EXPECT_EQ(PlacementOf(file, Replace("x", "y", 10, 50)).start_line, 41);
  for (const int64_t line : {int64_t{21}, int64_t{25}, int64_t{500}, INT64_MAX}) {
    EXPECT_THAT(PlanOn(file, {Replace("x", "y", line)}), Fails(kAmbiguousMatch, "  41 | x"));
  }
  EXPECT_THAT(PlanOn("x\ny\nx\n", {Replace("x", "z", 2)}), Fails(kAmbiguousMatch, "lines 1, 3"));
}

TEST(Contextual, AHintOnALooseMatchOutweighsAChanceExactOne) {
  EXPECT_EQ(Edited("a\nb\n\n\n\ta\n\tb\n", {Replace("a\nb", "a\nc", 5)}), "a\nb\n\n\n\ta\n\tc\n");
}

const std::string kSearch = "int f() {\n  a();\n  b();\n  c();\n  d();\n  e();\n  g();\n}\n";

std::string With(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

const Section kEdit = Replace(kSearch, With(kSearch, "e()", "e(1)"));

TEST(Similarity, DriftAwayFromTheChangeIsKeptAndShown) {
  for (const char* drift : {"  a(2);\n", "", "  a();\n  x();\n  y();\n", "  a();\n\n"}) {
    const std::string file = With(kSearch, "  a();\n", drift);
    EXPECT_EQ(Edited(file, {kEdit}), With(file, "e()", "e(1)"));
    EXPECT_EQ(PlacementOf(file, kEdit).strategy, Strategy::kSimilarity);
  }
  EXPECT_THAT(PlacementOf(With(kSearch, "a()", "a(2)"), kEdit).note, HasSubstr("   2 |   a(2);"));
}

TEST(Similarity, DriftOnOrNextToTheChangeIsAConflict) {
  for (const auto& [from, to] : {std::pair{"e()", "E()"},
                                 {"d()", "d(0)"},
                                 {"g()", "g(0)"},
                                 {"  g();\n", ""},
                                 {"  d();\n", "  d();\n  x();\n"}}) {
    EXPECT_THAT(PlanOn(With(kSearch, from, to), {kEdit}), Fails(kConflict, "   2 |   a();"));
  }
  EXPECT_THAT(PlanOn("int limit_a = 10;\n", {Replace("int limit_b = 20;", "int limit_b = 30;")}),
              Fails(kNoMatch, "   1 | int limit_a = 10;"));
}

TEST(Similarity, AnotherNameIsAnotherDefinition) {
  for (const std::string head :
       {"int NAME() {", "export async function NAME() {", "func (s *S) NAME() {", "class NAME {",
        "pub(crate) fn NAME<T>() {", "const NAME = () => {", "TEST(Suite, NAME) {", "NAME(x) {"}) {
    const auto text = [&](const char* name) {
      return With(kSearch, "int f() {", With(head, "NAME", name));
    };
    const Section edit = Replace(text("one"), With(text("one"), "  e()", "  e(1)"));
    EXPECT_THAT(PlanOn(text("two"), {edit}), Fails(kConflict, "defines")) << head;
  }
  EXPECT_OK(PlanOn(With(kSearch, "f()", "f(int n)"), {kEdit}));
}

TEST(Similarity, TheClosestRegionMustBeClearlySo) {
  const std::string one = With(kSearch, "a()", "a(1)");
  EXPECT_THAT(PlanOn(one + With(kSearch, "b()", "b(2)"), {kEdit}),
              Fails(kAmbiguousMatch, "both lines 1-8 and lines 9-16"));
  EXPECT_THAT(PlanOn(With(With(one, "b()", "b(1)"), "c()", "c(1)"), {kEdit}),
              Fails(kNoMatch, "   4 |   c(1);"));
}

TEST(Similarity, AHintMayConfirmANarrowLead) {
  const std::string one = With(kSearch, "a()", "a(1)");
  const std::string file = one + With(one, "b()", "b(2)");
  EXPECT_EQ(PlacementOf(file, Replace(kEdit.search, kEdit.replace, 1)).start_line, 1);
  EXPECT_THAT(PlanOn(file, {kEdit}), Fails(kAmbiguousMatch, "both"));
  EXPECT_THAT(PlanOn(file, {Replace(kEdit.search, kEdit.replace, 9)}),
              Fails(kAmbiguousMatch, "both"));
}

std::string Repeated(std::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

// Comparing every window of these files with the search would not end within the suite's limit.
TEST(LargeFile, ARefusalIsShort) {
  std::string file;
  for (int i = 0; i < 60'000; ++i) file += fmt::format("  value_{0} = compute({0}, limit);\n", i);
  const StatusOr<Plan> plan = PlanOn(file, {Replace(Repeated("  absent(line);\n", 50), "x")});
  EXPECT_THAT(plan, Fails(kNoMatch, " | "));
  EXPECT_LT(MessageOf(plan.status()).size(), 5000);

  std::vector<Section> sections(kMaxSections);
  for (size_t i = 0; i < sections.size(); ++i) {
    sections[i] = Replace(fmt::format("value_{0}=compute({0},limit);", i * 50), "done();");
  }
  EXPECT_EQ(PlanOn(file, sections).value().changes.files.at(0).lines.added, kMaxSections);
}

TEST(LargeFile, RepetitionIsNoTrap) {
  const std::string file = Repeated("  a\n", 500'000);
  const std::string half = Repeated("a\n", 250'000);
  EXPECT_THAT(PlanOn(file, {Replace(file.substr(file.size() / 2), "")}),
              Fails(kAmbiguousMatch, "more than 20"));
  EXPECT_FALSE(PlanOn(file, {Replace(half + " a\n", "")}).ok());
  EXPECT_FALSE(PlanOn(file, {Replace(Repeated("a\n", 49) + "b\n", "")}).ok());
  EXPECT_EQ(PlacementOf(file, Replace("\ta\n", "\tb\n", 400'000)).start_line, 400'000);
}

}  // namespace
}  // namespace tandem::editing
