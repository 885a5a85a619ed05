// Nothing but a parser can tell what a brace opens in these languages, so this errs on the side of
// keeping: a group goes only if no token in it could be part of a definition or an import.
#include <absl/container/flat_hash_set.h>

#include <utility>

#include "index/syntax/languages/script.h"

namespace tandem::syntax::script {
namespace {

// How far to look for the body after a heading.
constexpr int kMaxHeading = 200;

bool StartsFunctionValue(const Tokens& tokens, size_t i) {
  for (int parentheses = 0; parentheses < kMaxHeading; ++parentheses, ++i) {
    if (IsOneOf(tokens.Word(i), {"function", "async"}) || tokens.Is(i, '<')) return true;
    if (tokens.IsWord(i)) return tokens.Is(i + 1, Token::kFatArrow);
    if (!tokens.Is(i, '(')) return false;
    if (tokens.IsAny(tokens.Skip(i), "F:")) return true;
  }
  return true;
}

bool MayDefineOrImport(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  switch (tokens[i].kind) {
    case '=':
    case ':':
      return StartsFunctionValue(tokens, i + 1);
    case '(':  // A method.
      return tokens.IsAny(tokens.Skip(i), "{:") && tokens.IsAny(i - 1, "wsn]>") &&
             (tokens.IsAny(i - 2, ",{") ||
              !IsOneOf(tokens.Word(i - 1), {"if", "for", "while", "switch", "catch", "function"}));
    case Token::kWord:
      if (word == "function") return tokens.IsWord(tokens.Is(i + 1, '*') ? i + 2 : i + 1);
      if (IsOneOf(word, {"interface", "enum", "namespace", "type"})) return tokens.IsWord(i + 1);
      return IsOneOf(word, {"class", "require", "import", "exports", "prototype"}) ||
             IsFunctionWrapper(word);
    default:
      return false;
  }
}

// Whether what is inside the parentheses matters even when it defines nothing itself.
bool KeepsContents(const Tokens& tokens, size_t opener, const std::vector<bool>& in_type) {
  if (tokens.Is(tokens.Skip(opener), Token::kFatArrow)) return false;
  if (tokens.IsAny(opener - 1, "=:(")) return true;
  size_t callee = opener - 1;
  if (tokens.Is(callee, '>')) {
    if (tokens.IsAny(tokens.Skip(opener), ":{")) return false;
    // Type arguments that were not understood hide what is called.
    if (!in_type[callee]) return true;
    while (callee > 0 && in_type[callee]) --callee;
  }
  const std::string_view before = tokens.Word(callee);
  return IsOneOf(before, {"for", "await", "constructor", "require", "import", "default"}) ||
         IsFunctionWrapper(before);
}

// Whether the parentheses surely hold parameters or arguments.
bool MayBeEmpty(const Tokens& tokens, size_t opener, const std::vector<bool>& in_type) {
  const size_t next = tokens.Skip(opener);
  return (tokens.Is(next, ':') && in_type[next]) ||
         (tokens.Is(next, Token::kFatArrow) && tokens.IsAny(opener - 1, "=(,F")) ||
         (tokens.IsWord(opener - 1) && tokens.Is(opener - 2, '.') &&
          tokens.IsAny(opener - 3, "w)]"));
}

bool IsTable(const Tokens& tokens, size_t opener) {
  return tokens.Is(opener - 1, '=') && tokens.IsWord(opener - 2) &&
         IsOneOf(tokens.Word(opener - 3), {"const", "let", "var"});
}

// Whether a statement surely starts at `i`, in a block, and is no part of the one before it.
bool StartsStatement(const Tokens& tokens, size_t i) {
  if (!tokens[i].starts_line ||
      !IsOneOf(tokens.Word(i), {"const", "var", "if", "for", "switch", "try", "return", "throw"})) {
    return false;
  }
  if (tokens.Is(i - 1, ')')) {
    return !IsOneOf(tokens.Word(tokens[i - 1].partner - 1),
                    {"if", "for", "await", "while", "with"});
  }
  return tokens.IsAny(i - 1, "wsnf]{};") &&
         !IsOneOf(tokens.Word(i - 1), {"else", "do", "as", "export", "declare"});
}

// Of a block that has to stay, drops the statements that need not.
void DropPlainStatements(size_t block, const TokenMarks& marks, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  const size_t close = tokens[block].partner;
  if (tokens[close].mended) return;
  size_t start = 0;
  size_t run = 0;
  for (size_t i = block + 1; i <= close; i = tokens.Skip(i)) {
    if (i < close && !StartsStatement(tokens, i)) continue;
    const bool is_plain = start != 0 && !marks.AnyIn(start, i);
    if (is_plain && run == 0) run = start;
    if (run != 0 && (!is_plain || i == close))
      out.Drop(std::exchange(run, 0), is_plain ? i : start);
    start = i;
  }
}

}  // namespace

bool IsFunctionWrapper(std::string_view name) {
  return IsOneOf(
      name, {"memo", "forwardRef", "useCallback", "observer", "debounce", "throttle", "memoize"});
}

bool EndsType(const Tokens& tokens, size_t i) {
  return tokens.IsAny(i, "wsnf>)]}") &&
         !IsOneOf(tokens.Word(i), {"extends", "is", "keyof", "readonly", "implements"});
}

size_t FindBody(const Tokens& tokens, size_t i, bool spans_lines) {
  for (int angles = 0, steps = 0; steps < kMaxHeading; i = tokens.Skip(i), ++steps) {
    const bool may_end = angles == 0 && EndsType(tokens, i - 1);
    if (may_end && tokens.Is(i, '{')) return i;
    if (tokens[i].closes() || tokens.Is(i, ';') ||
        (may_end && !spans_lines && (tokens[i].starts_line || tokens.IsAny(i, ",=F")))) {
      break;
    }
    angles += (tokens.Is(i, '<') ? 1 : 0) - (tokens.Is(i, '>') ? 1 : 0);
  }
  return 0;
}

void Skim(Abridgement& out, bool is_typed) {
  const Tokens& tokens = out.tokens();
  const std::vector<bool> in_type = is_typed ? SkimTypes(out) : std::vector<bool>(tokens.size());
  const TokenMarks marks(tokens, [&](const Tokens& /*tokens*/, size_t i) {
    return !in_type[i] && MayDefineOrImport(tokens, i);
  });
  absl::flat_hash_set<size_t> class_bodies;
  absl::flat_hash_set<size_t> function_bodies;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.Word(i) == "class") class_bodies.insert(FindBody(tokens, i + 1, true));
    if (!tokens[i].opens() || in_type[i]) continue;
    const size_t close = tokens[i].partner;
    if (tokens.Is(i, '(') && tokens.Is(close + 1, ':')) {
      function_bodies.insert(FindBody(tokens, close + 2, false));
    }
    const bool is_code = tokens.Is(i, '{') && !class_bodies.contains(i) &&
                         (tokens.IsAny(i - 1, ")F") || function_bodies.contains(i) ||
                          IsOneOf(tokens.Word(i - 1), {"else", "try", "finally", "do"}));
    if (marks.AnyIn(i + 1, close)) {
      if (is_code) DropPlainStatements(i, marks, out);
      continue;
    }
    if (tokens.Is(i, '(')) {
      if (KeepsContents(tokens, i, in_type)) continue;
      // `_` passes for a parameter, a value or a type, but the parser then has to try each.
      out.Replace(i + 1, close, MayBeEmpty(tokens, i, in_type) ? "" : "_");
    } else {
      if (!is_code && !IsTable(tokens, i)) continue;
      out.Hollow(i);
    }
    i = close;
  }
}

}  // namespace tandem::syntax::script
