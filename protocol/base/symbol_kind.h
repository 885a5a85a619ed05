#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tandem {

// Stored in the index by number, and shown to clients by name.
enum class SymbolKind : uint8_t {
  kFunction,
  kMethod,
  kClass,
  kStruct,
  kUnion,
  kInterface,
  kTrait,
  kImpl,
  kEnum,
  kEnumMember,
  kType,
  kProperty,
  kConstant,
  kVariable,
  kMacro,
  kNamespace,
  kKey,      // In JSON, YAML and TOML.
  kSection,  // Under a Markdown heading, or a TOML table.
  // These are found on request, and never stored.
  kRoute,
  kDependency,
  kTable,
  kImport,
};

constexpr std::string_view NameOf(SymbolKind kind) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"function", "method",     "class", "struct",      "union", "interface",
       "trait",    "impl",       "enum",  "enum_member", "type",  "property",
       "constant", "variable",   "macro", "namespace",   "key",   "section",
       "route",    "dependency", "table", "import"});
  static_assert(kNames.size() == static_cast<size_t>(SymbolKind::kImport) + 1);
  return kNames[static_cast<size_t>(kind)];
}

constexpr std::optional<SymbolKind> SymbolKindNamed(std::string_view name) {
  for (uint8_t kind = 0; kind <= static_cast<uint8_t>(SymbolKind::kImport); ++kind) {
    if (NameOf(static_cast<SymbolKind>(kind)) == name) return static_cast<SymbolKind>(kind);
  }
  return std::nullopt;
}

enum class Visibility : uint8_t { kPublic, kProtected, kPrivate };

constexpr std::string_view NameOf(Visibility visibility) {
  constexpr std::array<std::string_view, 3> kNames = {"public", "protected", "private"};
  return kNames[static_cast<size_t>(visibility)];
}

}  // namespace tandem
