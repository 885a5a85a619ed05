// Any bytes as an id; then their first line as a path, and the rest as a name.
#include "index/query/symbol_id.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

void CheckRoundTrip(std::string_view path, SymbolKind kind, std::string_view name, uint32_t hash) {
  const StatusOr<SymbolId> id = SymbolId::Parse(FormatSymbolId(path, kind, name, {}, hash));
  REQUIRE(id.ok() && id->hash == hash);
  // A path that looks like an id itself cannot be told from one.
  if (SymbolId::Parse(fmt::format("{}@1:0-1:0:00000000", path)).ok()) return;
  REQUIRE(id->path == path && id->kind == kind && id->qualified_name == name);
}

}  // namespace

void Fuzz(std::string_view input) {
  if (const StatusOr<SymbolId> id = SymbolId::Parse(input); id.ok()) {
    REQUIRE(!id->path.empty() && input.starts_with(id->path));
    CheckRoundTrip(id->path, id->kind, id->qualified_name, id->hash);
  }
  const std::string_view path = TakeLine(input);
  const auto kind =
      static_cast<SymbolKind>(path.size() % (static_cast<size_t>(SymbolKind::kImport) + 1));
  if (!path.empty()) CheckRoundTrip(path, kind, input, std::hash<std::string_view>()(input));
}

}  // namespace tandem
