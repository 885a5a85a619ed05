// The forms of a section beyond one replacement, and plans that leave some out.
#include <map>

#include "editing/diff.h"
#include "tests/editing/planning.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;
using testing::AllOf;
using testing::HasSubstr;

Section All(std::string search, std::string replace) {
  return {
      .path = "f", .search = std::move(search), .replace = std::move(replace), .replace_all = true};
}

Section HunkOf(std::string search, std::string replace, std::optional<int64_t> line = {}) {
  Section section = Replace(std::move(search), std::move(replace), line);
  section.whole_lines = true;
  return section;
}

Section Move(std::string from, std::string to) {
  return {.path = std::move(from), .move_to = std::move(to)};
}

Section Remove(std::string path, std::string text = "") {
  return {.path = std::move(path), .search = std::move(text), .remove = true};
}

StatusOr<Plan> PlanAmongFiles(const std::vector<Section>& sections, bool partial = false) {
  std::map<std::string, Image> files = {
      {"f", "a\nb\n"}, {"g", "c\n"}, {"binary", std::string("\0\1\2", 3)}};
  return PlanEdit(
      sections, [&](const std::string& path) { return files[path]; }, partial);
}

TEST(ReplaceAll, TakesExactMatchesOrElseNormalizedOnes) {
  EXPECT_EQ(Edited("aaaaa", {All("aa", "b")}), "bba");
  EXPECT_EQ(PlacementOf("x\ny\nx x\n", All("x", "z")), (Placement{Strategy::kExact, 1, 3, 3}));
  EXPECT_EQ(Edited("f(a, b)\n\tf(a , b)\n", {All("f(a,b)", "g()\nh()")}),
            "g()\nh()\n\tg()\n\th()\n");
  EXPECT_EQ(Edited("x\ny\nx\n", {All("x", "z"), Replace("y", "w")}), "z\nw\nz\n");
  EXPECT_THAT(PlacementOf("id valid", All("id", "key")).note, HasSubstr("longer word"));
  EXPECT_THAT(PlanOn("a\nb\nc\nd\n", {All("x\nb\nc\nd", "x\nb\nc\nD")}), Fails(kNoMatch, "1 | a"));
}

TEST(Hunks, MatchWholeLinesOnly) {
  EXPECT_EQ(Edited("xa\na\n", {HunkOf("a\n", "b\n")}), "xa\nb\n");
  EXPECT_EQ(Edited("a\na", {HunkOf("a", "b\n")}), "a\nb\n");
  EXPECT_EQ(Edited("a\n b\n", {HunkOf("\tb\n", "\tc")}), "a\n c");
  EXPECT_EQ(Edited("a\nb\n", {HunkOf("b", "c\n")}), "a\nc\n");
  EXPECT_EQ(Edited("a\nb", {HunkOf("b\n", "b\nc\n")}), "a\nb\nc");
  EXPECT_EQ(Edited("a\nb\n", {HunkOf("", "x\n", 2)}), "a\nx\nb\n");
  EXPECT_THAT(PlanOn("xa\n", {HunkOf("a\n", "b\n")}), Fails(kNoMatch, "xa"));
}

TEST(Hunks, MayShareContextButNotChanges) {
  EXPECT_EQ(Edited("a\nb\nc\n", {HunkOf("a\nb\n", "A\nb\n"), HunkOf("b \nc\n", "b \nC\n")}),
            "A\nb\nC\n");
  EXPECT_THAT(PlanOn("a\nb\nc\n", {HunkOf("a\nb\n", "a\nX\n"), HunkOf("b\nc\n", "Y\nc\n")}),
              Fails(kConflict, "overlap on line 2"));
}

TEST(Hunks, DoNotCreateAFileThatExists) {
  const Section section{.path = "f", .replace = "x\n", .creates = true};
  EXPECT_EQ(Edited({}, {section}), "x\n");
  EXPECT_THAT(PlanOn("a\n", {section}), Fails(kConflict, "it exists"));
}

TEST(WholeFile, IsRemovedOnlyIfItHoldsTheTextGiven) {
  EXPECT_EQ(PlanAmongFiles({Remove("binary")}).value().changes.files.at(0).after, std::nullopt);
  EXPECT_EQ(PlanAmongFiles({Remove("f", " a\r\nb")}).value().changes.files.at(0).lines.removed, 2);
  EXPECT_THAT(PlanAmongFiles({Remove("f", "a\n")}), Fails(kConflict, "first on line 2"));
  EXPECT_THAT(PlanAmongFiles({Remove("none")}), Fails(kPathNotFound, "no such file"));
}

TEST(WholeFile, AMoveIsShownAsARename) {
  const std::vector<FileChange> files =
      PlanAmongFiles({Move("binary", "new")}).value().changes.files;
  EXPECT_EQ(files.at(1).after, files.at(0).before);
  EXPECT_EQ(files.at(1).moved_from, "binary");
  EXPECT_EQ(
      UnifiedDiff(files).value(),
      "diff --git a/binary b/new\nsimilarity index 100%\nrename from binary\nrename to new\n");
}

TEST(WholeFile, EditsTravelWithAMove) {
  const std::vector<FileChange> files =
      PlanAmongFiles({Replace("b", "B"), Move("f", "e")}).value().changes.files;
  EXPECT_EQ(files.at(0).lines.added, 1);
  EXPECT_EQ(files.at(1).lines.removed, 0);
  EXPECT_EQ(UnifiedDiff(files).value(),
            "diff --git a/f b/e\nrename from f\nrename to e\n--- a/f\n+++ b/e\n"
            "@@ -1,2 +1,2 @@\n a\n-b\n+B\n");
}

TEST(WholeFile, ContradictionsAreRefused) {
  for (const std::vector<Section>& sections :
       std::vector<std::vector<Section>>{{Remove("f"), Replace("a", "b")},
                                         {Move("f", "x"), Remove("f")},
                                         {Move("f", "x"), Move("f", "y")},
                                         {Move("f", "x"), Move("g", "x")},
                                         {Move("f", "x"), {"x", "", "text"}}}) {
    EXPECT_THAT(PlanAmongFiles(sections, true), Fails(kConflict, "sections 1 and 2"));
  }
  EXPECT_THAT(PlanAmongFiles({Move("f", "g")}), Fails(kConflict, "g already exists"));
  EXPECT_THAT(PlanAmongFiles({Move("f", ".git/f")}), Fails(kPermissionDenied, ".git"));
}

TEST(Partial, GivesATrueAccountOfEachSection) {
  const Plan plan =
      PlanOn("a\nb\nc\n",
             {Replace("zzz", "x"), Replace("a\nb", "x"), Replace("c", "C"), Replace("b", "y")},
             true)
          .value();
  EXPECT_EQ(plan.changes.files.at(0).after, "a\nb\nC\n");
  EXPECT_THAT(plan.sections[0].failure, Fails(kNoMatch, "not found"));
  EXPECT_THAT(plan.sections[1].failure, Fails(kConflict, "sections 2 and 4"));
  EXPECT_OK(plan.sections[2].failure);
  EXPECT_THAT(plan.sections[3].failure, Fails(kConflict, "sections 2 and 4"));
}

TEST(Partial, FailsIfNothingApplies) {
  EXPECT_THAT(PlanOn("a\nb\n", {Replace("zzzzzz", "X", 1, 1)}, true), Fails(kNoMatch, "section 1"));
  EXPECT_EQ(
      PlanAmongFiles({{"new", "x", "y"}, Replace("a", "A")}, true).value().changes.files.size(), 1);
}

TEST(Failures, AreAllNamed) {
  const StatusOr<Plan> plan =
      PlanOn("a a\nb\n", {Replace("a", ""), Replace("b", ""), Replace("v", ""), Replace("w", ""),
                          Replace("x", ""), Replace("y", "")});
  EXPECT_THAT(plan, AllOf(Fails(kAmbiguousMatch, "\nsection 4 (f)"),
                          Fails(kAmbiguousMatch, "sections 5, 6 failed too")));
}

}  // namespace
}  // namespace tandem::editing
