#include "index/lookup/definitions.h"

#include <algorithm>
#include <span>

#include "index/lookup/keys.h"
#include "index/lookup/listing.h"
#include "index/syntax/data.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

bool EndsWith(std::span<const std::string_view> parts, std::span<const std::string> tail) {
  return tail.size() <= parts.size() && std::equal(tail.rbegin(), tail.rend(), parts.rbegin());
}

// `Ring` for `Ring<T>` and `(*Ring[T])`; empty for a word that only says where to start looking.
std::string_view BareQualifier(std::string_view qualifier) {
  qualifier.remove_prefix(std::min(qualifier.size(), qualifier.find_first_not_of("(*&")));
  qualifier = qualifier.substr(0, qualifier.find_first_of("<[)"));
  for (const std::string_view word : {"crate", "super", "self", "Self", "this", "prototype"}) {
    if (qualifier == word) return {};
  }
  return qualifier;
}

}  // namespace

QualifiedName::QualifiedName(std::string_view written) {
  for (size_t end = 0; (end = written.find_first_of(".:\\")) != std::string_view::npos;) {
    const std::string_view qualifier = written.substr(0, end);
    const size_t separator = written.substr(end).starts_with("::") ? 2 : 1;
    // These hold separators as part of the name: `operator std::string`, `[Symbol.iterator]`.
    const bool inside_name = qualifier.starts_with("operator ") || qualifier.starts_with('[');
    if (inside_name || end + separator == written.size()) break;
    if (const std::string_view bare = BareQualifier(qualifier); !bare.empty())
      qualifiers.emplace_back(bare);
    written.remove_prefix(end + separator);
  }
  name = written.starts_with("r#") ? written.substr(2) : written;
  if (name.starts_with("operator ") && !IsWordByte(name.back()) && !IsWordByte(name[9]))
    std::erase(name, ' ');
}

bool QualifiedName::QualifiersFit(const Symbol& symbol) const {
  if (qualifiers.empty()) return true;
  const std::string container =
      ContainerOf(*symbol.outline, symbol.definition(), symbol.document->text());
  const std::vector<std::string_view> containers =
      container.empty() ? std::vector<std::string_view>() : Split(container, '.');
  const std::span<const std::string> all = qualifiers;
  const size_t inner = std::min(containers.size(), all.size());
  if (!EndsWith(containers, all.last(inner))) return false;

  const std::span<const std::string> module = all.first(all.size() - inner);
  std::vector<std::string_view> place = Split(symbol.path(), '/');
  place.back() = place.back().substr(0, place.back().find('.'));
  return EndsWith(place, module) || EndsWith(std::span(place).first(place.size() - 1), module);
}

std::vector<Symbol> DefinitionsIn(const Outlined& file, std::string_view name) {
  std::vector<Symbol> symbols;
  for (size_t index = 0; index < file.outline->definitions.size(); ++index) {
    const Definition& definition = file.outline->definitions[index];
    if (definition.kind != SymbolKind::kImpl && definition.name.In(file.document->text()) == name) {
      symbols.push_back({file, index});
    }
  }
  return symbols;
}

std::optional<Symbol> DefinitionAt(const Outlined& file, uint32_t offset) {
  const std::vector<Definition>& all = file.outline->definitions;
  const auto found = std::ranges::find(all, offset, [](auto& each) { return each.name.begin; });
  if (found == all.end()) return std::nullopt;
  return Symbol{file, static_cast<size_t>(found - all.begin())};
}

std::vector<Symbol> FindDefinitions(Search& search, std::string_view written,
                                    const std::string& scope) {
  if (IsData(scope) && KindOfPath(search.snapshot(), scope) == PathKind::kFile) {
    std::vector<Symbol> keys;
    search.ForEachOf({scope}, {}, [&](const Outlined& file) { keys = KeysNamed(file, written); });
    return keys;
  }
  Gathered<Symbol> found;
  const auto gather = [&](std::string_view name, const QualifiedName* qualified) {
    search.ForEachCandidate(name, Search::Interest::kDefinition, scope, [&](const Outlined& file) {
      for (Symbol& symbol : DefinitionsIn(file, name)) {
        if (qualified == nullptr || qualified->QualifiersFit(symbol)) found.Add(std::move(symbol));
      }
    });
  };
  const QualifiedName qualified(written);
  gather(qualified.name, &qualified);
  // A name may itself hold a separator, as in `declare module "a.b"`.
  if (qualified.name != written) gather(written, nullptr);
  std::vector<Symbol> symbols = found.Take();
  SortSymbols(symbols);
  return symbols;
}

}  // namespace tandem
