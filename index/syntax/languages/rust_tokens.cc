#include "index/syntax/languages/rust_tokens.h"

namespace tandem::syntax::rust {
namespace {

bool StartsItem(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  return !word.empty() && !tokens.Is(i - 1, '.') &&
         IsOneOf(word, {"fn", "struct", "enum", "union", "impl", "trait", "mod", "use", "type",
                        "extern", "macro_rules"});
}

// The `ref` of `lazy_static!`, and nightly's `auto trait`, `impl const`, `~const` and `box`.
bool IsBeyondGrammar(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (word.empty()) return tokens.Is(i, '~');
  if (word == "const") {
    return tokens.Is(i - 1, '~') || tokens.Word(i - 1) == "impl" ||
           (tokens.Is(i - 1, '>') && !tokens[i].starts_line);
  }
  return word == "box" || (word == "auto" && tokens.Word(i + 1) == "trait") ||
         (word == "ref" && tokens.Word(i - 1) == "static");
}

// Lays bare the items inside the few macros that are known to pass them on as written.
bool UnwrapMacro(size_t name, size_t group, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  const std::string_view macro = tokens.Word(name);
  const bool is_known =
      macro.starts_with("cfg_") || IsOneOf(macro, {"lazy_static", "thread_local", "pin_project"});
  size_t first = name;
  while (tokens.Is(first - 1, Token::kScope) && tokens.IsWord(first - 2)) first -= 2;
  if (!is_known || !tokens[first].starts_line || group != name + 2) return false;
  const size_t close = tokens[group].partner;
  if (macro == "cfg_if") {
    for (size_t i = group + 1; i < close; i = tokens.Skip(i)) {
      if (!tokens.Is(i, '{')) continue;
      out.Drop(first, i + 1);
      first = tokens[i].partner;
    }
  } else {
    out.Drop(first, group + 1);
    if (!tokens.IsAny(close - 1,
                      macro.starts_with("cfg_") || macro == "pin_project" ? ";}{" : ";{"))
      out.Insert(close, ";");
    first = close;
  }
  out.Drop(first, close + 1);
  return true;
}

// Goes over the heading of the function whose name is at `i`, and returns where that ends.
size_t AbridgeHeading(size_t i, bool skims, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  bool has_parameters = false;
  for (; i < tokens.size() && !tokens.Is(i, ';'); i = tokens.Skip(i)) {
    if (tokens.Is(i, '{') && !tokens.IsAny(tokens.Skip(i), ">,")) break;
    if (tokens[i].closes() || tokens.Is(i, '#') ||
        (tokens[i].starts_line && (tokens.Word(i) == "pub" || StartsItem(tokens, i)))) {
      out.Insert(i, has_parameters ? ";" : "();");  // It is still being typed.
      break;
    }
    has_parameters |= tokens.Is(i, '(');
    if (skims && tokens.Is(i, '(')) out.Hollow(i);
  }
  return i;
}

bool IsWordMisjudged(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  const std::string_view next = tokens.Word(i + 1);
  if (tokens.Is(i + 1, '!')) return IsOneOf(word, {"try", "str", "char", "bool"});
  if (word == "raw") return tokens.Is(i - 1, '&') && next != "const" && next != "mut";
  if (word == "safe") return next == "fn" || next == "static";
  if (word == "macro") return !next.empty();
  if (word == "dyn") return tokens.Is(i + 1, '\'');
  if (word == "fn")
    return tokens.Is(i + 1, '(') && tokens.Is(i + 2, '&') && tokens.Word(i + 3) == "_";
  if (word != "trait" && word != "type") return false;
  if (word == "type" && tokens.Word(i - 1) == "pub" && tokens.Is(i + 2, ';')) return true;
  // The alias of a trait, or an associated type with both bounds and a default.
  constexpr size_t kMaxHeading = 100;
  size_t end = i;
  while (end - i < kMaxHeading && !tokens.IsAny(end, "=;{")) end = tokens.Skip(end);
  return word == "trait" ? tokens.Is(i + 2, '=')
                         : tokens.Is(i + 2, ':') && tokens.Is(end, '=') && !tokens.IsWord(end - 1);
}

}  // namespace

void Abridge(Abridgement& out, ParseDepth depth) {
  const Tokens& tokens = out.tokens();
  const bool skims = depth == ParseDepth::kSkimmed;
  const TokenMarks items(tokens, StartsItem);
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (IsBeyondGrammar(tokens, i)) out.Drop(i, i + 1);
  }
  size_t body_end = 0;
  // Returns the last token that needs no further look.
  const auto skim_group = [&](size_t opener) -> size_t {
    if (!skims || items.AnyIn(opener, tokens[opener].partner)) return opener;
    out.Hollow(opener);
    return tokens[opener].partner;
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens.Word(i);
    if (word == "fn" && tokens.IsWord(i + 1)) {
      i = AbridgeHeading(i + 1, skims, out);
      if (tokens.Is(i, '{')) body_end = std::max<size_t>(body_end, tokens[i].partner);
      i = tokens.Is(i, '{') ? skim_group(i) : i - 1;
    } else if (word == "macro" && tokens.IsWord(i + 1) && tokens[i + 2].opens()) {
      const size_t end = tokens.Skip(tokens.Is(i + 2, '(') ? tokens.Skip(i + 2) : i + 2);
      size_t first = tokens.Is(i - 1, ')') ? tokens[i - 1].partner : i;
      first = tokens.Word(first - 1) == "pub" ? first - 1 : i;
      out.Replace(first, i + 1, "macro_rules!");
      out.Replace(i + 2, end, "{}");
      i = end - 1;
    } else if (!word.empty() && tokens.Is(i + 1, '!') && tokens[i].end == tokens[i + 1].begin) {
      const size_t group = word == "macro_rules" ? i + 3 : i + 2;
      if (!tokens[group].opens() || (i >= body_end && UnwrapMacro(i, group, out))) continue;
      if (skims) out.Hollow(group);
      i = tokens[group].partner;
    } else if (tokens.Is(i, '[') && tokens.Is(i - 1, '#')) {
      if (skims) out.Drop(tokens.IsWord(i + 1) ? i + 2 : tokens[i].partner, tokens[i].partner);
      i = tokens[i].partner;
    } else if (tokens.Is(i, '[') && i >= body_end &&
               tokens.Is(tokens.Is(i - 1, '&') ? i - 2 : i - 1, '=')) {
      if (!skims || items.AnyIn(i, tokens[i].partner)) continue;
      out.Replace(i + 1, tokens[i].partner, "x");
      i = tokens[i].partner;
    }
  }
}

bool IsMisjudged(const Tokens& tokens, size_t i) {
  if (IsBeyondGrammar(tokens, i)) return true;
  switch (tokens[i].kind) {
    case Token::kWord:
      return IsWordMisjudged(tokens, i) || (tokens.Word(i) == "$" && !tokens.Is(i + 1, '('));
    case '#':  // An attribute on an expression or on a closure's parameter.
      return tokens.Is(i + 1, '[') && tokens.IsAny(i - 1, "=|");
    case '}':  // A struct pattern with attributes or type arguments, or assigned to with a rest.
      if (tokens.Is(i + 1, '=') && tokens.Is(i - 1, '.') &&
          tokens.IsAny(tokens[i].partner - 2, ";{}"))
        return true;
      return tokens.IsAny(i + 1, "=F") &&
             (tokens.Holds(tokens[i].partner, "#") || tokens.Is(tokens[i].partner - 1, '>'));
    case '(':  // A bound on the unit type.
      return tokens.Is(i + 1, ')') && tokens.Is(i + 2, ':') &&
             (tokens.Word(i - 1) == "where" || tokens.Is(i - 1, ','));
    case ':':  // An empty list of bounds.
      return tokens.Is(i - 1, ']') && tokens.Is(i + 1, ',');
    case '-':  // A script's front matter.
      return i == 0;
    default:
      return false;
  }
}

}  // namespace tandem::syntax::rust
