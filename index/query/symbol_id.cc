#include "index/query/symbol_id.h"

#include <algorithm>
#include <charconv>

#include "protocol/base/hash.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr uint32_t kHadNamesake = 0x8000'0000;
constexpr uint32_t kSignatureBits = 0x7fff'0000;
constexpr uint32_t kTextBits = 0x0000'ffff;
constexpr size_t kHashDigits = 8;

auto NamesakeKey(const Outlined& file, const Definition& definition) {
  const std::string& text = file.document->text();
  const ByteRange parent = definition.parent == Definition::kNoParent
                               ? ByteRange()
                               : file.outline->definitions[definition.parent].name;
  return std::tuple(definition.name.In(text), definition.owner.In(text), parent.In(text));
}

uint32_t HashOf(const Symbol& symbol) {
  const std::string& text = symbol.document->text();
  const Definition& definition = symbol.definition();
  // The parent's header tells `impl Debug for T`'s method from `impl Display for T`'s.
  const bool in_impl = definition.parent != Definition::kNoParent &&
                       symbol.outline->definitions[definition.parent].kind == SymbolKind::kImpl;
  const uint64_t seed =
      in_impl ? StableHash(symbol.outline->definitions[definition.parent].signature.In(text)) : 0;
  return (StableHash(definition.signature.In(text), seed) & kSignatureBits) |
         (StableHash(definition.extent.In(text)) & kTextBits);
}

std::string Format(const Symbol& symbol, bool has_namesake) {
  return FormatSymbolId(symbol.path(), symbol.definition().kind, symbol.QualifiedName(),
                        symbol.document->lines().RangeOf(symbol.definition().extent),
                        HashOf(symbol) | (has_namesake ? kHadNamesake : 0));
}

}  // namespace

std::string FormatSymbolId(std::string_view path, SymbolKind kind, std::string_view qualified_name,
                           const Range& extent, uint32_t hash) {
  return fmt::format("{}#{}:{}@{}:{}-{}:{}:{:08x}", path, NameOf(kind), qualified_name,
                     extent.start.line + 1, extent.start.utf16, extent.end.line + 1,
                     extent.end.utf16, hash);
}

std::string SymbolIdOf(const Symbol& symbol) {
  const std::vector<Definition>& all = symbol.outline->definitions;
  const Definition& own = symbol.definition();
  return Format(symbol, std::any_of(all.begin(), all.end(), [&](const Definition& other) {
                  return other.name.size() == own.name.size() && &other != &own &&
                         other.kind != SymbolKind::kImpl &&
                         NamesakeKey(symbol, other) == NamesakeKey(symbol, own);
                }));
}

FileSymbolIds::FileSymbolIds(const Outlined& file) {
  for (const Definition& definition : file.outline->definitions) {
    counts_[NamesakeKey(file, definition)] += definition.kind != SymbolKind::kImpl ? 1 : 0;
  }
}

std::string FileSymbolIds::Of(const Symbol& symbol) const {
  const int own = symbol.definition().kind != SymbolKind::kImpl ? 1 : 0;
  return Format(symbol, counts_.at(NamesakeKey(symbol, symbol.definition())) > own);
}

StatusOr<SymbolId> SymbolId::Parse(std::string_view id) {
  const size_t place = id.rfind('@');
  const std::vector<std::string_view> numbers =
      Split(place == std::string_view::npos ? "" : id.substr(place + 1), ':');
  const std::string_view digits = numbers.back();
  uint32_t hash = 0;
  const char* end = digits.data() + digits.size();
  if (numbers.size() == 4 && digits.size() == kHashDigits &&
      std::from_chars(digits.data(), end, hash, 16).ptr == end) {
    // Paths and names may hold `#` too.
    for (size_t mark = 0; (mark = id.find('#', mark + 1)) < place;) {
      const std::string_view rest = id.substr(mark + 1, place - mark - 1);
      const size_t colon = rest.find(':');
      const std::optional<SymbolKind> kind = SymbolKindNamed(rest.substr(0, colon));
      if (!kind || colon == std::string_view::npos) continue;
      return SymbolId{std::string(id), std::string(id.substr(0, mark)), *kind,
                      std::string(rest.substr(colon + 1)), hash};
    }
  }
  return Error(ErrorCode::kInvalidInput,
               "\"{}\" is not a symbolId, which looks like FILE#KIND:NAME@1:0-3:1:0123abcd; take "
               "one from symbols or skeleton, or pass symbol instead",
               Abbreviate(id, 200));
}

std::optional<Symbol> SymbolId::Recognise(const std::vector<Symbol>& namesakes) const {
  const auto only = [&](const auto& fits) -> std::optional<Symbol> {
    if (std::count_if(namesakes.begin(), namesakes.end(), fits) != 1) return std::nullopt;
    return *std::find_if(namesakes.begin(), namesakes.end(), fits);
  };
  const auto agrees = [&](const Symbol& symbol, uint32_t bits) {
    return ((HashOf(symbol) ^ hash) & bits) == 0;
  };
  if (auto same = only([&](const Symbol& s) { return SymbolIdOf(s) == text; })) return same;
  if (auto moved = only([&](const Symbol& s) { return agrees(s, kSignatureBits | kTextBits); })) {
    return moved;
  }
  // One that has changed is known again only in its own file.
  if ((hash & kHadNamesake) == 0) {
    if (auto sole = only([&](const Symbol& s) { return s.path() == path; })) return sole;
  }
  return only([&](const Symbol& s) { return s.path() == path && agrees(s, kSignatureBits); });
}

}  // namespace tandem
