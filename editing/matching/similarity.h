// The fourth strategy, for text that has drifted since it was read.
//
// A score alone cannot tell a typo from a changed digit, so it only finds the region: the one that
// is clearly closest, with at least 70% of the search's lines. The change is then merged into it.
// Drift elsewhere in the region is kept; drift on or next to a changed line, or in the name of a
// definition, is a conflict.
#pragma once

#include "editing/match.h"

namespace tandem::editing {

// The one splice has \n for line endings. Each refusal shows the nearest real text.
StatusOr<Match> MatchSimilar(const Section& section, const Document& document);

// kNoMatch, with the nearest real text.
Status NotFound(const Section& section, const Document& document);

}  // namespace tandem::editing
