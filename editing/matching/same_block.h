// Tells a block that has drifted from its sibling, which may be as like the search as it is.
#pragma once

#include "editing/matching/rewrite.h"

namespace tandem::editing {

// Fails with kConflict if the drift is in the name of a definition, or in a heading over a change.
Status CheckSameBlock(const Wording& wording, const Alignment& alignment, const Document& document);

}  // namespace tandem::editing
