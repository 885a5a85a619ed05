// Follows references outwards: to what uses some symbols, then to what uses that.
#pragma once

#include <vector>

#include "index/query/uses.h"

namespace tandem {

struct Seed {
  Candidate candidate;
  // It is in the base of a diff, and no longer in the workspace.
  bool removed = false;
};

struct Reach {
  Use use;
  // What is used there.
  Symbol symbol;
  // 1 for a use of a seed.
  int depth = 1;
  // Every step from the seed is proven.
  bool proven = false;
  bool of_removed = false;
};

struct Callers {
  // Nearest first, and of those the proven ones.
  std::vector<Reach> reaches;
  // Symbols within the depth whose uses were not looked for, and uses that were not kept.
  size_t symbols_left = 0;
  size_t uses_left = 0;
};

// Tests are often some calls further away than anyone cares to list, so it also returns the uses
// in tests that lie a little beyond `depth`.
Callers FindCallers(Search& search, ModuleFinder& modules, const std::vector<Seed>& seeds,
                    int depth);

// The innermost symbol around `offset` that code outside it can name.
std::optional<Symbol> NameableAround(const Outlined& file, uint32_t offset);

// With its declarations, which other files may know it by.
Candidate CandidateOf(Search& search, const Symbol& symbol);

bool IsInTest(const Use& use);

}  // namespace tandem
