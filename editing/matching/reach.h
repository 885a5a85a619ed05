// How far a diff can be trusted. Where lines repeat, it is only one of several that lead from the
// search to the replacement, and the others would treat drift differently.
#pragma once

#include <span>
#include <string>

#include "editing/diff.h"

namespace tandem::editing {

// The lines of `base` that `change` depends on: its own, and one more on each side. Among lines
// that repeat, a deletion could as well have been of others, and depends on those too.
LineSpan Reach(const Hunk& change, std::span<const std::string> base);

// Whether any of `drift` lies between two of `changes`, in lines such as `}` that those also
// remove or add. It would then have several places in the replacement. The texts are in keys.
bool HasDoubtfulPlace(std::span<const Hunk> drift, std::span<const Hunk> changes,
                      std::span<const std::string> search, std::span<const std::string> replace);

}  // namespace tandem::editing
