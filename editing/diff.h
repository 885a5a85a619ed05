// Diffs of whole files. Any thread may call these.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "editing/change.h"
#include "index/files/line_diff.h"

namespace tandem::editing {

using git::DiffLines;
using git::Hunk;
using git::LineSpan;

StatusOr<LineCounts> CountLines(const Image& before, const Image& after);

// A diff in git's format, of decoded text. `git apply` accepts it if the files are UTF-8.
// The two halves of a move are shown as one rename.
StatusOr<std::string> UnifiedDiff(std::span<const FileChange> files);

}  // namespace tandem::editing
