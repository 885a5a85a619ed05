#include "index/lookup/symbol.h"

#include <algorithm>

#include "index/roles/auxiliary.h"
#include "protocol/base/strings.h"

namespace tandem {

std::optional<Symbol> EnclosingSymbol(const Outlined& file, uint32_t offset) {
  const std::vector<Definition>& definitions = file.outline->definitions;
  const auto after = std::partition_point(
      definitions.begin(), definitions.end(),
      [&](const Definition& definition) { return definition.extent.begin <= offset; });
  for (ptrdiff_t index = after - definitions.begin() - 1; index >= 0;
       index = definitions[index].parent) {
    // `self.x = f()` defines an attribute, but the call is its method's.
    const Definition& definition = definitions[index];
    const bool is_statement = definition.kind == SymbolKind::kProperty &&
                              definition.parent != Definition::kNoParent &&
                              definitions[definition.parent].kind == SymbolKind::kMethod;
    if (definition.extent.Contains(offset) && !is_statement)
      return Symbol{file, static_cast<size_t>(index)};
  }
  return std::nullopt;
}

void SortSymbols(std::vector<Symbol>& symbols) {
  std::sort(symbols.begin(), symbols.end(), [](const Symbol& a, const Symbol& b) {
    return a.path() == b.path() ? a.index < b.index : PathPrecedes(a.path(), b.path());
  });
}

bool IsInlineTest(const Symbol& symbol) {
  if (symbol.document->language() != Language::kRust) return false;
  const std::vector<Definition>& definitions = symbol.outline->definitions;
  for (ptrdiff_t i = symbol.index; i != Definition::kNoParent; i = definitions[i].parent) {
    const std::string_view attributes =
        ByteRange{definitions[i].extent.begin, definitions[i].name.begin}.In(
            symbol.document->text());
    if (attributes.find("test]") != std::string_view::npos ||
        attributes.find("#[cfg(test)]") != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

}  // namespace tandem
