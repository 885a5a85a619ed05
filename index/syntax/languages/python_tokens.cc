#include "index/syntax/languages/python_tokens.h"

namespace tandem::syntax::python {
namespace {

bool DefinesOrImports(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i), {"def", "class", "import"});
}

// The first token of the next logical line.
size_t NextLine(const Tokens& tokens, size_t i) {
  do {
    i = tokens.Skip(i);
  } while (!tokens[i].starts_line);
  return i;
}

size_t FindInLine(const Tokens& tokens, size_t first, size_t end, char kind) {
  while (first < end && !tokens.Is(first, kind)) first = tokens.Skip(first);
  return first;
}

void HollowGroups(size_t first, size_t end, Abridgement& out) {
  for (size_t i = first; i < end; i = out.tokens().Skip(i)) {
    if (out.tokens().IsAny(i, "({")) out.Hollow(i);
    if (out.tokens().Is(i, '[')) out.Replace(i + 1, out.tokens()[i].partner, "0");
  }
}

// Shortens the body that starts at `first` to its docstring and a stand-in for the rest.
void SkimBody(size_t first, size_t end, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  if (first < end && tokens.IsAny(first, "sf")) first = NextLine(tokens, first);
  out.Replace(first, end, "0");
}

// An annotation that goes on after a subscript: `Model[int].Field`.
bool IsComputedType(const Tokens& tokens, size_t i) {
  return tokens.IsWord(i) && tokens.Is(i + 1, '[') && tokens.IsAny(tokens.Skip(i + 1), ".[(") &&
         !tokens[tokens.Skip(i + 1)].starts_line;
}

// Inside brackets, the grammar ends the block at a line that lies further out than its statement.
bool HasOutdentedLine(const Tokens& tokens, size_t first, size_t end) {
  for (size_t i = first + 1; i < end; ++i) {
    if (tokens[i].starts_line && !tokens[i].closes() && !tokens.IsAny(i - 1, ",([{") &&
        tokens.IndentOf(i) < tokens.IndentOf(first)) {
      return true;
    }
  }
  return false;
}

bool IsLineMisjudged(const Tokens& tokens, size_t first, size_t end) {
  const size_t keyword = tokens.Word(first) == "async" ? first + 1 : first;
  const bool is_function = tokens.Word(keyword) == "def";
  const bool has_type_defaults = IsOneOf(tokens.Word(keyword), {"def", "class", "type"}) &&
                                 tokens.Is(keyword + 2, '[') && tokens.Holds(keyword + 2, "=");
  const bool is_lazy =
      tokens.Word(first) == "lazy" && IsOneOf(tokens.Word(first + 1), {"import", "from"});
  if (has_type_defaults || is_lazy || HasOutdentedLine(tokens, first, end)) return true;
  if (tokens.Is(first, '@') && tokens[end].after_omission) {
    const auto comment =
        std::ranges::lower_bound(tokens.comments, tokens[end].begin, {}, &ByteRange::begin);
    if (comment != tokens.comments.begin() && std::prev(comment)->begin > tokens[end - 1].end &&
        tokens.IndentAt(std::prev(comment)->begin) < tokens.IndentOf(first)) {
      return true;
    }
  }
  for (size_t i = first; i < end; i = is_function ? i + 1 : tokens.Skip(i)) {
    const bool unpacks_literal =
        tokens.Is(i + 1, '*') && tokens.IsAny(i + 2, "([{s") && !is_function &&
        (tokens.IsAny(i, "=,") || IsOneOf(tokens.Word(i), {"return", "yield", "in"}));
    if (unpacks_literal ||
        (tokens.IsAny(i, ":A") && (is_function || i == first + 1) && IsComputedType(tokens, i + 1)))
      return true;
  }
  return false;
}

}  // namespace

void Abridge(Abridgement& out, ParseDepth depth) {
  const Tokens& tokens = out.tokens();
  const bool skims = depth == ParseDepth::kSkimmed;
  const TokenMarks definitions(tokens, DefinesOrImports);
  for (size_t line = 0, end = 0; line < tokens.size(); line = end) {
    end = NextLine(tokens, line);
    const size_t keyword = tokens.Word(line) == "async" ? line + 1 : line;
    const bool is_function = tokens.Word(keyword) == "def";
    if (is_function || tokens.Word(keyword) == "class") {
      // A heading that is still being typed would take the next definition for its own.
      if (!tokens.IsWord(keyword + 1) || keyword + 1 == end) {
        out.Replace(line, end, "if 0:");
      } else if (FindInLine(tokens, line, end, ':') == end) {
        out.Insert(end, is_function && keyword + 2 == end ? "():" : ":");
      }
      if (skims) HollowGroups(line, FindInLine(tokens, line, end, ':'), out);
    } else if (tokens.IsAny(end - 1, "=.@") && !tokens.Is(end - 2, '.')) {
      out.Insert(end, "x");
    } else if (skims) {
      // Brackets before the last `=` may hold names that are assigned.
      size_t value = tokens.Is(line, '@') ? line : end;
      for (size_t i = line; i < end; i = tokens.Skip(i)) {
        if (tokens.Is(i, '=')) value = i;
      }
      if (!definitions.AnyIn(line, end)) HollowGroups(value, end, out);
    }
    if (!skims || !is_function) continue;
    size_t body_end = end;
    const uint32_t indent = tokens.IndentOf(line);
    while (body_end < tokens.size() && tokens.IndentOf(body_end) > indent &&
           !definitions.AnyIn(end, body_end)) {
      body_end = NextLine(tokens, body_end);
    }
    if (definitions.AnyIn(end, body_end)) continue;
    SkimBody(end, body_end, out);
    end = body_end;
  }
}

bool IsMisjudged(const Tokens& tokens, size_t i) {
  // The text is judged line by line, from its first token.
  for (size_t line = 0; i == 0 && line < tokens.size(); line = NextLine(tokens, line)) {
    if (IsLineMisjudged(tokens, line, NextLine(tokens, line))) return true;
  }
  return tokens.Is(i, Token::kFragment) && tokens.Spelling(i).starts_with(":=");
}

std::optional<SyntaxError> ExplainLine(const Tokens& tokens, size_t first) {
  if (!IsOneOf(tokens.Word(first), {"def", "class", "if", "elif", "else", "for", "while", "try",
                                    "except", "finally", "with"})) {
    return std::nullopt;
  }
  size_t end = first;
  for (; end == first || !tokens[end].starts_line; end = tokens.Skip(end)) {
    if (tokens.Is(end, ':') || tokens[end].closes()) return std::nullopt;
  }
  // In brackets, such a line is a clause of an expression.
  if (tokens[end].closes() || tokens.IndentOf(end) <= tokens.IndentOf(first)) return std::nullopt;
  return SyntaxError{tokens[end - 1].range(), R"(missing ":")"};
}

}  // namespace tandem::syntax::python
