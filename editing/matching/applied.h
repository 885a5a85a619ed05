// Notices an edit that is sent again after it has been made, as happens when a reply is lost.
#pragma once

#include <optional>

#include "editing/diff.h"
#include "editing/match.h"

namespace tandem::editing {

// For a search that still matches: fails with kConflict if the file has the outcome there already,
// as when the replacement holds the search text and the lines that it adds are in place.
Status CheckNotApplied(const Section& section, const Splice& splice, const Document& document);

// For one that does not: where the file has the replacement, unless the search holds that too.
std::optional<LineSpan> FindReplacement(const Section& section, const Document& document);

}  // namespace tandem::editing
