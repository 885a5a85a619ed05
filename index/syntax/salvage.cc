#include "index/syntax/salvage.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace tandem::syntax {
namespace {

// A text with more lost definitions than this is not source that someone is typing.
constexpr int kMaxSalvaged = 200;

std::optional<Definition> ReadHeading(const LanguageUnit& unit, const Tokens& tokens,
                                      size_t first) {
  Definition definition;
  size_t i = first;
  while (IsOneOf(tokens.Word(i),
                 {"export", "pub", "default", "declare", "abstract", "async", "unsafe", "const"}) &&
         !tokens[i + 1].starts_line) {
    definition.exported |= IsOneOf(tokens.Word(i), {"export", "pub"});
    i = tokens.Is(i + 1, '(') ? tokens.Skip(i + 1) : i + 1;
  }
  const auto introducer = std::ranges::find(unit.introducers, tokens.Word(i), &Introducer::keyword);
  if (introducer == unit.introducers.end() || !tokens.IsWord(i + 1) || tokens[i + 1].starts_line ||
      IsOneOf(tokens.Word(i + 1), {"extends", "implements", "struct", "interface"})) {
    return std::nullopt;
  }
  definition.kind = introducer->kind;
  definition.name = tokens[i + 1].range();
  if (unit.is_public_name) {
    definition.exported = unit.is_public_name(tokens.Word(i + 1));
    if (!definition.exported) definition.visibility = Visibility::kPrivate;
  }
  if (definition.kind == SymbolKind::kFunction && tokens.Is(i + 2, '(')) {
    definition.parameters = {tokens[i + 2].begin, tokens[tokens[i + 2].partner].end};
  }
  size_t end = i + 2;
  while (!tokens[end].starts_line && !tokens.IsAny(end, "{;)]}")) end = tokens.Skip(end);
  definition.signature = {tokens[first].begin, tokens[end - 1].end};
  while (end < tokens.size() && !tokens[end].closes() &&
         (!tokens[end].starts_line || tokens.IndentOf(end) > tokens.IndentOf(first))) {
    end = tokens.Skip(end);
  }
  definition.extent = {tokens[first].begin, tokens[end - 1].end};
  return definition;
}

Scope ScopeAround(const std::vector<Definition>& definitions, ByteRange extent) {
  Scope scope;
  uint32_t innermost = 0;
  for (size_t i = 0; i < definitions.size(); ++i) {
    const ByteRange outer = definitions[i].extent;
    if (outer.begin >= extent.begin || outer.end < extent.end || outer.begin < innermost) continue;
    innermost = outer.begin;
    scope.parent = static_cast<int32_t>(i);
    scope.place = PlaceInside(definitions[i].kind, Scope::Place::kModule);
  }
  return scope;
}

}  // namespace

void SalvageDefinitions(const LanguageUnit& unit, const Tokens& tokens, OutlineBuilder& out) {
  if (unit.introducers.empty()) return;
  std::vector<uint32_t> names;
  for (const Definition& definition : out.definitions()) names.push_back(definition.name.begin);
  std::ranges::sort(names);

  int salvaged = 0;
  for (size_t i = 0; i < tokens.size() && salvaged < kMaxSalvaged; ++i) {
    if (!tokens[i].starts_line) continue;
    // What a Rust macro is given need not define anything.
    if (tokens.Is(i + 1, '!')) {
      const size_t group = tokens.IsWord(i + 2) ? i + 3 : i + 2;
      if (tokens[group].opens()) i = tokens[group].partner;
      continue;
    }
    size_t line_end = i + 1;
    while (!tokens[line_end].starts_line) ++line_end;
    const auto name = std::ranges::lower_bound(names, tokens[i].begin);
    if (name != names.end() && *name < tokens[line_end - 1].end) continue;

    std::optional<Definition> definition = ReadHeading(unit, tokens, i);
    if (!definition) continue;
    const Scope scope = ScopeAround(out.definitions(), definition->extent);
    if (definition->kind == SymbolKind::kFunction && scope.in_type()) {
      definition->kind = SymbolKind::kMethod;
    }
    out.Add(*definition, scope);
    ++salvaged;
  }
}

}  // namespace tandem::syntax
