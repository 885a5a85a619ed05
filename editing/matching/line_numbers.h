// Line numbers that were pasted along with the text, as in "  12 | text".
#pragma once

#include <optional>

#include "editing/section.h"

namespace tandem::editing {

// The section without them, and with the first as its hint unless it has one. Nothing unless every
// line of the search has one, and they ascend. The replacement loses its own only if every line of
// it has one.
std::optional<Section> WithoutLineNumbers(const Section& section);

// Whether any line of it starts with a number and a bar or an arrow, or a tab if the search's do.
bool ReplacementHasLineNumber(const Section& section);

}  // namespace tandem::editing
