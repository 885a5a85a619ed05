// Finds the one definition that a section's `symbol` means.
#pragma once

#include <string>
#include <vector>

#include "editing/section.h"
#include "index/lookup/declarations.h"

namespace tandem::editing {

// Fails for a text that is too slow to parse or in no known language.
StatusOr<Outlined> OutlineText(const std::string& path, std::string text);

struct FoundSymbol : Candidate {
  // The one of `declarations` that the section's line or id points at.
  std::optional<Symbol> pointed_at;
};

StatusOr<FoundSymbol> FindSymbol(const Section& section, const Outlined& file);

}  // namespace tandem::editing
