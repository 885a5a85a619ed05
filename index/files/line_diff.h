// Line diffs, by libgit2. Any thread may call these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::git {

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

// In order, with at least one unchanged line between neighbours. As in git, only \n ends a line.
StatusOr<std::vector<Hunk>> DiffLines(std::string_view before, std::string_view after);

// The same, but with lines as LineIndex counts them, and whatever breaks end them.
StatusOr<std::vector<Hunk>> DiffEditorLines(std::string_view before, std::string_view after);

// The hunks of a unified diff, without the lines that name the files.
StatusOr<std::string> FormatHunks(std::string_view before, std::string_view after);

}  // namespace tandem::git
