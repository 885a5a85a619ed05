// A prototype and its body, or the overload signatures of one implementation, are one symbol.
#pragma once

#include <vector>

#include "index/lookup/symbol.h"

namespace tandem {

struct Candidate {
  Symbol symbol;
  // Its prototypes and overload signatures.
  std::vector<Symbol> declarations;
};

// `symbols` share a name. A declaration whose body is not among them stands for itself.
std::vector<Candidate> GroupDeclarations(const std::vector<Symbol>& symbols);

}  // namespace tandem
