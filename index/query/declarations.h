// A prototype and its body, or the overload signatures of one implementation, are one symbol.
#pragma once

#include <vector>

#include "index/query/symbol.h"

namespace tandem {

struct Candidate {
  Symbol symbol;
  // Its prototypes and overload signatures.
  std::vector<Symbol> declarations;
};

// `symbols` share a name. A declaration whose body is not among them stands for itself.
std::vector<Candidate> GroupDeclarations(const std::vector<Symbol>& symbols);

// Whether code in one language can name what is defined in the other.
bool CanReferTo(Language from, Language to);
bool IsCFamily(Language language);
// JavaScript or TypeScript.
bool IsScript(Language language);

}  // namespace tandem
