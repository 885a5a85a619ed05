#include "index/store/outline_codec.h"

#include <array>

#include "protocol/base/bytes.h"

namespace tandem {
namespace {

// Each has a flag bit that tells whether it is stored. Most definitions lack most of them.
constexpr std::array kDefinitionRanges = {&Definition::extent,     &Definition::signature,
                                          &Definition::doc,        &Definition::owner,
                                          &Definition::parameters, &Definition::type};
constexpr uint8_t kHasParent = 1 << 6;
constexpr uint8_t kDeclarationOnly = 1 << 7;

constexpr std::array kImportRanges = {&Import::source, &Import::name, &Import::alias};
constexpr uint8_t kReexported = 1 << 7;

void AppendRange(ByteRange range, uint32_t origin, std::string& out) {
  AppendSignedVarint(int64_t{range.begin} - origin, out);
  AppendVarint(range.size(), out);
}

ByteRange ReadRange(ByteReader& reader, uint32_t origin) {
  const auto begin = static_cast<uint32_t>(origin + static_cast<uint64_t>(reader.SignedVarint()));
  return {begin, static_cast<uint32_t>(begin + reader.Varint())};
}

// Writes `flags` with a bit set for each range that is present, and then those ranges.
template <class Item, class Members>
void AppendRanges(const Item& item, const Members& members, uint8_t flags, uint32_t origin,
                  std::string& out) {
  const size_t flags_at = out.size();
  out += '\0';
  for (size_t i = 0; i < members.size(); ++i) {
    if (item.*members[i] == ByteRange()) continue;
    flags |= 1 << i;
    AppendRange(item.*members[i], origin, out);
  }
  out[flags_at] = static_cast<char>(flags);
}

template <class Item, class Members>
uint8_t ReadRanges(ByteReader& reader, const Members& members, uint32_t origin, Item& item) {
  const auto flags = reader.Fixed<uint8_t>();
  for (size_t i = 0; i < members.size(); ++i) {
    if (flags & 1 << i) item.*members[i] = ReadRange(reader, origin);
  }
  return flags;
}

OutlineCounts ReadCounts(ByteReader& reader) {
  return {static_cast<uint32_t>(reader.Varint()), static_cast<uint32_t>(reader.Varint())};
}

}  // namespace

std::string EncodeOutline(const Outline& outline) {
  std::string out;
  AppendVarint(outline.definitions.size(), out);
  AppendVarint(outline.imports.size(), out);
  AppendRange(outline.package, 0, out);
  uint32_t origin = 0;
  for (size_t index = 0; index < outline.definitions.size(); ++index) {
    const Definition& definition = outline.definitions[index];
    const bool has_parent = definition.parent != Definition::kNoParent;
    out += static_cast<char>(static_cast<int>(definition.kind) |
                             static_cast<int>(definition.visibility) << 5 |
                             static_cast<int>(definition.exported) << 7);
    AppendRange(definition.name, origin, out);
    origin = definition.name.begin;
    AppendRanges(
        definition, kDefinitionRanges,
        (has_parent ? kHasParent : 0) | (definition.declaration_only ? kDeclarationOnly : 0),
        origin, out);
    if (has_parent) AppendVarint(index - definition.parent, out);
  }
  for (const Import& import : outline.imports) {
    AppendRange(import.extent, origin, out);
    origin = import.extent.begin;
    AppendRanges(import, kImportRanges, import.reexported ? kReexported : 0, origin, out);
  }
  return out;
}

// Flattened, so that the reader stays in registers.
[[gnu::flatten]] std::optional<Outline> DecodeOutline(std::string_view bytes) {
  ByteReader reader(bytes);
  const OutlineCounts counts = ReadCounts(reader);
  if (counts.definitions > bytes.size() || counts.imports > bytes.size()) return std::nullopt;
  Outline outline{std::vector<Definition>(counts.definitions), std::vector<Import>(counts.imports)};
  outline.package = ReadRange(reader, 0);
  uint32_t origin = 0;
  for (size_t index = 0; index < counts.definitions; ++index) {
    Definition& definition = outline.definitions[index];
    const auto traits = reader.Fixed<uint8_t>();
    definition.kind = static_cast<SymbolKind>(traits & 31);
    definition.visibility = static_cast<Visibility>(traits >> 5 & 3);
    if (definition.kind > SymbolKind::kImport || definition.visibility > Visibility::kPrivate)
      return std::nullopt;
    definition.exported = traits >> 7 != 0;
    definition.name = ReadRange(reader, origin);
    origin = definition.name.begin;
    const uint8_t flags = ReadRanges(reader, kDefinitionRanges, origin, definition);
    definition.declaration_only = (flags & kDeclarationOnly) != 0;
    if (flags & kHasParent) {
      const uint64_t distance = reader.Varint();
      if (distance == 0 || distance > index) return std::nullopt;
      definition.parent = static_cast<int32_t>(index - distance);
    }
  }
  for (Import& import : outline.imports) {
    import.extent = ReadRange(reader, origin);
    origin = import.extent.begin;
    import.reexported = (ReadRanges(reader, kImportRanges, origin, import) & kReexported) != 0;
  }
  if (!reader.ok() || !reader.done()) return std::nullopt;
  return outline;
}

OutlineCounts DecodeOutlineCounts(std::string_view bytes) {
  ByteReader reader(bytes);
  return ReadCounts(reader);
}

}  // namespace tandem
