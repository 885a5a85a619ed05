// Line diffs, by libgit2. As in git, only \n ends a line here. Any thread may call these.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "editing/change.h"

namespace tandem::editing {

// The lines from `begin` up to, but not including, `end`, counted from 0.
struct LineSpan {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool operator==(const LineSpan&) const = default;
};

// Lines of the old text, and those of the new text that take their place.
struct Hunk {
  LineSpan before;
  LineSpan after;
};

// In order, with at least one unchanged line between neighbours.
StatusOr<std::vector<Hunk>> DiffLines(std::string_view before, std::string_view after);

StatusOr<LineCounts> CountLines(const Image& before, const Image& after);

// A diff in git's format, of decoded text. `git apply` accepts it if the files are UTF-8.
// The two halves of a move are shown as one rename.
StatusOr<std::string> UnifiedDiff(std::span<const FileChange> files);

}  // namespace tandem::editing
