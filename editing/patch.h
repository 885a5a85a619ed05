// Reads a unified diff. Its line counts are ignored and its line numbers are only hints, since
// models get both wrong; each hunk becomes a section, and is matched like any other.
#pragma once

#include <string_view>
#include <vector>

#include "editing/section.h"

namespace tandem::editing {

// Paths come out as the patch has them, less git's `a/` and `b/`, and still need resolving.
// Hunks that no header precedes are for `default_path`, which may be empty.
StatusOr<std::vector<Section>> ParsePatch(std::string_view patch, std::string_view default_path);

}  // namespace tandem::editing
