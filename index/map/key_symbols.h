#pragma once

#include <span>
#include <vector>

#include "index/lookup/symbol.h"
#include "index/map/entry_points.h"
#include "index/map/use_graph.h"

namespace tandem {

struct KeySymbol : Symbol {
  // How many of the graph's files use it.
  size_t users = 0;
};

// The definitions that a stranger should learn first, in that order: those that central files use,
// that have some substance, and that do not all lie in one place.
std::vector<KeySymbol> FindKeySymbols(const UseGraph& graph, std::span<const EntryPoint> entries,
                                      size_t most);

}  // namespace tandem
