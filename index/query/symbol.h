#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/query/search.h"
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

// The order of results: product code before tests, then by path.
bool PathPrecedes(std::string_view a, std::string_view b);
void SortSymbols(std::vector<Symbol>& symbols);

// Whether the path looks like that of a test, a fixture or an example.
bool IsAuxiliaryPath(std::string_view path);

// How many folders two paths have in common, from the root down.
size_t FoldersShared(std::string_view a, std::string_view b);

inline bool IsFunctionOrMethod(SymbolKind kind) {
  return kind == SymbolKind::kFunction || kind == SymbolKind::kMethod;
}

}  // namespace tandem
