// The lines of a patch, and the hunks among them.
//
// Where a hunk ends is read from its lines. Its counts only settle what those leave open: whether
// `--- x` is a header or a removed `-- x`, and whether a blank line is context or a gap.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::editing {

class PatchLines {
 public:
  // `patch` must outlive them.
  explicit PatchLines(std::string_view patch);

  size_t size() const { return lines_.size(); }
  // Without a final \r. Empty past the end.
  std::string_view operator[](size_t i) const;
  // What follows the line's mark, with a \r if that belongs to the file.
  std::string_view Content(size_t i) const;

  bool IsFence(size_t i) const;
  // `--- old` above `+++ new`.
  bool IsNamePair(size_t i) const;

  // `status`, as the fault of line `i`.
  Status Blame(size_t i, const Status& status) const;
  Status Invalid(size_t i, std::string_view why) const;

 private:
  std::vector<std::string_view> lines_;
};

struct PatchHunk {
  size_t line = 0;  // Of the patch, from 0, as is `end`.
  size_t end = 0;
  std::optional<int64_t> old_start;
  // Its header says that it covers no old lines, so `old_start` is the line that it follows.
  bool says_insertion = false;
  bool changes = false;
  std::string before;
  std::string after;
};

// Line `first` is the hunk's `@@` line or, if it has none, the first of its body.
StatusOr<PatchHunk> ReadHunk(const PatchLines& lines, size_t first);

}  // namespace tandem::editing
