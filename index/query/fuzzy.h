// Searches over all defined names. They need outlines, so unlike a search by exact name they are
// partial while the index is being built; Search::lacks_outlines() then says so.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "index/lookup/symbol.h"

namespace tandem {

struct FuzzyMatches {
  // Best first.
  std::vector<Symbol> symbols;
  size_t total = 0;
  // False if there were too many to count, and `total` is only a lower bound.
  bool total_is_exact = true;
};

// The first `wanted` definitions under `scope` whose names fit `pattern`, and one more if there is
// one.
FuzzyMatches FindDefinitionsFuzzily(Search& search, std::string_view pattern,
                                    const std::string& scope, size_t wanted, bool exported_only);

// A few defined names that `name` may have been meant for, likeliest first.
std::vector<std::string> NearNames(const Search& search, std::string_view name,
                                   const std::string& scope);

}  // namespace tandem
