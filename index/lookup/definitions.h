// Finds definitions by their names.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/lookup/symbol.h"

namespace tandem {

// A name as a user writes it: `speak`, `Cat.speak` and `pets::Cat::speak` alike.
struct QualifiedName {
  explicit QualifiedName(std::string_view written);

  // Each qualifier names a container, or else the file or a folder that the symbol is in.
  bool QualifiersFit(const Symbol& symbol) const;

  std::vector<std::string> qualifiers;
  std::string name;
};

// The definitions in one file whose own name is `name`.
std::vector<Symbol> DefinitionsIn(const Outlined& file, std::string_view name);

// The definition whose name starts at `offset`.
std::optional<Symbol> DefinitionAt(const Outlined& file, uint32_t offset);

// Whether both are the same definition of the same file.
inline bool IsSameSymbol(const Symbol& a, const Symbol& b) {
  return a.path() == b.path() && a.index == b.index;
}

// The definitions under `scope` that a plain or qualified name stands for, sorted.
std::vector<Symbol> FindDefinitions(Search& search, std::string_view written,
                                    const std::string& scope);

}  // namespace tandem
