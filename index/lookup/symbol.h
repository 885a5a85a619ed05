#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/lookup/search.h"
#include "index/roles/auxiliary.h"
#include "index/syntax/describe.h"

namespace tandem {

// One definition, with the text that its offsets refer to.
struct Symbol : Outlined {
  size_t index = 0;

  const Definition& definition() const { return outline->definitions[index]; }
  const std::string& path() const { return document->path(); }
  std::string_view name() const { return definition().name.In(document->text()); }
  std::string QualifiedName() const {
    return QualifiedNameOf(*outline, definition(), document->text());
  }
  std::string Signature() const {
    return SignatureOf(document->language(), definition(), document->text());
  }
  // Of the name, from 0.
  uint32_t Line() const { return document->lines().LineOf(definition().name.begin); }
};

// The innermost definition that holds `offset`.
std::optional<Symbol> EnclosingSymbol(const Outlined& file, uint32_t offset);

// In the order of PathPrecedes, and within a file as they stand.
void SortSymbols(std::vector<Symbol>& symbols);

// Whether it is part of the tests that a Rust source file holds itself.
bool IsInlineTest(const Symbol& symbol);

inline bool IsFunctionOrMethod(SymbolKind kind) {
  return kind == SymbolKind::kFunction || kind == SymbolKind::kMethod;
}

}  // namespace tandem
