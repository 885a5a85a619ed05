#include "editing/symbols/source.h"

#include <algorithm>

#include "index/syntax/brackets.h"
#include "index/syntax/languages/modifiers.h"
#include "index/syntax/tree_tokens.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

using syntax::Token;
using syntax::Tokens;

size_t SkipAngles(const Tokens& tokens, size_t i) {
  if (!tokens.Is(i, '<')) return i;
  int depth = 0;
  do {
    depth += static_cast<int>(tokens.Is(i, '<')) - static_cast<int>(tokens.Is(i, '>'));
    i = tokens.Skip(i);
  } while (depth > 0 && i < tokens.size());
  return i;
}

// `template <class T> requires A<T> && (B<T> || C<T>)`.
size_t SkipTemplateHeader(const Tokens& tokens, size_t i) {
  i = SkipAngles(tokens, i + 1);
  for (bool more = tokens.Word(i) == "requires"; more;) {
    for (++i; tokens.IsAny(i, "&|!");) ++i;
    if (tokens.Word(i) == "requires") i = tokens.Is(i + 1, '(') ? tokens.Skip(i + 1) : i + 1;
    i = SkipAngles(tokens, tokens.Skip(i));
    while (tokens.Is(i, Token::kScope)) i = SkipAngles(tokens, i + 2);
    more = tokens.IsAny(i, "&|") || IsOneOf(tokens.Word(i), {"and", "or"});
  }
  return i;
}

// Such a comment may touch the first definition, but is about the file.
bool IsAboutFile(std::string_view comment, uint32_t line, Language language) {
  const auto holds = [&](std::string_view word) { return comment.find(word) != comment.npos; };
  if (language == Language::kRust && (comment.starts_with("//!") || comment.starts_with("/*!")))
    return true;
  return comment.starts_with("#!") || comment.starts_with("/// <reference") ||
         (line < 2 && (holds("coding:") || holds("coding=") || holds("@ts-nocheck")));
}

bool IsLicence(std::string_view comment) {
  return comment.find("Copyright") != comment.npos || comment.find("SPDX-") != comment.npos;
}

}  // namespace

bool Preamble::Has(Prefix::Kind kind) const {
  return std::ranges::find(prefixes, kind, &Prefix::kind) != prefixes.end();
}

Source::Source(Language language, std::string_view text) : language_(language), lines_(text) {
  const syntax::LanguageUnit& unit = syntax::UnitOf(language);
  tokens_ = syntax::Tokenize(unit, text);
  if (unit.preprocess) {
    syntax::OutlineBuilder unused(tokens_);
    unit.preprocess(tokens_, unused);
  }
  syntax::PairBrackets(tokens_);
}

bool Source::is_script() const { return IsScript(language_); }

std::string_view Source::IndentAt(uint32_t offset) const {
  const std::string_view line = lines_.LineText(lines_.LineOf(offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

bool Source::StartsLine(uint32_t offset) const {
  return lines_.LineStart(lines_.LineOf(offset)) + IndentAt(offset).size() == offset;
}

bool Source::IsBlank(uint32_t line) const {
  return line < lines_.line_count() && Trim(lines_.LineText(line)).empty();
}

uint32_t Source::SkipSpace(uint32_t offset) const {
  while (offset < text().size() && IsSpace(text()[offset])) ++offset;
  return offset;
}

std::optional<ByteRange> Source::CommentAt(uint32_t offset) const {
  const auto comment = std::ranges::lower_bound(tokens_.comments, offset, {}, &ByteRange::begin);
  if (comment == tokens_.comments.end() || comment->begin != offset) return std::nullopt;
  return *comment;
}

uint32_t Source::SkipTrailingComments(uint32_t offset) const {
  while (true) {
    const std::optional<ByteRange> comment = CommentAt(SkipSpace(offset));
    if (!comment || lines_.LineOf(comment->begin) != lines_.LineOf(offset)) return offset;
    offset = comment->end;
  }
}

uint32_t Source::SkipDeeperComments(uint32_t offset, size_t depth) const {
  for (offset = SkipTrailingComments(offset);;) {
    const std::optional<ByteRange> comment = CommentAt(SkipSpace(offset));
    if (!comment || IndentAt(comment->begin).size() <= depth) return offset;
    offset = comment->end;
  }
}

bool Source::IsInString(uint32_t offset) const {
  const size_t i = tokens_.IndexAt(offset) - 1;
  // A line of a heredoc may start with an interpolation.
  const bool is_interpolated = tokens_[i].end == offset && tokens_.Is(i, Token::kFragment);
  if (tokens_[i].end <= offset && !is_interpolated) return false;
  if (!is_script() || !tokens_.Is(i, Token::kFragment)) return true;
  // The other fragments that span lines are JSX text, whose indentation means nothing.
  const std::string_view fragment = tokens_.Spelling(i);
  return fragment.ends_with('`') || fragment.ends_with('$') || fragment.ends_with("${");
}

size_t Source::SkipDecorator(size_t i) const {
  if (language_ == Language::kPython) {
    for (++i; !tokens_[i].starts_line;) i = tokens_.Skip(i);
    return i;
  }
  for (i = tokens_.Skip(i + 1); tokens_.Is(i, '.');) i += 2;
  i = SkipAngles(tokens_, i);
  return tokens_.Is(i, '(') ? tokens_.Skip(i) : i;
}

std::optional<std::pair<Prefix::Kind, size_t>> Source::PrefixAt(size_t i) const {
  using enum Prefix::Kind;
  const std::string_view word = tokens_.Word(i);
  if (syntax::HasModifiers(language_)) {
    const size_t end = syntax::SkipAnnotation(tokens_, i, syntax::AnnotationMarkOf(language_));
    if (end == i) return std::nullopt;
    return std::pair(kDecorator, end);
  }
  if (tokens_.Is(i, '@')) return std::pair(kDecorator, SkipDecorator(i));
  if ((language_ == Language::kRust || language_ == Language::kPhp) && tokens_.Is(i, '#') &&
      tokens_.Is(i + 1, '['))
    return std::pair(kDecorator, tokens_.Skip(i + 1));
  if (is_script() && word == "export" && (tokens_.IsWord(i + 1) || tokens_.Is(i + 1, '@'))) {
    return std::pair(kExport, i + (tokens_.Word(i + 1) == "default" ? 2 : 1));
  }
  if (!IsCFamily(language_)) return std::nullopt;
  if (tokens_.Is(i, '[') && tokens_.Is(i + 1, '[')) return std::pair(kDecorator, tokens_.Skip(i));
  if (IsOneOf(word, {"__attribute__", "__declspec"}))
    return std::pair(kDecorator, tokens_.Skip(i + 1));
  if (word == "template" && tokens_.Is(i + 1, '<'))
    return std::pair(kTemplate, SkipTemplateHeader(tokens_, i));
  if (word == "export" && language_ == Language::kCpp) return std::pair(kLinkage, i + 1);
  if (word == "extern" && tokens_.Is(i + 1, Token::kString) && !tokens_.Is(i + 2, '{'))
    return std::pair(kLinkage, i + 2);
  return std::nullopt;
}

Preamble Source::PreambleFrom(uint32_t offset) const {
  Preamble preamble = {.begin = SkipSpace(offset)};
  std::vector<Prefix>& prefixes = preamble.prefixes;
  for (uint32_t& at = preamble.end = preamble.begin;; at = prefixes.back().range.end) {
    if (const std::optional<ByteRange> comment = CommentAt(at)) {
      const std::string_view words = comment->In(text());
      const bool is_directive = language_ == Language::kGo && words.starts_with("//go:");
      const bool is_doc =
          prefixes.empty() || language_ == Language::kGo ||
          (StartsLine(at) && (words.starts_with("///") || words.starts_with("/**")));
      // Any other comment is a remark on what it follows.
      const Prefix::Kind kind = is_directive ? Prefix::Kind::kDecorator
                                : is_doc     ? Prefix::Kind::kDoc
                                             : prefixes.back().kind;
      prefixes.push_back({kind, {at, SkipSpace(comment->end)}});
      continue;
    }
    const size_t i = tokens_.IndexAt(at);
    const auto prefix = i < tokens_.size() && tokens_[i].begin == at ? PrefixAt(i) : std::nullopt;
    if (!prefix) return preamble;
    const uint32_t end = tokens_[std::min(prefix->second, tokens_.size()) - 1].end;
    prefixes.push_back({prefix->first, {at, SkipSpace(end)}});
  }
}

Preamble Source::PreambleOf(uint32_t offset) const {
  // An extent leaves out `extern "C"` and a module's `export`.
  const size_t first = tokens_.IndexAt(offset);
  for (const size_t i : {first - 1, first - 2}) {
    const auto prefix = tokens_[first].begin == offset ? PrefixAt(i) : std::nullopt;
    if (prefix == std::pair(Prefix::Kind::kLinkage, first)) offset = tokens_[i].begin;
  }
  const ByteRange doc = syntax::OutlineBuilder(tokens_).CommentAbove(offset);
  const bool opens_file = doc.begin == SkipSpace(0) || text().starts_with("#!");
  if (doc.empty() || (opens_file && IsLicence(doc.In(text())))) return PreambleFrom(offset);
  uint32_t begin = doc.begin;
  for (auto comment = CommentAt(begin); comment && comment->begin < doc.end;
       comment = CommentAt(SkipSpace(comment->end))) {
    // One at another depth ends the block above, or is code that was commented out.
    const bool is_level = IndentAt(comment->begin) == IndentAt(offset);
    if (!is_level || IsAboutFile(comment->In(text()), lines_.LineOf(comment->begin), language_))
      begin = SkipSpace(comment->end);
  }
  return PreambleFrom(begin);
}

}  // namespace tandem::editing
