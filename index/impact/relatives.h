// Overrides, implementations and subtypes.
#pragma once

#include <vector>

#include "index/query/uses.h"

namespace tandem {

struct Relative {
  // What it does to the symbol that was asked about, or that this does to it.
  enum class Relation { kExtends, kImplements, kOverrides, kOverriddenBy, kImplementedBy };

  Symbol symbol;
  Relation relation = Relation::kExtends;
  // The language holds it to be so, rather than its merely having the right members.
  bool proven = true;
};

// Of a type, all that inherit from it or implement it. Of a member, those that take its place, and
// those whose place it takes.
std::vector<Relative> FindRelatives(Search& search, ModuleFinder& modules,
                                    const Candidate& candidate);

}  // namespace tandem
