#include "index/query/symbol.h"

#include <algorithm>
#include <array>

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

bool IsAuxiliaryPath(std::string_view path) {
  constexpr auto kFolders = std::to_array<std::string_view>(
      {"test", "tests", "__tests__", "testdata", "testing", "spec", "fixtures", "example",
       "examples", "samples", "bench", "benches", "benchmarks", "vendor", "third_party"});
  // What lies below src/main is a package's name, such as com.example.
  for (std::string_view folder = ParentOf(path).substr(0, path.find("src/main/")); !folder.empty();
       folder = ParentOf(folder)) {
    if (std::find(kFolders.begin(), kFolders.end(), NameOfFile(folder)) != kFolders.end())
      return true;
  }
  const std::string_view name = NameOfFile(path);
  const std::string_view stem = name.substr(0, name.rfind('.'));
  return stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test") ||
         stem.ends_with(".spec") || stem == "tests" || stem == "conftest";
}

bool PathPrecedes(std::string_view a, std::string_view b) {
  return std::pair(IsAuxiliaryPath(a), a) < std::pair(IsAuxiliaryPath(b), b);
}

void SortSymbols(std::vector<Symbol>& symbols) {
  std::sort(symbols.begin(), symbols.end(), [](const Symbol& a, const Symbol& b) {
    return a.path() == b.path() ? a.index < b.index : PathPrecedes(a.path(), b.path());
  });
}

size_t FoldersShared(std::string_view a, std::string_view b) {
  return std::count(a.begin(), std::ranges::mismatch(a, b).in1, '/');
}

}  // namespace tandem
