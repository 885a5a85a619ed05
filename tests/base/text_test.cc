#include "protocol/base/text.h"

#include <gmock/gmock.h>

namespace tandem {
namespace {

TEST(LineIndex, CountsLinesAsAPersonDoes) {
  EXPECT_EQ(LineIndex("").line_count(), 0);
  EXPECT_EQ(LineIndex("a").line_count(), 1);
  EXPECT_EQ(LineIndex("a\nb\n").line_count(), 2);
  EXPECT_EQ(LineIndex("a\n\n").line_count(), 2);
}

TEST(LineIndex, KnowsAllThreeLineEndings) {
  const LineIndex lines("a\r\nb\rc\n\r\nd");
  ASSERT_EQ(lines.line_count(), 5);
  EXPECT_EQ(lines.LineText(0), "a");
  EXPECT_EQ(lines.LineText(1), "b");
  EXPECT_EQ(lines.LineText(2), "c");
  EXPECT_EQ(lines.LineText(3), "");
  EXPECT_EQ(lines.LineText(4), "d");
}

TEST(LineIndex, GivesColumnsInBothUnits) {
  const std::string_view text = "\n/*🚀*/int q;";
  const LineIndex lines(text);
  const uint32_t q = text.find('q');
  EXPECT_EQ(lines.PositionOf(q), (Position{.line = 1, .utf8 = 12, .utf16 = 10}));
  EXPECT_EQ(lines.OffsetOf(1, 10, ColumnUnit::kUtf16), q);
  EXPECT_EQ(lines.OffsetOf(1, 12, ColumnUnit::kUtf8), q);
}

TEST(LineIndex, CountsColumnsAlongALongLine) {
  std::string text = "é\n";
  for (int i = 0; i < 1000; ++i) text += "a🚀é";
  const LineIndex lines(text);
  for (uint32_t i = 0; i <= 1000; ++i)
    ASSERT_EQ(lines.PositionOf(3 + i * 7), (Position{1, i * 7, i * 4}));
}

TEST(LineIndex, ClampsPositionsThatDoNotExist) {
  const LineIndex lines("a🚀\r\nb");
  EXPECT_EQ(lines.OffsetOf(0, 99, ColumnUnit::kUtf16), 5);
  EXPECT_EQ(lines.OffsetOf(0, 2, ColumnUnit::kUtf16), 1);
  EXPECT_EQ(lines.OffsetOf(0, 3, ColumnUnit::kUtf8), 1);
  EXPECT_EQ(lines.OffsetOf(UINT32_MAX, 0, ColumnUnit::kUtf8), 8);
}

}  // namespace
}  // namespace tandem
