#include "index/syntax/languages/modifiers.h"

#include <algorithm>

namespace tandem::syntax {
namespace {

bool Touches(const Tokens& tokens, size_t i) { return tokens[i - 1].end == tokens[i].begin; }

// The preprocessor line right before token `i`, if there is one.
const ByteRange* DirectiveBefore(const Tokens& tokens, size_t i) {
  const auto next =
      std::ranges::upper_bound(tokens.directives, tokens[i].begin, {}, &ByteRange::end);
  if (next == tokens.directives.begin() || std::prev(next)->begin < tokens[i - 1].end) {
    return nullptr;
  }
  return &*std::prev(next);
}

}  // namespace

size_t SkipAnnotation(const Tokens& tokens, size_t i, char mark) {
  if (!tokens.Is(i, mark)) return i;
  if (mark == '[') {
    return tokens.Is(i + 2, ':') && IsOneOf(tokens.Word(i + 1), {"assembly", "module"})
               ? i
               : tokens.Skip(i);
  }
  const bool has_target = tokens.Is(i + 2, ':') && Touches(tokens, i + 2);
  if (tokens.Word(i + 1) == (has_target ? "file" : "interface")) return i;
  size_t end = i + (has_target ? 3 : 1);
  if (!tokens.IsAny(end, "w[")) return i;
  for (end = tokens.Skip(end); tokens.Is(end, '.') && tokens.IsWord(end + 1);) end += 2;
  if (tokens.Is(end, '<') && Touches(tokens, end)) {
    while (tokens.IsAny(end, "<w.,?")) ++end;
    while (tokens.Is(end, '>')) ++end;
  }
  return tokens.Is(end, '(') ? tokens.Skip(end) : end;
}

Modifiers::Modifiers(const ModifierRules& rules, const Tokens& tokens, size_t first)
    : rules_(rules), tokens_(tokens), first_(first), first_word_(first), end_(first) {
  while (true) {
    const size_t after_annotation = SkipAnnotation(end_);
    if (first_word_ == end_) first_word_ = after_annotation;
    const size_t next = after_annotation > end_ ? after_annotation : SkipWord(end_);
    if (next == end_) return;
    end_ = next;
  }
}

size_t Modifiers::SkipWord(size_t i) const {
  const auto is_listed = [&](size_t at) {
    return tokens_.IsWord(at) && std::ranges::count(rules_.words, tokens_.Word(at)) > 0;
  };
  if (tokens_.Word(i) == "non" && tokens_.Is(i + 1, '-')) return i + 3;
  if (!is_listed(i)) return i;
  if (tokens_.Word(i) == "class" && !is_listed(i + 1) &&
      !IsOneOf(tokens_.Word(i + 1), {"func", "var", "let", "subscript"})) {
    return i;
  }
  if (tokens_.Is(i + 1, '(') &&
      IsOneOf(tokens_.Word(i + 2), {"set", "safe", "unsafe", "nonsending"})) {
    return tokens_.Skip(i + 1);
  }
  // Alone on its line, one of these is the name that ends an expression.
  const bool is_name = tokens_[i + 1].starts_line && tokens_.IsAny(i - 1, "=.:+-*/&|AE");
  return is_name ? i : i + 1;
}

bool Modifiers::Has(std::string_view word) const {
  for (size_t i = first_word_; i < end_; i = std::max(SkipAnnotation(i), SkipWord(i))) {
    if (tokens_.Word(i) == word && SkipWord(i) == i + 1) return true;
  }
  return false;
}

Definition Modifiers::Declare(SymbolKind kind, ByteRange name, Node node, Node body,
                              Visibility usual, const OutlineBuilder& out) const {
  Definition definition = {.kind = kind,
                           .visibility = usual,
                           .name = BareName(name, tokens_.text),
                           .extent = node.range()};
  if (Has("protected")) {
    definition.visibility = Visibility::kProtected;
  } else if (Has("private") || Has("fileprivate") || Has("file")) {
    definition.visibility = Visibility::kPrivate;
  } else if (Has("public") || Has("internal") || Has("open") || Has("package")) {
    definition.visibility = Visibility::kPublic;
  }
  definition.exported = definition.visibility == Visibility::kPublic;

  ByteRange& extent = definition.extent;
  const uint32_t start = std::clamp(tokens_[first_word_].begin, extent.begin,
                                    std::clamp(name.begin, extent.begin, extent.end));
  definition.signature = OutlineBuilder::UpTo({start, extent.end}, body);
  definition.doc = out.CommentAbove(extent.begin);
  if (definition.doc.empty()) definition.doc = out.CommentAbove(start);
  // What replaces an extent must not take half of an `#if` with it.
  for (size_t i = first_; i < first_word_; i = SkipAnnotation(i)) {
    const size_t next = SkipAnnotation(i);
    if (!DirectiveBefore(tokens_, next)) continue;
    extent.begin = std::min(tokens_[next].begin, start);
    if (const ByteRange* opening = DirectiveBefore(tokens_, first_);
        opening && definition.doc.empty()) {
      definition.doc = out.CommentAbove(opening->begin);
    }
  }
  return definition;
}

ByteRange BareName(ByteRange name, std::string_view text) {
  if (name.In(text).starts_with('`')) return Unquoted(name);
  return name.In(text).starts_with('@') ? ByteRange{name.begin + 1, name.end} : name;
}

void NameByPath(ByteRange path, const Tokens& tokens, Definition& definition) {
  size_t last = tokens.IndexAt(path.begin);
  if (path.empty() || !tokens.IsWord(last)) return;
  while (tokens.Is(last + 1, '.') && tokens.IsWord(last + 2) && tokens[last + 2].end <= path.end) {
    last += 2;
    definition.owner = {path.begin, tokens[last - 2].end};
  }
  definition.name = BareName(tokens[last].range(), tokens.text);
}

Import ImportOfPath(ByteRange extent, const Tokens& tokens, size_t first) {
  size_t last = first;
  while (tokens.Is(last + 1, '.') && tokens.IsAny(last + 2, "w*") &&
         tokens[last + 2].end <= extent.end) {
    last += 2;
  }
  if (!tokens.IsWord(first)) return {};
  if (last == first) return {.extent = extent, .source = tokens[first].range()};
  return {.extent = extent,
          .source = {tokens[first].begin, tokens[last - 2].end},
          .name = BareName(tokens[last].range(), tokens.text)};
}

}  // namespace tandem::syntax
