// Where the grammars fall short: valid code that they reject, and half-typed code from which they
// recover badly.
#include <absl/container/flat_hash_map.h>

#include "index/syntax/languages/script.h"

namespace tandem::syntax::script {
namespace {

// What a pair of brackets holds.
enum class Contents : uint8_t { kCode, kClass, kInterface, kObject };

// The grammars take a heading without a body for the start of whatever follows it. `close` ends
// a line.
void CompleteHeading(size_t close, Contents around, bool is_typed, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  const size_t opener = tokens[close].partner;
  const bool has_keyword =
      tokens.Word(opener - 1) == "function" || (!is_typed && tokens.Word(opener - 2) == "function");
  if (!tokens[close].mended && (!has_keyword || tokens.IsAny(close + 1, "{:"))) return;
  out.Hollow(opener);
  const bool in_object = around == Contents::kObject;
  if (around == Contents::kInterface) {
    out.Insert(close + 1, tokens.IsAny(opener - 1, "w>]?") ? ";" : "=>_;");
  } else if (tokens.IsAny(opener - 1, "=:") || tokens.Word(opener - 1) == "async") {
    out.Insert(close + 1, in_object ? "=>{}," : "=>{};");
  } else if (has_keyword || (tokens.IsAny(opener - 1, "w>]") && !tokens.IsAny(opener - 2, ".="))) {
    out.Insert(close + 1, in_object ? "{}," : "{};");
  } else if (in_object) {
    out.Insert(close + 1, ",");
  }
}

// The member in the tokens from `first` up to `end`, if it is a method without its body.
void CompleteMethod(size_t first, size_t end, bool is_typed, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  if (tokens.Is(first, '@') || tokens.IsAny(end - 1, ";,") ||
      (tokens.Is(end - 1, '}') && !tokens[end - 1].mended))
    return;
  size_t parameters = end;
  int angles = 0;
  for (size_t i = first; i < end; i = tokens.Skip(i)) {
    if (parameters == end && angles == 0 && tokens.IsAny(i, "=:")) return;
    if (parameters == end && angles == 0 && tokens.Is(i, '(')) parameters = i;
    if (tokens.Is(i, '{') && parameters != end && angles == 0 && EndsType(tokens, i - 1)) return;
    angles += (tokens.Is(i, '<') ? 1 : 0) - (tokens.Is(i, '>') ? 1 : 0);
  }
  if (parameters == end && tokens.IsWord(end - 1) && end > first + 1 &&
      IsOneOf(tokens.Word(end - 2), {"async", "get", "set"})) {
    out.Insert(end, "(){}");
  }
  if (parameters == end || tokens[tokens[parameters].partner].mended) return;
  if (is_typed && angles == 0 && EndsType(tokens, end - 1) && !tokens[end - 1].mended) return;
  out.Drop(tokens.Skip(parameters), end);
  out.Insert(end, is_typed ? ";" : "{}");
}

// Members are told apart by their indentation.
void CompleteMethods(size_t body, bool is_typed, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  size_t first = body + 1;
  if (!tokens[first].starts_line) return;
  const size_t close = tokens[body].partner;
  for (size_t i = first; first < close;) {
    i = tokens.Skip(i);
    if (i < close && !(tokens[i].starts_line && tokens.IsAny(i, "w@*[") &&
                       tokens.IndentOf(i) <= tokens.IndentOf(first)))
      continue;
    CompleteMethod(first, i, is_typed, out);
    first = i;
  }
}

bool IsWordMisjudged(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  const std::string_view next = tokens.Word(i + 1);
  if (word == "import")
    return IsOneOf(next, {"type", "typeof", "defer", "source"}) && tokens.Word(i + 2) != "from";
  if (word == "export")
    return IsOneOf(next, {"type", "interface", "opaque"}) ||
           (tokens.Word(i + 2) == "from" && !next.empty());
  if (word == "assert" || word == "with")
    return tokens.Is(i - 1, Token::kString) && tokens.Is(i + 1, '{');
  if (word == "accessor") return tokens.IsWord(i + 1) && !tokens[i + 1].starts_line;
  if (word == "using") return next.empty() && !tokens.Is(i - 1, '.');
  if (word == "as")
    return IsOneOf(
        next, {"class",  "function", "delete", "new",    "if",    "in",     "for",       "void",
               "null",   "catch",    "try",    "do",     "enum",  "import", "export",    "const",
               "switch", "while",    "with",   "return", "throw", "typeof", "instanceof"});
  // A reserved word as a JSX attribute, and Flow's annotation of a parameter.
  return (IsOneOf(word,
                  {"class", "for", "in", "default", "with", "if", "case", "do", "new", "delete"}) &&
          tokens.Is(i + 1, Token::kFragment) && !tokens.Spelling(i + 1).starts_with('`') &&
          tokens.Spelling(i + 1).size() == 1) ||
         (tokens.Is(i - 1, '(') && tokens.Is(i + 1, ':'));
}

}  // namespace

void AvoidGrammarGaps(Abridgement& out) {
  const Tokens& tokens = out.tokens();
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.Word(i) == "import" && tokens.Is(i + 1, '(') && tokens.Is(i + 4, '.') &&
        tokens.IsAny(i + 6, "<[.")) {
      out.Replace(i, i + 4, "_");
    }
    if (tokens.IsAny(i, "<,")) {
      size_t name = i + 1;
      while (IsOneOf(tokens.Word(name), {"in", "out"}) && tokens.IsWord(name + 1) &&
             !IsOneOf(tokens.Word(name + 1), {"as", "in", "of", "extends", "instanceof"}) &&
             !tokens[name + 1].starts_line) {
        ++name;
      }
      out.Drop(i + 1, name);
    }
    if (tokens.Is(i, '<') && tokens[i].starts_line && EndsType(tokens, i - 1) &&
        (tokens[i + 1].begin == tokens[i].end || tokens[i + 1].starts_line) &&
        !tokens.Is(i + 1, '<') && !tokens.Is(i + 1, '=') &&
        !IsOneOf(tokens.Word(i - 2), {"function", "class", "type", "interface"})) {
      out.Insert(i, ";");
    }
  }
}

void Mend(Abridgement& out, bool is_typed) {
  if (is_typed) AvoidGrammarGaps(out);
  const Tokens& tokens = out.tokens();
  absl::flat_hash_map<size_t, Contents> bodies;
  std::vector<Contents> open = {Contents::kCode};
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view word = tokens.Word(i);
    if ((word == "class" || word == "interface") && tokens.IsAny(i + 1, "w{")) {
      bodies[FindBody(tokens, i + 1, /*spans_lines=*/true)] =
          word == "class" ? Contents::kClass : Contents::kInterface;
    } else if (tokens.Is(i, '{') && i > 0 && bodies.contains(i)) {
      open.push_back(bodies[i]);
      CompleteMethods(i, is_typed, out);
    } else if (tokens[i].opens()) {
      const bool is_object =
          tokens.Is(i, '{') &&
          (tokens.IsAny(i - 1, "=(,") || IsOneOf(tokens.Word(i - 1), {"return", "default"}));
      open.push_back(is_object ? Contents::kObject : Contents::kCode);
    } else if (tokens[i].closes()) {
      open.pop_back();
      if (!tokens[i + 1].starts_line) continue;
      if (tokens.Is(i, ')')) CompleteHeading(i, open.back(), is_typed, out);
      if (tokens.Is(i, '}') && tokens[i].mended && open.back() == Contents::kObject)
        out.Insert(i + 1, ",");
    }
  }
}

std::string_view ForeignDialect(const Tokens& tokens) {
  // No expression starts with `%`, so `{%` and `<%` can only be a template's tags.
  for (size_t at = 0; (at = tokens.text.find('%', at + 1)) != tokens.text.npos;) {
    const bool is_tag = tokens.text[at - 1] == '{' || tokens.text[at - 1] == '<';
    if (is_tag && (at == 1 || tokens.text[at - 2] == '\n')) return "template tags";
  }
  const auto is_flow_pragma = [&](ByteRange comment) {
    const std::string_view text = comment.In(tokens.text);
    return text.find("@flow") != text.npos || text.find("@noflow") != text.npos;
  };
  return std::ranges::any_of(tokens.comments, is_flow_pragma) ? "Flow" : "";
}

bool IsMisjudged(const Tokens& tokens, size_t i) {
  const std::string_view spelling = tokens.Spelling(i);
  const bool has_ampersand = spelling.find('&') != spelling.npos;
  switch (tokens[i].kind) {
    case Token::kWord:
      return IsWordMisjudged(tokens, i);
    case Token::kString:  // The value of a JSX attribute.
      return has_ampersand && tokens.Is(i - 1, Token::kFragment);
    case Token::kFragment:  // JSX text, or a regular expression with nested classes.
      return spelling.starts_with('/') && spelling.size() > 1 && !tokens.Is(i - 1, Token::kFragment)
                 ? spelling.substr(spelling.rfind('/')).find('v') != spelling.npos
                 : has_ampersand && !spelling.ends_with("${") && !spelling.ends_with('`');
    case '*':  // A generator after a field without a semicolon.
      return tokens[i].starts_line && tokens.IsWord(i + 1) && tokens.Is(i + 2, '(') &&
             !tokens.IsAny(i - 1, ";{}");
    case '[':
    case '(':  // No semicolon is inserted after an arrow function's body, or after `let a`.
      return tokens[i].starts_line &&
             (IsOneOf(tokens.Word(i - 2), {"let", "var"}) ||
              (tokens.Is(i - 1, '}') && tokens.Is(tokens[i - 1].partner - 1, Token::kFatArrow)));
    default:
      return false;
  }
}

}  // namespace tandem::syntax::script
