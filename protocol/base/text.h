// Places in a text. Inside tandem a place is a byte offset into decoded UTF-8; lines and columns
// exist for the edges. Lines end with \n, \r\n or a lone \r, as editors have it.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tandem {

// The bytes from `begin` up to, but not including, `end`.
struct ByteRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool Contains(uint32_t offset) const { return begin <= offset && offset < end; }
  std::string_view In(std::string_view text) const { return text.substr(begin, size()); }
  auto operator<=>(const ByteRange&) const = default;
};

enum class ColumnUnit { kUtf8, kUtf16 };

// Carries its column in both units, so that an adapter can convert it without the text.
// Everything here counts from 0.
struct Position {
  uint32_t line = 0;
  uint32_t utf8 = 0;
  uint32_t utf16 = 0;

  uint32_t Column(ColumnUnit unit) const { return unit == ColumnUnit::kUtf8 ? utf8 : utf16; }
  auto operator<=>(const Position&) const = default;
};

struct Range {
  Position start;
  Position end;

  auto operator<=>(const Range&) const = default;
};

// Editors even out line endings and add a final one without counting that as a change. Texts that
// differ only so are equal after this.
std::string AsEditorsKeepIt(std::string_view text);

// Converts between offsets and positions. `text` must outlive it.
class LineIndex {
 public:
  explicit LineIndex(std::string_view text);

  // Lines as a person counts them: a final line break starts no further line.
  uint32_t line_count() const;

  uint32_t LineOf(uint32_t offset) const;
  // The end of the text for a line past it.
  uint32_t LineStart(uint32_t line) const;
  // Without its line break.
  ByteRange LineRange(uint32_t line) const;
  std::string_view LineText(uint32_t line) const { return LineRange(line).In(text_); }

  Position PositionOf(uint32_t offset) const;
  Range RangeOf(ByteRange range) const { return {PositionOf(range.begin), PositionOf(range.end)}; }
  // A column past the end of its line means that end; one inside a character means its start.
  uint32_t OffsetOf(uint32_t line, uint32_t column, ColumnUnit unit) const;

 private:
  uint32_t Utf16UnitsBefore(uint32_t offset) const;

  std::string_view text_;
  std::vector<uint32_t> starts_;
  // The UTF-16 units before every so many bytes, so that a long line need not be counted again
  // for each position in it. Empty if the text is ASCII.
  std::vector<uint32_t> units_;
};

}  // namespace tandem
