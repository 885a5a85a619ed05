// Three-way merge, line by line.
//
// git's own merge refuses changes that merely touch, which would block an undo whenever someone
// has since edited the next line. This one takes libgit2's diffs and refuses only where the
// changes share a line, or where their order would be a guess.
#pragma once

#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem::editing {

// Makes in `current` the changes that lead from `base` to `wanted`. All three are a file's bytes;
// the result keeps the encoding of `current`. Fails with kConflict, naming lines of `current`.
StatusOr<std::string> Merge(std::string_view base, std::string_view wanted,
                            std::string_view current);

}  // namespace tandem::editing
