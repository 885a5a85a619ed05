// The text that sections are matched against. It hides which line endings a file uses from a
// search, and gives them back to a replacement.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "editing/diff.h"
#include "editing/matching/loose_text.h"
#include "protocol/base/status.h"
#include "protocol/base/text.h"

namespace tandem::editing {

inline bool EndsLine(std::string_view text) { return text.ends_with('\n') || text.ends_with('\r'); }

class Document {
 public:
  // `text` is decoded, and must outlive the document.
  explicit Document(std::string_view text);

  std::string_view text() const { return text_; }
  const LineIndex& lines() const { return lines_; }
  // Built on first use, so a document belongs to one thread.
  const LooseText& loose() const;

  // An empty range has the line that it lies in, or before.
  LineSpan LinesOf(ByteRange range) const;

  // Calls `visit` with each place that holds `search`, overlapping ones included, until it returns
  // false. Each \n stands for any line ending, unless `search` spells them out by holding a \r.
  void Find(std::string_view search, const std::function<bool(ByteRange)>& visit) const;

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
  mutable std::optional<LooseText> loose_;
};

}  // namespace tandem::editing
