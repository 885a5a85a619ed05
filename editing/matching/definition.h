#pragma once

#include <string>

#include "editing/matching/line.h"

namespace tandem::editing {

// The name of the function, type or constant that `line` seems to define; empty if none. It goes by
// the look of the line alone, since a search is a fragment in any language that no parser could
// read. A false alarm costs a retry, so it errs that way.
std::string NameDefinedBy(const Line& line);

}  // namespace tandem::editing
