#include <gmock/gmock.h>

#include <random>

#include "editing/managed/feature.h"

namespace tandem::editing {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

const CommentSyntax kInline{"/*", "*/"};
const CommentSyntax kToLineEnd{"#", ""};

Feature Off(Feature feature) {
  feature.enabled = false;
  return feature;
}

std::string With(const std::string& text, const std::vector<Feature>& features) {
  return Reconcile(text, features).wanted;
}

TEST(ManagedFeature, KeepsTheNamesThatItCaptures) {
  const Feature louder = *InPlaceFeature("louder", R"((\w+)\.log\()", R"(\1.warn()", kInline);
  EXPECT_THAT(With("q.log(1)", {louder}), StartsWith("q.warn(/*tandem:louder:"));
}

TEST(ManagedFeature, AMarkerOfTheFirstReleaseIsStillUndone) {
  const Feature changed = Off(*InPlaceFeature("limit", "anything else", "", kInline));
  EXPECT_EQ(With("a = 101/*tandem:limit:3:0:db9dd452:NTA=;*/;", {changed}), "a = 50;");
}

TEST(ManagedFeature, ALineCommentSwallowsNoCode) {
  EXPECT_THAT(With("f(50, x)\r\ng()\r\n", {*InPlaceFeature("a", "50", "101", kToLineEnd)}),
              testing::MatchesRegex("f\\(101, x\\) #tandem:[^\n]*;\r\ng\\(\\)\r\n"));
  EXPECT_THAT(With("a\nb\n", {*InPlaceFeature("a", "a\n", "c\n", kToLineEnd)}),
              testing::MatchesRegex("c\n #tandem:[^\n]*\nb\n"));
}

TEST(ManagedFeature, AMissingOrAmbiguousAnchorSkipsOnlyThatFeature) {
  const Reconciled result =
      Reconcile("x x y", std::vector{*InPlaceFeature("gone", "z", "", kInline),
                                     *InPlaceFeature("twice", "x", "", kInline),
                                     *InPlaceFeature("once", "y", "Y", kInline)});
  EXPECT_EQ(CodeOf(result.outcomes[0].failure), ErrorCode::kNoMatch);
  EXPECT_EQ(CodeOf(result.outcomes[1].failure), ErrorCode::kAmbiguousMatch);
  EXPECT_THAT(result.wanted, StartsWith("x x Y/*"));
}

TEST(ManagedFeature, TextWithoutAMarkerOrEditedSinceIsNeverTouched) {
  const Feature limit = *InPlaceFeature("limit", "50", "101", kInline);
  EXPECT_EQ(With("a = 101;", {Off(limit)}), "a = 101;");
  std::string edited = With("a = 50;", {limit});
  edited.replace(edited.find("101"), 3, "102");
  const Reconciled result = Reconcile(edited, std::vector{Off(limit)});
  EXPECT_EQ(result.wanted, edited);
  EXPECT_THAT(std::string(MessageOf(result.outcomes[0].failure)), HasSubstr("edited since"));

  const Feature block = Off(BlockFeature("b", "<b>", "</b>", ""));
  for (const std::string text :
       {"a\n<b>\nmine\n", "s = '<b>' + '</b>'\n", "<b>\nmine\n<b>\nx\n</b>\n"})
    EXPECT_EQ(With(text, {block}), text);
}

TEST(ManagedFeature, ABlockLeavesWhatWasWrittenAfterIt) {
  const Feature block = BlockFeature("b", "<b>", "</b>", "x\n\n");
  EXPECT_EQ(With("a", {block}), "a\n<b>\nx\n</b>\n");
  EXPECT_EQ(With("a\r\n", {block}), "a\r\n\r\n<b>\r\nx\r\n</b>\r\n");
  EXPECT_EQ(With(With("a\n", {block}) + "later\n", {Off(block)}), "a\nlater\n");
  EXPECT_EQ(With(With("# a", {block}) + "later\n", {Off(block)}), "# a\nlater\n");
}

TEST(ManagedFeature, TwoOnOneLineComeOffInEitherOrder) {
  const Feature one = *InPlaceFeature("one", "50", "101", kToLineEnd);
  const Feature two = *InPlaceFeature("two", "y = 7", "y = 700", kToLineEnd);
  const std::string text = "x = 50; y = 7\n";
  EXPECT_EQ(With(With(text, {one, two}), {Off(two), Off(one)}), text);
  const Reconciled other_comment =
      Reconcile(With(text, {one}), std::vector{Off(*InPlaceFeature("one", "50", "101", kInline))});
  EXPECT_TRUE(other_comment.outcomes[0].is_applied);
}

TEST(ManagedFeature, AnOldFormIsMigrated) {
  Feature limit = *InPlaceFeature("limit", "50", "101", kInline);
  ASSERT_TRUE(AddOldForms(limit, std::vector<OldForm>{{R"(99/\*mine\*/)", "50"}}).ok());
  EXPECT_EQ(With("a = 99/*mine*/;", {limit}), With("a = 50;", {limit}));
  EXPECT_EQ(With("a = 99/*mine*/;", {Off(limit)}), "a = 50;");
}

TEST(ManagedFeature, AnySequenceThatEndsWithAllOffRestoresEveryByte) {
  std::mt19937 random(8);
  const auto some_text = [&](size_t most) {
    constexpr std::string_view kPieces[] = {"a",  "b", "ab", "one", "two", "\n", "\r\n",
                                            "\r", " ", "é",  "*/",  "#",   ";"};
    std::string text;
    for (size_t count = random() % most; count > 0; --count)
      text += kPieces[random() % std::size(kPieces)];
    return text;
  };
  size_t applied = 0;
  for (int round = 0; round < 2000; ++round) {
    const std::string original = some_text(12);
    std::vector<Feature> features;
    for (int i = 0; i < 5; ++i) {
      constexpr const char* kAnchors[] = {"(one)", "(t)wo", "(a)b", "(é) ?",
                                          "(b)\n", "(;)",   "^(a)", "(tandem)"};
      const std::string name = fmt::format("f{}", i);
      features.push_back(random() % 3 == 0
                             ? BlockFeature(name, '<' + name + '>', "</" + name + '>', some_text(5))
                             : *InPlaceFeature(name, kAnchors[random() % std::size(kAnchors)],
                                               some_text(4) + "\\1" + some_text(3),
                                               random() % 2 == 0 ? kInline : kToLineEnd));
    }
    std::string text = original;
    for (int step = 0; step < 6; ++step) {
      for (Feature& feature : features) feature.enabled = step < 5 && random() % 2 == 0;
      const Reconciled result = Reconcile(text, features);
      ASSERT_EQ(result.clean, original)
          << "round " << round << " from " << testing::PrintToString(text);
      text = result.wanted;
      ASSERT_EQ(With(text, features), text) << "round " << round;
      applied += std::ranges::count(result.outcomes, true, &Reconciled::Outcome::is_applied);
    }
    ASSERT_EQ(text, original);
  }
  EXPECT_GT(applied, 10'000);
}

}  // namespace
}  // namespace tandem::editing
