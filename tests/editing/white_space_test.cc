// Edits whose place is plain, but whose white space has to be worked out.
#include "tests/editing/planning.h"

namespace tandem::editing {
namespace {

using enum ErrorCode;

TEST(TrailingSpace, OnlyWhatEveryLineHasTooMuchIsNoise) {
  EXPECT_EQ(Edited("a \nb\n  \nc\n", {Replace("a   \nb  \n  \nc  \n", "a  \nb  \n\nc   \nd  \n")}),
            "a\nb\n\nc \nd\n");
  EXPECT_EQ(Edited("a\n\nb\n", {Replace("a \n \nb \n", "a \n \nb \n \nc \n")}), "a\n\nb\n\nc\n");
  EXPECT_EQ(Edited("a\nb  \n", {Replace("a \nb  \n", "a \nb\nc \n")}), "a\nb\nc\n");
}

TEST(FinalNewline, ALooseMatchSetsItAsAnExactOneDoes) {
  EXPECT_EQ(Edited("a\nb\n", {Replace("  b\n", "  b\n  c")}), "a\nb\nc");
  EXPECT_EQ(Edited("a\nb\n ", {Replace("  b\n ", "  b\n \n")}), "a\nb\n \n");
  EXPECT_EQ(Edited("a\nx\nb\nc\n ", {Replace("a\nb\nc\n ", "a\nb\nc\n \n")}), "a\nx\nb\nc\n \n");
}

TEST(Indentation, IsWrittenAsGivenIfTheSearchHasItRight) {
  const std::string rule = "all:\n\tcc\n";
  const Section section = Replace("X=1 \n", "ifdef A\n  X=1\nendif\n");
  EXPECT_EQ(Edited("X=1\n" + rule, {section}), "ifdef A\n  X=1\nendif\n" + rule);
  EXPECT_THAT(PlacementOf("X=1\n" + rule, section).note, testing::HasSubstr("tabs or spaces"));
}

TEST(Indentation, AMarginIsTakenOffAndNothingElse) {
  EXPECT_EQ(Edited("if a:\n\tb\n", {Replace("\tif a:\n\t\tb\n", "\tif a:\n\t    b\n")}),
            "if a:\n    b\n");
}

TEST(Indentation, AFactorHoldsForContinuedLinesAndLabelsButNotForStars) {
  const std::string file = "f() {\n    if (a) {\n        b;\n    }\n}\n";
  EXPECT_EQ(Edited(file, {Replace("  if (a) {\n    b;\n",
                                  "  if (a) {\n    g(1,\n     2);\n  out:\n    /* x\n     */\n")}),
            "f() {\n    if (a) {\n        g(1,\n          2);\n    out:\n        /* x\n         "
            "*/\n    }\n}\n");
}

TEST(Indentation, AtOneDepthTheNewLinesMustTellAShiftFromAFactor) {
  const std::string file = "f() {\n    a;\n}\n";
  const auto edit = [](std::string lines) { return Replace("        a;\n", std::move(lines)); };
  for (const char* block : {"        if (x) {\n            a;\n        }\n",
                            "        if (x) {\n                a;\n        }\n"}) {
    EXPECT_EQ(Edited(file, {edit(block)}), "f() {\n    if (x) {\n        a;\n    }\n}\n");
  }
  for (const char* call :
       {"        run(1,\n            2);\n", "        run(1,\n                2);\n"}) {
    EXPECT_EQ(Edited(file, {edit(call)}), "f() {\n    run(1,\n        2);\n}\n");
  }
  EXPECT_THAT(PlanOn(file, {edit("        a +\n                b;\n")}),
              Fails(kConflict, "how deep"));
}

TEST(Indentation, AChangeOfUnitThatMayBeMeantIsNotDropped) {
  EXPECT_THAT(PlanOn("f {\n    a\n}\n", {Replace("f {\n        a\n}\n", "f {\n    b\n}\n")}),
              Fails(kConflict, "how deep"));
}

TEST(Indentation, LinesWrappedToTheDepthOfTheFileAreStillTranslated) {
  EXPECT_EQ(Edited("def f():\n    a\n    b\n",
                   {Replace("def f():\n  a\n  b\n", "def f():\n  try:\n    a\n    b\n")}),
            "def f():\n    try:\n        a\n        b\n");
}

}  // namespace
}  // namespace tandem::editing
