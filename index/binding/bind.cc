#include "index/binding/bind.h"

#include "index/binding/dialect.h"
#include "index/syntax/brackets.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/salvage.h"
#include "protocol/base/strings.h"

namespace tandem::binding {

extern const Dialect kCDialect, kCppDialect;
extern const Dialect kPythonDialect, kScriptDialect, kGoDialect;
extern const Dialect kJavaDialect, kKotlinDialect, kCSharpDialect;
extern const Dialect kRustDialect, kSwiftDialect;
extern const Dialect kPhpDialect, kRubyDialect, kLuaDialect, kBashDialect;

namespace {

using syntax::Abridgement;
using syntax::Excerpt;
using syntax::Tokens;

bool HoldsWord(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !IsWordByte(text[at - 1])) && (end == text.size() || !IsWordByte(text[end]))) {
      return true;
    }
  }
  return false;
}

// Empties the braces that each body ends with.
void Hollow(std::span<const ByteRange> bodies, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  for (const ByteRange body : bodies) {
    size_t last = tokens.IndexAt(body.end) - 1;
    if (tokens.Is(last, ';')) --last;
    if (tokens.Is(last, '}') && tokens[tokens[last].partner].begin >= body.begin) {
      out.Hollow(tokens[last].partner);
    }
  }
}

// Settles conditionals and pairs brackets. Returns whether the text needed no mending.
bool Prepare(const syntax::LanguageUnit& unit, Tokens& tokens) {
  if (unit.preprocess != nullptr) {
    syntax::OutlineBuilder unused(tokens);
    unit.preprocess(tokens, unused);
  }
  return syntax::PairBrackets(tokens) && tokens.exact;
}

// As the outline is read, but with every body that is not skipped.
Excerpt ExcerptOf(const syntax::LanguageUnit& unit, Tokens& tokens,
                  std::span<const ByteRange> skipped_bodies) {
  const bool is_intact = Prepare(unit, tokens);
  Abridgement abridgement(tokens);
  if (unit.abridge != nullptr) unit.abridge(abridgement, ParseDepth::kFull);
  Hollow(skipped_bodies, abridgement);
  const bool as_written = is_intact && abridgement.empty() && unit.preprocess == nullptr;
  return as_written ? Excerpt(tokens.text) : Excerpt(std::move(abridgement));
}

Status BindTree(const syntax::LanguageUnit& unit, Tokens& tokens,
                std::span<const ByteRange> skipped_bodies, const Cancellation& stop,
                Bindings& out) {
  const Language language = unit.language;
  const Excerpt excerpt =
      unit.is_lexed_by_grammar ? Excerpt(out.text) : ExcerptOf(unit, tokens, skipped_bodies);
  const syntax::ParsedExcerpt parsed = {syntax::GrammarOf(language), excerpt};
  ASSIGN_OR_RETURN(const syntax::Tree tree, parsed.grammar.Parse(excerpt.text(), stop));
  const syntax::Node root(ts_tree_root_node(tree.get()), &parsed);
  std::vector<syntax::Tree> trees;
  std::deque<syntax::ParsedExcerpt> sources;
  std::vector<syntax::Node> parts;
  if (ts_node_has_error(ts_tree_root_node(tree.get())) && !unit.is_lexed_by_grammar &&
      !unit.introducers.empty()) {
    for (const ByteRange part : syntax::SplitAtTopLevel(unit.lexical_rules, excerpt.text())) {
      ASSIGN_OR_RETURN(trees.emplace_back(), parsed.grammar.Parse(part.In(excerpt.text()), stop));
      sources.push_back({parsed.grammar, excerpt, part.begin});
      parts.emplace_back(ts_tree_root_node(trees.back().get()), &sources.back());
    }
  }
  DialectOf(language)->bind({language, root, parts, tokens, stop, out});
  return absl::OkStatus();
}

}  // namespace

const Dialect* DialectOf(Language language) {
  switch (language) {
    case Language::kJava:
      return &kJavaDialect;
    case Language::kKotlin:
      return &kKotlinDialect;
    case Language::kCSharp:
      return &kCSharpDialect;
    case Language::kRust:
      return &kRustDialect;
    case Language::kSwift:
      return &kSwiftDialect;
    case Language::kPhp:
      return &kPhpDialect;
    case Language::kRuby:
      return &kRubyDialect;
    case Language::kLua:
      return &kLuaDialect;
    case Language::kBash:
      return &kBashDialect;
    case Language::kPython:
      return &kPythonDialect;
    case Language::kTypeScript:
    case Language::kTsx:
    case Language::kJavaScript:
      return &kScriptDialect;
    case Language::kGo:
      return &kGoDialect;
    case Language::kC:
      return &kCDialect;
    case Language::kCpp:
      return &kCppDialect;
    default:
      return nullptr;
  }
}

std::vector<ByteRange> BodiesToSkip(Language language, std::string_view text,
                                    const Outline& outline, std::string_view focus) {
  std::vector<ByteRange> bodies;
  if (!DialectOf(language)->bodies_are_private) return bodies;
  for (const Definition& definition : outline.definitions) {
    const bool has_body =
        definition.kind == SymbolKind::kFunction || definition.kind == SymbolKind::kMethod ||
        definition.kind == SymbolKind::kVariable || definition.kind == SymbolKind::kConstant;
    const ByteRange body{std::max(definition.signature.end, definition.name.end),
                         definition.extent.end};
    // A constructor calls another without naming it.
    const bool is_constructor =
        definition.parent != Definition::kNoParent &&
        outline.definitions[definition.parent].name.In(text) == definition.name.In(text);
    if (has_body && !is_constructor && body.begin + 2 < body.end &&
        !HoldsWord(body.In(text), focus)) {
      bodies.push_back(body);
    }
  }
  return bodies;
}

StatusOr<BindingsPtr> Bind(Language language, std::string_view text,
                           std::span<const ByteRange> skipped_bodies, const Cancellation& stop) {
  auto bindings = std::make_shared<Bindings>(text);
  const syntax::LanguageUnit& unit = syntax::UnitOf(language);
  Tokens tokens;
  if (!unit.is_lexed_by_grammar) tokens = Tokenize(unit.lexical_rules, bindings->text);
  if (DialectOf(language)->reads_tokens) {
    Prepare(unit, tokens);
    DialectOf(language)->bind({language, {}, {}, tokens, stop, *bindings, skipped_bodies});
  } else {
    RETURN_IF_ERROR(BindTree(unit, tokens, skipped_bodies, stop, *bindings));
  }
  if (stop.ShouldStop()) return syntax::StoppedError(stop);
  bindings->exprs.shrink_to_fit();
  return bindings;
}

}  // namespace tandem::binding
