// The text that sections are matched against. It hides which line endings a file uses from a
// search, and gives them back to a replacement.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/status.h"
#include "protocol/base/text.h"

namespace tandem::editing {

class Document {
 public:
  // `text` is decoded, and must outlive the document.
  explicit Document(std::string_view text);

  std::string_view text() const { return text_; }
  const LineIndex& lines() const { return lines_; }

  // The first `limit` places that hold `search`, overlapping ones included. Each \n in it stands
  // for any line ending, unless it spells its endings out by holding a \r.
  std::vector<ByteRange> Find(std::string_view search, size_t limit) const;

  // `replacement` with each bare \n turned into the line ending in use at its place in `range`.
  // A line that it repeats from there keeps its own ending.
  StatusOr<std::string> WithLocalEndings(std::string_view replacement, ByteRange range) const;

 private:
  uint32_t OffsetInText(size_t plain_offset) const;
  std::string_view EndingOf(uint32_t line) const;

  std::string_view text_;
  LineIndex lines_;
  // The text with every ending as \n. Empty if that is the text itself.
  std::string plain_;
  // The offsets in `plain_` of each \n that stands for two bytes.
  std::vector<uint32_t> shortened_;
};

}  // namespace tandem::editing
