// Places a section by its search text, trying the strategies strictest first.
#pragma once

#include "editing/match.h"

namespace tandem::editing {

// The texts of the splices may have bare \n for line endings.
StatusOr<Match> MatchByText(const Section& section, const Document& document);

}  // namespace tandem::editing
