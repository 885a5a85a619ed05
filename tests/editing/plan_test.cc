#include "editing/plan.h"

#include "editing/patch.h"
#include "tests/editing/planning.h"
#include "tests/editing/workspace.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;
using testing::ElementsAre;

Section AtLine(int64_t line, std::string text, std::optional<int64_t> end = {}) {
  return {"f", "", std::move(text), line, end};
}

TEST(Plan, ReportsLinesOfTheOriginalWhateverTheOrder) {
  const Plan plan =
      PlanOn("a\nb\nc\nd\n", {Replace("c\nd\n", "C\n"), Replace("a", "x\ny\nz"), AtLine(2, "i")})
          .value();
  EXPECT_THAT(plan.sections,
              ElementsAre(Placement{Strategy::kExact, 3, 4}, Placement{Strategy::kExact, 1, 1},
                          Placement{Strategy::kInsert, 2, 2}));
  const FileChange& file = plan.changes.files.at(0);
  EXPECT_EQ(file.after, "x\ny\nz\ni\nb\nC\n");
  EXPECT_EQ(file.lines.added, 5);
  EXPECT_EQ(file.lines.removed, 3);
}

TEST(Plan, ListsSeveralMatchesInsteadOfPickingOne) {
  EXPECT_THAT(
      PlanOn("a:\n  return True\nb:\n  return True\n", {Replace("return True", "")}),
      Fails(kAmbiguousMatch, "section 1 (f): the search text occurs 2 times, on lines 2, 4"));
  EXPECT_THAT(PlanOn("aaa", {Replace("aa", "b")}), Fails(kAmbiguousMatch, "2 times, on line 1;"));
  EXPECT_THAT(PlanOn("a\r\nb\r\na\nb\n", {Replace("a\nb", "")}), Fails(kAmbiguousMatch, "1, 3"));
  EXPECT_THAT(PlanOn(std::string(9999, '\n'), {Replace("\n", "")}),
              Fails(kAmbiguousMatch, "more than 20 times, first on lines 1, 2,"));
}

TEST(Plan, WorksFromTheTextAsItIsNow) {
  const std::string first = Edited("a\nb\nc", {Replace("a", "x\ny", 1, 1)});
  EXPECT_EQ(Edited(first, {Replace("c", "C", 4, 4), Replace("y", "Y", 2, 2)}), "x\nY\nb\nC");
}

TEST(Plan, TrustsTheTextOverALineHint) {
  EXPECT_EQ(Edited("a\n\n.foot {\n}\n", {{"f", ".foot {", ".end {", 2, 3}}), "a\n\n.end {\n}\n");
}

TEST(Plan, NamesTheSectionThatFails) {
  EXPECT_THAT(PlanOn("a\nb\n", {Replace("a", "A"), Replace("x", ""), Replace("b", "B")}),
              Fails(kNoMatch, "section 2 (f): the search text was not found"));
  EXPECT_THAT(PlanOn({}, {Replace("a", "b")}), Fails(kPathNotFound, "section 1 (f)"));
  EXPECT_THAT(PlanOn("caf\xe9", {Replace("c", "C"), Replace("é", "🚀")}),
              Fails(kUnsupportedFormat, "section 2 (f): the file is in Windows-1252"));
  const FileReader unsaved = [](const std::string& path) {
    return Error(kUnsavedChanges, "{} has unsaved text", path);
  };
  EXPECT_THAT(PlanEdit(std::vector{Replace("a", "b")}, unsaved),
              Fails(kUnsavedChanges, "section 1: f has unsaved text"));
}

TEST(Plan, RefusesSectionsThatOverlapButNotThoseThatTouch) {
  for (const std::vector<Section>& sections :
       std::vector<std::vector<Section>>{{Replace("b\nc", "y"), Replace("a\nb", "x")},
                                         {Replace("a\nb\nc", "x"), AtLine(2, "y", kEndOfFile)},
                                         {Replace("a\nb", "x"), AtLine(2, "y")},
                                         {Replace("b", "x"), Replace("b", "x")},
                                         {AtLine(2, "x"), AtLine(2, "y")}}) {
    EXPECT_THAT(PlanOn("a\nb\nc\n", sections),
                Fails(kConflict, "sections 1 and 2 (f) overlap on line 2"));
  }
  EXPECT_EQ(Edited("a\nb\n", {Replace("b", "B"), AtLine(2, "i"), Replace("a\n", "A\n")}),
            "A\ni\nB\n");
}

TEST(Plan, NewLinesTakeTheEndingInUseAtTheirPlace) {
  EXPECT_EQ(Edited("a\r\nb\r\n", {Replace("a", "a\nx")}), "a\r\nx\r\nb\r\n");
  EXPECT_EQ(Edited("a\r\nb\r\n", {Replace("a\nb\n", "x\ny\nz\n")}), "x\r\ny\r\nz\r\n");
  EXPECT_EQ(Edited("a\r\nb\r\n", {Replace("a\r\nb", "a\r\nx\nb")}), "a\r\nx\r\nb\r\n");
  EXPECT_EQ(Edited("a\r\nb\r\n", {Replace("\nb", "")}), "a\r\n");
  EXPECT_EQ(Edited("a\r\nb", {Replace("b", "b\nc")}), "a\r\nb\r\nc");
  EXPECT_EQ(Edited("a\rb\r", {Replace("a\nb", "a\nx\nb")}), "a\rx\rb\r");
  EXPECT_EQ(Edited("a\r\nb\n", {Replace("a", "a\nx"), Replace("b", "b\ny")}), "a\r\nx\r\nb\ny\n");
  EXPECT_EQ(Edited("a\r\nb\r\n", {AtLine(2, "x\ny")}), "a\r\nx\r\ny\r\nb\r\n");
}

TEST(Plan, LinesThatASectionRepeatsKeepTheirEndings) {
  EXPECT_EQ(Edited("a\r\nb\nc\r\nd\n", {Replace("a\nb\nc\nd\n", "new\na\nb\nC\nd\n")}),
            "new\r\na\r\nb\nC\r\nd\n");
}

TEST(Plan, OnlyAnEditThatQuotesEveryLineEndingConvertsThem) {
  const std::string crlf = "a\r\n  b\r\nc\r\nd\r\ne\r\n";
  const std::string lf = "a\n  b\nc\nd\ne\n";
  EXPECT_EQ(Edited(crlf, {Replace(crlf, lf + "f\n")}), lf + "f\n");
  EXPECT_EQ(Edited("a\r\nb\n", {Replace("a\r\nb\n", "a\nb\n")}), "a\nb\n");
  EXPECT_EQ(Edited("a\n  b\n", {Replace("a\n\tb\n", "a\r\n\tb\r\n")}), "a\r\n  b\r\n");
  EXPECT_EQ(Edited("a\r\n", ParsePatch("@@ -1 +1 @@\n-a\r\n+a\n", "f").value()), "a\n");
  EXPECT_THAT(PlanOn("z" + crlf, {Replace(crlf, lf)}), Fails(kConflict, "ending of every line"));

  EXPECT_EQ(Edited(crlf, {Replace(lf, lf + "f\n")}), crlf + "f\r\n");
  EXPECT_EQ(Edited(crlf, {Replace("e\r\n", "e\nf\n")}), crlf + "f\r\n");
}

TEST(Plan, KeepsTheEncoding) {
  EXPECT_EQ(Edited("\uFEFFusing A;\n", {AtLine(1, "// x")}), "\uFEFF// x\nusing A;\n");
  EXPECT_EQ(Edited("\uFEFFusing A;\n", {Replace("using A", "B")}), "\uFEFFB;\n");
  EXPECT_EQ(Edited("// caf\xe9\nn = 1\n", {Replace("1", "'ü'")}), "// caf\xe9\nn = '\xfc'\n");
  EXPECT_EQ(Edited("é\ncut \xe2\né a\n", {Replace("a", "b")}), "é\ncut \xe2\né b\n");
  EXPECT_EQ(Edited(Utf16("é\r\nb\r\n"), {Replace("é\nb", "🚀\nb")}), Utf16("🚀\r\nb\r\n"));
}

TEST(Plan, AQuotedByteOrderMarkIsNeitherMissedNorDoubled) {
  const std::string file = "\uFEFFx\ny\nx\n";
  for (const char* replace : {"\uFEFFw\nx", "w\n\uFEFFx", "w\nx"}) {
    EXPECT_EQ(Edited(file, {Replace("\uFEFFx", replace)}), "\uFEFFw\nx\ny\nx\n");
  }
  EXPECT_THAT(PlacementOf(file, Replace("\uFEFFx", "w")).note, testing::HasSubstr("was kept"));
  EXPECT_EQ(Edited(file, {Replace("", "\uFEFFw\n", 1, kEndOfFile)}), "\uFEFFw\n");
  EXPECT_EQ(Edited(file, ParsePatch("@@ -1,2 +1,2 @@\n \uFEFFx\n-y\n+z\n", "f").value()),
            "\uFEFFx\nz\nx\n");
  // A stray one is text like any other.
  EXPECT_EQ(Edited("\uFEFFx\n\uFEFFx\n", {Replace("\uFEFFx", "x")}), "\uFEFFx\nx\n");
}

TEST(Plan, SaysWhenNewTextRestsOnAGuessedEncoding) {
  const auto note = [](const Section& section) { return PlacementOf("\xE9\nx\n", section).note; };
  EXPECT_THAT(note(Replace("x", "ü")), testing::HasSubstr("Windows-1252"));
  EXPECT_EQ(note(Replace("x", "y")), "");
  EXPECT_EQ(note(Replace("é", "ü")), "");
}

TEST(Plan, ChangesNothingAroundTheMatch) {
  EXPECT_EQ(Edited("a\nb", {Replace("a", "x")}), "x\nb");
  EXPECT_EQ(Edited("a\nb\n\n\n", {Replace("a", "x")}), "x\nb\n\n\n");
  EXPECT_EQ(Edited("a\nb\nd\n", {Replace("b\n", "c\n")}), "a\nc\nd\n");
  EXPECT_EQ(Edited("f();\n// warm the cache\n", {Replace("();\n// warm", "(1);\n// fill")}),
            "f(1);\n// fill the cache\n");
}

TEST(Plan, TakesTextLiterally) {
  for (const std::string text : {"name=job.$$; sep=$'\\t'; $1 $&", "\\textbf{x}\\newline &amp;",
                                 "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> topic", "{} {0} %s"}) {
    EXPECT_EQ(Edited("[old]", {Replace("old", text)}), "[" + text + "]");
    EXPECT_EQ(Edited("[" + text + "]", {Replace(text, "new")}), "[new]");
  }
}

TEST(Plan, AnEmptySearchCreatesOrFills) {
  EXPECT_EQ(PlanOn({}, {Replace("", "x")})->sections[0].strategy, Strategy::kCreate);
  EXPECT_EQ(PlanOn("", {Replace("", "x")})->sections[0].strategy, Strategy::kFill);
  EXPECT_EQ(Edited({}, {Replace("", "")}), "");
  EXPECT_EQ(Edited({}, {Replace("", "a\r\nb")}), "a\r\nb");
  EXPECT_EQ(Edited("\uFEFF", {Replace("", "x")}), "\uFEFFx");
  EXPECT_EQ(Edited({}, {AtLine(2, "b\n"), AtLine(1, "a")}), "a\nb\n");
}

TEST(Plan, AnEmptySearchWithALineWorksInWholeLines) {
  EXPECT_EQ(Edited("a\nb\n", {AtLine(2, "x", 2)}), "a\nx\nb\n");
  EXPECT_EQ(Edited("a\nb\n", {AtLine(3, "x")}), "a\nb\nx\n");
  EXPECT_EQ(Edited("a\r\nb", {AtLine(3, "x")}), "a\r\nb\r\nx");
  EXPECT_EQ(Edited("a\nb\nc\n", {AtLine(2, "x\n", kEndOfFile)}), "a\nx\n");
  EXPECT_EQ(Edited("a\nb\nc\n", {AtLine(2, "x", kEndOfFile)}), "a\nx\n");
  EXPECT_EQ(Edited("a\nb\nc", {AtLine(2, "x", kEndOfFile)}), "a\nx");
  EXPECT_EQ(Edited("a\nb\nc\n", {AtLine(2, "", kEndOfFile)}), "a\n");
}

TEST(Plan, RefusesAnyOtherEmptySearch) {
  for (const Section& section :
       {Replace("", "x"), AtLine(1, "x", 2), Section{"f", "", "x", {}, kEndOfFile}}) {
    EXPECT_THAT(PlanOn("a\nb\n", {section}), Fails(kInvalidInput, "search text is empty"));
  }
  for (const int64_t line : {int64_t{0}, int64_t{4}, INT64_MAX}) {
    EXPECT_THAT(PlanOn("a\nb\n", {AtLine(line, "x")}), Fails(kInvalidInput, "has 2 lines"));
  }
}

TEST(Plan, LeavesOutAFileThatWouldNotChange) {
  EXPECT_THAT(PlanOn("a", {Replace("a", "a")})->changes.files, testing::IsEmpty());
}

TEST(Plan, RefusesWhatIsBeyondItsLimits) {
  EXPECT_THAT(PlanOn("a", {}), Fails(kInvalidInput, "at least one section"));
  EXPECT_THAT(PlanOn("a", std::vector<Section>(1001)), Fails(kLimitExceeded, "limit of 1000"));
  EXPECT_THAT(PlanOn(std::string("a\0b", 3), {Replace("a", "b")}),
              Fails(kUnsupportedFormat, "binary"));
  EXPECT_THAT(PlanOn("a", {{"sub/.git/config", "a", "b"}}), Fails(kPermissionDenied, ".git"));
  EXPECT_OK(PlanOn("a", {{".github/.gitignore", "a", "b"}}));
  std::string large(kMaxFileBytes, 'a');
  EXPECT_THAT(PlanOn(large, {AtLine(1, "b")}), Fails(kLimitExceeded, "limit of 64 MiB"));
  EXPECT_THAT(PlanOn(large + "b", {Replace("b", "")}), Fails(kLimitExceeded, "limit of 64 MiB"));
}

}  // namespace
}  // namespace tandem::editing
