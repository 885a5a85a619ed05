#include "index/syntax/salvage.h"

#include <algorithm>
#include <optional>

#include "index/syntax/brackets.h"

namespace tandem::syntax {
namespace {

// A text with more lost definitions than this is not source that someone is typing.
constexpr int kMaxSalvaged = 200;

bool IsModifier(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i),
                 {"export", "pub", "default", "declare", "abstract", "async", "unsafe"}) ||
         (tokens.Word(i) == "const" && IsOneOf(tokens.Word(i + 1), {"enum", "fn", "unsafe"}));
}

std::optional<Definition> ReadHeading(const LanguageUnit& unit, const Tokens& tokens,
                                      size_t first) {
  Definition definition;
  size_t i = first;
  while (IsModifier(tokens, i) && !tokens[i + 1].starts_line) {
    definition.exported |= IsOneOf(tokens.Word(i), {"export", "pub"});
    i = tokens.Is(i + 1, '(') ? tokens.Skip(i + 1) : i + 1;
  }
  const auto introducer = std::ranges::find(unit.introducers, tokens.Word(i), &Introducer::keyword);
  if (introducer == unit.introducers.end() || !tokens.IsWord(i + 1) || tokens[i + 1].starts_line ||
      IsOneOf(tokens.Word(i + 1), {"extends", "implements", "struct", "interface"})) {
    return std::nullopt;
  }
  definition.kind = introducer->kind;
  const bool is_variable =
      definition.kind == SymbolKind::kVariable || definition.kind == SymbolKind::kConstant;
  if (is_variable && tokens.IndentOf(first) > 0) return std::nullopt;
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

std::vector<ByteRange> SplitAtTopLevel(const LexicalRules& rules, std::string_view text) {
  Tokens tokens = Tokenize(rules, text);
  PairBrackets(tokens);
  std::vector<ByteRange> parts = {{0, static_cast<uint32_t>(text.size())}};
  bool is_decorated = false;
  for (size_t i = 0; i < tokens.size(); i = tokens.Skip(i)) {
    if (!tokens[i].starts_line || !tokens.IsAny(i, "w@#") || tokens.IndentOf(i) > 0) continue;
    const bool continues =
        is_decorated ||
        (tokens.Is(i - 1, Token::kFragment) && text[tokens[i - 1].end - 1] == '{') ||
        IsOneOf(tokens.Word(i),
                {"else", "elif", "except", "catch", "finally", "where", "extends", "implements"});
    is_decorated = !tokens.IsWord(i);
    if (continues || i == 0) continue;
    parts.push_back({tokens[i].begin, parts.back().end});
    parts[parts.size() - 2].end = tokens[i].begin;
  }
  return parts;
}

void SalvageDefinitions(const LanguageUnit& unit, std::span<const ByteRange> broken,
                        OutlineBuilder& out) {
  const Tokens& tokens = out.tokens();
  std::vector<uint32_t> names;
  for (const Definition& definition : out.definitions()) names.push_back(definition.name.begin);
  std::ranges::sort(names);

  int salvaged = 0;
  for (size_t i = 0; i < tokens.size() && salvaged < kMaxSalvaged; ++i) {
    while (!broken.empty() && broken.front().end <= tokens[i].begin) broken = broken.subspan(1);
    if (broken.empty()) return;
    if (!tokens[i].starts_line || tokens[i].begin < broken.front().begin) continue;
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
