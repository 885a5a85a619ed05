// The arguments of macros, which the grammar leaves as tokens. Most are expressions, so they are
// parsed again as such. What does not parse is left unresolved, as are the rules of a macro.
#include "index/binding/languages/rust.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

// Each level parses all that is inside it once more.
constexpr int kDeepestMacro = 6;

// Their arguments are code for somewhere else.
bool IsQuoting(std::string_view macro) {
  return macro.starts_with("quote") || macro.starts_with("parse_quote") || macro == "stringify";
}

// A name that is passed to any other macro may end up as that of a method or a field.
bool TakesExpressions(std::string_view macro) {
  return macro.starts_with("assert") || macro.starts_with("debug_assert") ||
         IsOneOf(macro, {"vec", "format", "format_args", "print", "println", "eprint", "eprintln",
                         "write", "writeln", "panic", "dbg", "try"});
}

// Which of its arguments is a format string, if it is a well-known macro that has one.
std::optional<size_t> FormatPosition(std::string_view macro) {
  if (macro.ends_with("assert_eq") || macro.ends_with("assert_ne")) return 2;
  if (IsOneOf(macro, {"write", "writeln", "assert", "debug_assert", "ensure"})) return 1;
  if (IsOneOf(macro, {"format", "format_args", "print", "println", "eprint", "eprintln", "panic",
                      "unreachable", "todo", "unimplemented", "bail", "anyhow", "trace", "debug",
                      "info", "warn", "error"})) {
    return 0;
  }
  return std::nullopt;
}

// The variables that the format string captures: `{x}` and `{x:?}`, unless `x = ...` follows.
std::vector<ByteRange> Captures(const syntax::Tokens& tokens, std::string_view text, size_t opener,
                                size_t position) {
  const size_t close = tokens[opener].partner;
  size_t format = opener + 1;
  for (; format < close && position > 0; format = tokens.Skip(format))
    position -= tokens.Is(format, ',') ? 1 : 0;
  std::vector<ByteRange> names;
  if (format >= close || tokens[format].kind != syntax::Token::kString) return names;
  for (uint32_t at = tokens[format].begin; at + 1 < tokens[format].end; ++at) {
    if (text[at] != '{' || text[++at] == '{') continue;
    ByteRange name{at, at};
    while (name.end < tokens[format].end && IsWordByte(text[name.end])) ++name.end;
    bool is_free = !name.empty() && !IsDigit(text[at]) && !text.substr(0, at).ends_with("\\u{");
    for (size_t i = format; i < close && is_free; i = tokens.Skip(i))
      is_free = tokens.Word(i) != name.In(text) || !tokens.Is(i + 1, '=');
    if (is_free) names.push_back(name);
  }
  return names;
}

}  // namespace

template <class BindStatement>
bool RustBinder::Reparse(std::string_view before, size_t first, size_t end, std::string_view after,
                         BindStatement bind) {
  if (first >= end || tokens_[first].begin < before.size()) return false;
  const ByteRange range{tokens_[first].begin, tokens_[end - 1].end};
  const syntax::ParsedExcerpt parsed = {syntax::GrammarOf(language_), whole_text_,
                                        static_cast<uint32_t>(range.begin - before.size())};
  const StatusOr<syntax::Tree> tree =
      parsed.grammar.Parse(fmt::format("{}{}{}", before, range.In(out_.text), after), stop_);
  if (!tree.ok() || ts_node_has_error(ts_tree_root_node(tree->get()))) return false;
  const auto inside = Enter(Scope::Kind::kBlock);
  bind(Node(ts_tree_root_node(tree->get()), &parsed).FirstChild().FirstChild());
  return true;
}

void RustBinder::BindLoneName(size_t token) {
  const std::string_view word = tokens_.Word(token);
  const uint32_t offset = tokens_[token].begin;
  const ExprId name = Name(word, offset, space::kValue | space::kType);
  const ScopeId home = ScopeDeclaring(word);
  if (IsUpper(word.front()) ||
      (home != kNoScope && ScopeAt(home).kind != Scope::Kind::kNamespace)) {
    Use(name, offset);
  } else {
    // Nothing declares the receiver, so this may be any namesake.
    Use(Either({Member(Name("<macro>", kNowhere), word), name}), offset);
  }
}

// Takes what stands between commas, semicolons and arrows, piece by piece.
void RustBinder::BindPieces(size_t opener) {
  if (macro_depth_ >= kDeepestMacro) return;
  const Setting deeper(macro_depth_, macro_depth_ + 1);
  const size_t close = tokens_[opener].partner;
  for (size_t first = opener + 1, end = first; first < close; first = ++end) {
    while (end < close && !tokens_.IsAny(end, ",;F")) end = tokens_.Skip(end);
    if (end == first + 1) {
      if (tokens_.IsWord(first)) BindLoneName(first);
      if (!tokens_[first].opens()) continue;
    }
    // A key, or the name of an argument.
    if (tokens_.IsAny(first + 1, ":=") && first + 2 < end && !tokens_[first].opens()) first += 2;
    if (Reparse("(", first, end, ");", [&](Node value) { Bind(value); })) continue;
    for (size_t i = first; i < end; i = tokens_.Skip(i)) {
      if (tokens_[i].opens()) BindPieces(i);
    }
  }
}

ExprId RustBinder::BindMacroCall(Node node) {
  const std::string_view name = out_.exprs[Path(node["macro"], space::kMacro)].name;
  const size_t opener = tokens_.IndexAt(node.ChildOfType("token_tree").begin());
  if (!tokens_[opener].opens() || IsQuoting(name) || macro_depth_ >= kDeepestMacro) return kUnknown;
  const Setting deeper(macro_depth_, macro_depth_ + 1);
  const size_t first = opener + 1;
  const size_t close = tokens_[opener].partner;

  if (const std::optional<size_t> position = FormatPosition(name)) {
    for (const ByteRange word : Captures(tokens_, out_.text, opener, *position))
      Use(Name(word.In(out_.text), word.begin, space::kValue), word.begin);
  }
  ExprId value = kUnknown;
  const auto bind = [&](Node whole) { value = Bind(whole); };
  if (name.ends_with("matches")) {
    size_t comma = first;
    while (comma < close && !tokens_.Is(comma, ',')) comma = tokens_.Skip(comma);
    Reparse("(", first, comma, ");", bind);
    Reparse("match 0{", comma + 1, tokens_.Is(close - 1, ',') ? close - 1 : close, "=>0}",
            [&](Node match) { BindArms(match["body"], value, kUnknown); });
    return Plain();
  }
  if (tokens_.Is(opener, '{')) {
    if (!Reparse("{", first, close, "}", bind)) BindPieces(opener);
  } else if (!Reparse("[", first, close, "];", bind)) {
    BindPieces(opener);
  } else if (!TakesExpressions(name)) {
    for (size_t i = first; i < close; i = tokens_.Skip(i)) {
      if (tokens_.IsWord(i) && (i == first || tokens_.Is(i - 1, ',')) &&
          (i + 1 == close || tokens_.Is(i + 1, ','))) {
        BindLoneName(i);
      }
    }
  }
  if (name == "vec") return value != kUnknown ? value : Builtin("Vec");
  if (name == "try") return CallMember(ItemOf(value), "unwrap");
  if (name == "format") return Builtin("String");
  return IsOneOf(name, {"panic", "unreachable", "todo", "unimplemented", "bail"}) ? Nothing()
                                                                                  : kUnknown;
}

// The words of the compiler's own attributes name nothing. Those of others may.
void RustBinder::BindAttribute(Node node) {
  if (!IsOneOf(node.FirstChild().FirstChild().text(),
               {"cfg", "test", "inline", "allow", "warn", "deny", "forbid", "expect", "doc", "repr",
                "path", "default", "ignore", "should_panic", "deprecated", "feature", "link"})) {
    return;
  }
  for (size_t i = tokens_.IndexAt(node.begin()); i < tokens_.IndexAt(node.end()); ++i) {
    if (tokens_.IsWord(i)) out_.uses.try_emplace(tokens_[i].begin, kUnknown);
  }
}

}  // namespace tandem::binding
