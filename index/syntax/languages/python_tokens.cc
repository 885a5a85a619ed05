#include "index/syntax/languages/python_tokens.h"

namespace tandem::syntax::python {
namespace {

constexpr std::string_view kExpectedBlock = "expected an indented block";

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

size_t SkipAsync(const Tokens& tokens, size_t i) { return tokens.Word(i) == "async" ? i + 1 : i; }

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
  const size_t keyword = SkipAsync(tokens, first);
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

bool StartsCompound(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i), {"def", "class", "if", "elif", "else", "for", "while", "try",
                                  "except", "finally", "with"});
}

// Python measures in two ways, and wants them to agree on which of two lines lies further in.
struct Indent {
  uint32_t columns = 0;
  uint32_t characters = 0;
};

// Nothing if the line starts with a backslash, for which versions of Python have different rules.
std::optional<Indent> MeasureIndent(const Tokens& tokens, size_t line) {
  constexpr uint32_t kTabWidth = 8;
  Indent indent = {.characters = tokens.IndentOf(line)};
  const uint32_t begin = tokens[line].begin - indent.characters;
  const std::string_view above = tokens.text.substr(0, begin);
  if (above.ends_with("\\\n") || above.ends_with("\\\r\n")) {
    const auto comment = std::ranges::lower_bound(tokens.comments, begin, {}, &ByteRange::begin);
    if (comment == tokens.comments.begin() || std::prev(comment)->end <= above.rfind('\\')) {
      return std::nullopt;
    }
  }
  for (const char c : tokens.text.substr(begin, indent.characters)) {
    indent.columns += c == '\t' ? kTabWidth - indent.columns % kTabWidth : 1;
  }
  return indent;
}

// Makes `indent` the innermost of `levels`. Returns what is wrong with it, if anything.
std::string_view MoveTo(Indent indent, bool starts_block, std::vector<Indent>& levels) {
  constexpr std::string_view kMixed = "inconsistent use of tabs and spaces in indentation";
  const Indent previous = levels.back();
  while (indent.columns < levels.back().columns) levels.pop_back();
  const Indent outer = levels.back();
  if (indent.columns > outer.columns) levels.push_back(indent);
  if (indent.columns > previous.columns) {
    if (indent.characters <= previous.characters) return kMixed;
    return starts_block ? "" : "unexpected indent";
  }
  if (indent.columns != outer.columns) return "unindent does not match any outer indentation level";
  if (indent.characters != outer.characters) return kMixed;
  return starts_block ? kExpectedBlock : "";
}

// The first token of the value that the statement assigns, or `end`.
size_t FindValue(const Tokens& tokens, size_t first, size_t end) {
  size_t value = end;
  for (size_t i = first; i < end; i = tokens.Skip(i)) {
    if (tokens.Is(i, Token::kFragment) || tokens.Word(i) == "lambda") break;
    if (tokens.Is(i, '=') && !tokens.IsAny(i - 1, "+-*/%&|^<>@:")) value = i + 1;
  }
  return value;
}

// `self.a = 1`, `self.a: int`, `self.a = self.b = 1` and `self.a, (b, *self.c) = f()`.
void ReadAttributes(const Tokens& tokens, size_t first, size_t end, std::string_view self,
                    std::vector<Attribute>& out) {
  const auto span = [&](size_t from, size_t to) {
    return from < to ? ByteRange{tokens[from].begin, tokens[to - 1].end} : ByteRange();
  };
  const auto is_attribute = [&](size_t i) {
    return tokens.Word(i) == self && tokens.Is(i + 1, '.') && tokens.IsWord(i + 2) && i + 3 < end;
  };
  const size_t value = FindValue(tokens, first, end);
  const auto add = [&](size_t i, ByteRange type) {
    out.push_back({tokens[i + 2].range(), span(first, end), type, span(value, end)});
  };
  if (is_attribute(first) && tokens.Is(first + 3, ':')) {
    return add(first, span(first + 4, value < end ? value - 1 : end));
  }
  for (size_t i = first; value < end && i < value;) {
    const bool starts_target = i == first || tokens.IsAny(i - 1, "=,([*");
    if (starts_target && is_attribute(i) && tokens.IsAny(i + 3, "=,)]")) add(i, {});
    const bool unpacks = starts_target && tokens.IsAny(tokens.Skip(i), "=,)]");
    i = unpacks ? i + 1 : tokens.Skip(i);
  }
}

}  // namespace

void Abridge(Abridgement& out, ParseDepth depth) {
  const Tokens& tokens = out.tokens();
  const bool skims = depth == ParseDepth::kSkimmed;
  const TokenMarks definitions(tokens, DefinesOrImports);
  for (size_t line = 0, end = 0; line < tokens.size(); line = end) {
    end = NextLine(tokens, line);
    const size_t keyword = SkipAsync(tokens, line);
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
  if (!StartsCompound(tokens, SkipAsync(tokens, first))) return std::nullopt;
  size_t end = first;
  for (; end == first || !tokens[end].starts_line; end = tokens.Skip(end)) {
    if (tokens.Is(end, ':') || tokens[end].closes()) return std::nullopt;
  }
  // In brackets, such a line is a clause of an expression.
  if (tokens[end].closes() || tokens.IndentOf(end) <= tokens.IndentOf(first)) return std::nullopt;
  return SyntaxError{tokens[end - 1].range(), R"(missing ":")"};
}

std::vector<SyntaxError> FindIndentationErrors(const Tokens& tokens) {
  std::vector<SyntaxError> errors;
  std::vector<Indent> levels(1);
  // A line is judged against the one before it, so that one must be sound.
  bool follows_mistake = false;
  for (size_t line = 0; line < tokens.size(); line = NextLine(tokens, line)) {
    const std::optional<Indent> indent = MeasureIndent(tokens, line);
    if (!indent) return errors;
    const std::string_view mistake = MoveTo(*indent, tokens.Is(line - 1, ':'), levels);
    if (!mistake.empty() && !follows_mistake) {
      errors.push_back({tokens[line].range(), std::string(mistake)});
    }
    follows_mistake = !mistake.empty() || ExplainLine(tokens, line);
  }
  if (const size_t last = tokens.size() - 1; tokens.Is(last, ':')) {
    errors.push_back({tokens[last].range(), std::string(kExpectedBlock)});
  }
  return errors;
}

std::vector<Attribute> FindAttributes(const Tokens& tokens, const Definition& method) {
  std::vector<Attribute> attributes;
  const size_t parameters = tokens.IndexAt(method.parameters.begin);
  const std::string_view self = tokens.Word(parameters + 1);
  if (method.parameters.empty() || self.empty()) return attributes;
  const size_t body_end = tokens.IndexAt(method.extent.end);
  for (size_t line = tokens.IndexAt(method.signature.end), end = 0; line < body_end; line = end) {
    end = NextLine(tokens, line);
    const size_t keyword = SkipAsync(tokens, line);
    if (IsOneOf(tokens.Word(keyword), {"def", "class"})) {
      while (end < body_end && tokens.IndentOf(end) > tokens.IndentOf(line))
        end = NextLine(tokens, end);
      continue;
    }
    const bool has_heading = StartsCompound(tokens, keyword) ||
                             (tokens.Word(line) == "case" && !tokens.IsAny(line + 1, "=,.:"));
    for (size_t first = has_heading ? FindInLine(tokens, line, end, ':') + 1 : line; first < end;) {
      const size_t semicolon = FindInLine(tokens, first, end, ';');
      ReadAttributes(tokens, first, std::min(semicolon, body_end), self, attributes);
      first = semicolon + 1;
    }
  }
  return attributes;
}

}  // namespace tandem::syntax::python
