// Finds the one place that a section means, or refuses: it never picks among candidates.
#pragma once

#include <string>

#include "editing/document.h"
#include "editing/section.h"

namespace tandem::editing {

struct Match {
  Placement placement;
  ByteRange range;
  std::string replacement;  // In the document's own line endings.
};

StatusOr<Match> Locate(const Section& section, const Document& document);

}  // namespace tandem::editing
