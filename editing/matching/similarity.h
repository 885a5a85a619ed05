// The fourth strategy, for text that has drifted since it was read.
//
// A score alone cannot tell a typo from a changed digit, so it only finds the region: the one that
// is clearly closest, with at least 70% of the search's lines. The change is then merged into it.
// Drift elsewhere in the region is kept; drift on or next to a changed line, or in the name of a
// definition, is a conflict.
#pragma once

#include "editing/match.h"
#include "editing/matching/contextual.h"

namespace tandem::editing {

// The one splice has \n for line endings. Each refusal shows the nearest real text.
StatusOr<Match> MatchSimilar(const Section& section, const Document& document);

// For a match by a stricter strategy. Fails with kAmbiguousMatch if it may be only a copy of the
// place that is meant, and which has drifted: one that the hint or the indentation fits better.
Status CheckNoOriginal(const Section& section, const Candidate& found, const Document& document);

// kNoMatch, with the nearest real text.
Status NotFound(const Section& section, const Document& document);

}  // namespace tandem::editing
