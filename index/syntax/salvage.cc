#include "index/syntax/salvage.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "index/syntax/brackets.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

// A text with more lost definitions than this is not source that someone is typing.
constexpr int kMaxSalvaged = 200;
constexpr std::string_view kAfterString = " \t\r\n)]},;.|&";

bool IsModifier(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i),
                 {"export", "pub", "default", "declare", "abstract", "async", "unsafe", "public",
                  "protected", "private", "static", "final", "readonly", "local"}) ||
         (tokens.Word(i) == "const" && IsOneOf(tokens.Word(i + 1), {"enum", "fn", "unsafe"}));
}

// The kind of what the heading at token `i` defines, and the index of the name's first word.
std::optional<std::pair<SymbolKind, size_t>> ReadIntroducer(const LanguageUnit& unit,
                                                            const Tokens& tokens, size_t i) {
  if (!tokens.IsWord(i)) return std::nullopt;
  const bool is_bare = tokens.Is(i + 1, '(') && tokens.Is(i + 2, ')');
  const auto introducer =
      std::ranges::find(unit.introducers, is_bare ? "()" : tokens.Word(i), &Introducer::keyword);
  if (introducer == unit.introducers.end()) return std::nullopt;
  if (is_bare) return std::pair(introducer->kind, i);
  if (!tokens.IsWord(i + 1) || tokens[i + 1].starts_line ||
      IsOneOf(tokens.Word(i + 1), {"extends", "implements", "struct", "interface"})) {
    return std::nullopt;
  }
  return std::pair(introducer->kind, i + 1);
}

// Past the owners in `self.a`, `M.a:b` and `A::B`.
size_t LastOfPath(const Tokens& tokens, size_t i) {
  while (tokens.IsAny(i + 1, ".:S") && tokens.IsWord(i + 2) &&
         tokens[i + 1].end == tokens[i + 2].begin)
    i += 2;
  return i;
}

std::optional<Definition> ReadHeading(const LanguageUnit& unit, const Tokens& tokens,
                                      size_t first) {
  Definition definition;
  size_t i = first;
  while (IsModifier(tokens, i) && !tokens[i + 1].starts_line) {
    definition.exported |= IsOneOf(tokens.Word(i), {"export", "pub"});
    i = tokens.Is(i + 1, '(') ? tokens.Skip(i + 1) : i + 1;
  }
  const auto introduced = ReadIntroducer(unit, tokens, i);
  if (!introduced) return std::nullopt;
  const auto [kind, path] = *introduced;
  const size_t name = unit.is_lexed_by_grammar ? LastOfPath(tokens, path) : path;
  if (name > path && tokens.Word(path) != "self")
    definition.owner = {tokens[path].begin, tokens[name - 2].end};
  definition.kind = kind;
  const bool is_variable =
      definition.kind == SymbolKind::kVariable || definition.kind == SymbolKind::kConstant;
  if (is_variable && tokens.IndentOf(first) > 0) return std::nullopt;
  definition.name = tokens[name].range();
  if (unit.is_public_name) {
    definition.exported = unit.is_public_name(tokens.Word(name));
    if (!definition.exported) definition.visibility = Visibility::kPrivate;
  }
  if (definition.kind == SymbolKind::kFunction && tokens.Is(name + 1, '(')) {
    definition.parameters = {tokens[name + 1].begin, tokens[tokens[name + 1].partner].end};
  }
  size_t end = name + 1;
  while (!tokens[end].starts_line && !tokens.IsAny(end, "{;)]}")) end = tokens.Skip(end);
  definition.signature = {tokens[first].begin, tokens[end - 1].end};
  while (end < tokens.size() && !tokens[end].closes() &&
         (!tokens[end].starts_line || tokens.IndentOf(end) > tokens.IndentOf(first))) {
    end = tokens.Skip(end);
  }
  if (tokens.Word(end) == "end" && tokens.IndentOf(end) == tokens.IndentOf(first) &&
      unit.is_lexed_by_grammar)
    ++end;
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

// Recovery may have cut a definition's modifiers off.
size_t FirstTokenOf(const Definition& definition, const Tokens& tokens) {
  size_t first = tokens.IndexAt(definition.extent.begin);
  while (!tokens[first].starts_line && IsModifier(tokens, first - 1)) --first;
  return first;
}

// The indentation of a definition that starts its line.
std::optional<uint32_t> IndentOf(const Definition& definition, const Tokens& tokens) {
  const size_t first = FirstTokenOf(definition, tokens);
  return tokens[first].starts_line ? std::optional(tokens.IndentOf(first)) : std::nullopt;
}

// Ends each definition before the first member that is no deeper than itself.
void ClipByIndentation(std::span<Definition> definitions, const Tokens& tokens) {
  for (const Definition& member : definitions) {
    const std::optional<uint32_t> indent = IndentOf(member, tokens);
    const uint32_t end = tokens[FirstTokenOf(member, tokens) - 1].end;
    for (int32_t i = member.parent; indent && i != Definition::kNoParent;
         i = definitions[i].parent) {
      Definition& outer = definitions[i];
      if (outer.kind == SymbolKind::kNamespace || IndentOf(outer, tokens) < indent ||
          end < outer.name.end)
        continue;
      for (ByteRange* range : {&outer.extent, &outer.signature, &outer.parameters, &outer.type}) {
        *range = {std::min(range->begin, end), std::min(range->end, end)};
      }
    }
  }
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

std::optional<ByteRange> FindOpenString(const Tokens& tokens) {
  const std::string_view text = tokens.text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const uint32_t open = tokens[i].begin;
    const char quote = tokens[i].range().empty() ? ' ' : text[open];
    // Ruby has variables named `$"` and `$'`.
    if ((quote != '"' && quote != '\'') || (open > 0 && text[open - 1] == '$')) continue;
    const bool follows_interpolation = tokens.Is(i, Token::kFragment) &&
                                       tokens.IsAny(i - 1, "wn)]}@*?#`") &&
                                       tokens[i - 1].end == open;
    if (follows_interpolation) continue;
    size_t close = open + 1;
    while (close < text.size() && text[close] != quote) close += text[close] == '\\' ? 2 : 1;
    const size_t line_size = text.substr(open, close - open).find_first_of("\r\n");
    // A string that was left open ends where the next one starts, so no punctuation follows it.
    const bool ends_well = close < text.size() && (close + 1 == text.size() ||
                                                   kAfterString.find(text[close + 1]) != text.npos);
    if (line_size != text.npos && !ends_well && text[open + line_size - 1] != '\\')
      return ByteRange{open, static_cast<uint32_t>(open + line_size)};
    i = tokens.IndexAt(close + 1) - 1;
  }
  return std::nullopt;
}

void SalvageAndRenest(const LanguageUnit& unit, OutlineBuilder& out) {
  const size_t parsed = out.definitions().size();
  const ByteRange whole = {0, static_cast<uint32_t>(out.tokens().text.size())};
  SalvageDefinitions(unit, {&whole, 1}, out);
  const std::span<Definition> definitions = out.mutable_definitions();
  ClipByIndentation(definitions, out.tokens());
  for (Definition& definition : definitions) {
    const uint32_t begin = definition.extent.begin;
    int32_t parent = definition.parent;
    while (parent != Definition::kNoParent && definitions[parent].extent.end <= begin) {
      parent = definitions[parent].parent;
    }
    for (size_t i = parsed; i < definitions.size(); ++i) {
      const ByteRange salvaged = definitions[i].extent;
      const bool is_closer =
          parent == Definition::kNoParent || definitions[parent].extent.begin < salvaged.begin;
      if (is_closer && salvaged.begin < begin && begin < salvaged.end)
        parent = static_cast<int32_t>(i);
    }
    if (std::exchange(definition.parent, parent) == parent) continue;
    if (parent == Definition::kNoParent) {
      if (definition.kind == SymbolKind::kMethod && definition.owner.empty())
        definition.kind = SymbolKind::kFunction;
    } else if (PlaceInside(definitions[parent].kind, Scope::Place::kModule) ==
               Scope::Place::kType) {
      definition.exported = false;
      if (definition.kind == SymbolKind::kFunction) definition.kind = SymbolKind::kMethod;
    }
  }
}

}  // namespace tandem::syntax
