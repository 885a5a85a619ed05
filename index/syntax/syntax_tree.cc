#include "index/syntax/syntax_tree.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "index/syntax/language_unit.h"
#include "index/syntax/languages/modifiers.h"
#include "index/syntax/lexer.h"
#include "index/syntax/no_break_space.h"
#include "index/syntax/tree_tokens.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using syntax::IsNameByte;
using syntax::kRawPrefix;
using syntax::LexicalRules;
using syntax::Token;
using syntax::Tokens;

constexpr size_t kBytesPerNode = 120;

// Where `name` stands in `text` and is not part of a longer word, in code or not.
std::vector<uint32_t> FindWhole(std::string_view text, std::string_view name,
                                bool (*is_in_word)(char)) {
  std::vector<uint32_t> found;
  if (name.empty()) return found;
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    const bool follows_word =
        at > 0 && is_in_word(text[at - 1]) && !text.substr(0, at).ends_with(syntax::kNoBreakSpace);
    const bool precedes_word =
        end < text.size() && is_in_word(text[end]) && !syntax::IsNoBreakSpaceAt(text, end);
    if (follows_word && is_in_word(name.front())) continue;
    if (precedes_word && is_in_word(name.back())) continue;
    found.push_back(at);
  }
  return found;
}

// The name at `offset`, with its raw prefix, its `@` or its backticks if it has those.
ByteRange PlaceOf(Language language, std::string_view text, uint32_t offset,
                  std::string_view name) {
  ByteRange place = {offset, static_cast<uint32_t>(offset + name.size())};
  if (text.substr(0, offset).ends_with(kRawPrefix) && syntax::UnitOf(language).needs_raw_prefix) {
    const uint32_t prefix = offset - kRawPrefix.size();
    if (prefix == 0 || !IsNameByte(text[prefix - 1])) place.begin = prefix;
  }
  const std::string_view before = text.substr(0, offset);
  if (language == Language::kCSharp && before.ends_with('@')) --place.begin;
  if ((language == Language::kKotlin || language == Language::kSwift) && before.ends_with('`') &&
      text.substr(place.end).starts_with('`')) {
    place = {place.begin - 1, place.end + 1};
  }
  return place;
}

// FindWhole, without the places where `name` is a keyword that a prefix would make a name of.
std::vector<uint32_t> FindCandidates(Language language, std::string_view text,
                                     std::string_view name) {
  const syntax::LanguageUnit& unit = syntax::UnitOf(language);
  // In PHP, Bash and Kotlin's strings, `$` is no part of a name.
  const bool has_sigils = unit.is_lexed_by_grammar || language == Language::kKotlin;
  std::vector<uint32_t> found = FindWhole(text, name, has_sigils ? IsWordByte : IsNameByte);
  if (unit.needs_raw_prefix && unit.needs_raw_prefix(name)) {
    std::erase_if(found, [&](uint32_t offset) {
      return PlaceOf(language, text, offset, name).begin == offset;
    });
  }
  return found;
}

// Whether a token that is code starts at `place`, and does not outlast it.
bool StartsInCode(const Tokens& tokens, ByteRange place) {
  const auto token = std::ranges::lower_bound(tokens.code, place.begin, {}, &Token::begin);
  return token != tokens.code.end() && token->begin == place.begin && token->end <= place.end &&
         token->kind != Token::kString && token->kind != Token::kFragment;
}

std::optional<ByteRange> WordAt(const Tokens& tokens, uint32_t offset) {
  size_t i = tokens.IndexAt(offset);
  if (tokens.Spelling(i) == "$" && tokens[i].begin == offset) ++offset, ++i;
  if (!tokens.IsWord(i) || tokens[i].begin != offset) --i;
  if (!tokens.IsWord(i) || tokens[i].end < offset) return std::nullopt;
  return tokens[i].range();
}

// Reads the text of directives, which neither the lexer nor the grammar takes apart.
class DirectiveReader {
 public:
  DirectiveReader(Language language, std::string_view text)
      : rules_(syntax::UnitOf(language).lexical_rules), text_(text) {
    rules_.directives = false;
  }

  // `directive` may also be just the body of a macro.
  bool IsCode(ByteRange directive, ByteRange place) {
    if (directive != directive_) tokens_ = Tokenize(rules_, directive.In(text_));
    directive_ = directive;
    place = {place.begin - directive.begin, place.end - directive.begin};
    return StartsInCode(tokens_, place);
  }

  // Neither the directive's keyword nor the name of an included file is code.
  bool IsOperand(ByteRange directive, ByteRange place) {
    return IsCode(directive, place) && place.begin - directive.begin >= tokens_[1].end &&
           !(tokens_.Word(1).starts_with("include") && tokens_.Is(2, '<'));
  }

 private:
  LexicalRules rules_;
  std::string_view text_;
  ByteRange directive_;
  Tokens tokens_;
};

ByteRange RangeOf(TSNode node) { return {ts_node_start_byte(node), ts_node_end_byte(node)}; }

bool IsMacroBody(TSNode leaf) { return std::string_view(ts_node_type(leaf)) == "preproc_arg"; }

// Grammars agree well enough on what they call the leaves that hold text.
bool IsCodeLeaf(TSNode leaf) {
  if (ts_node_child_count(leaf) > 0) return false;
  if (!ts_node_is_named(leaf)) return true;
  const std::string_view type = ts_node_type(leaf);
  return std::ranges::none_of(
      std::array{"string", "comment", "regex", "char", "text", "escape", "format", "conversion"},
      [&](const char* part) { return type.find(part) != std::string_view::npos; });
}

// Moves to the smallest node that holds `offset`, which must not be before the last one sought.
// All moves together take one walk of the tree at most.
TSNode AdvanceTo(TSTreeCursor& cursor, uint32_t offset) {
  TSNode node = ts_tree_cursor_current_node(&cursor);
  while (true) {
    if (ts_node_end_byte(node) <= offset) {
      while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
        if (!ts_tree_cursor_goto_parent(&cursor)) return ts_tree_cursor_current_node(&cursor);
        node = ts_tree_cursor_current_node(&cursor);
        if (ts_node_end_byte(node) > offset) return node;
      }
    } else if (ts_node_start_byte(node) > offset || !ts_tree_cursor_goto_first_child(&cursor)) {
      return node;
    }
    node = ts_tree_cursor_current_node(&cursor);
  }
}

}  // namespace

StatusOr<std::shared_ptr<const SyntaxTree>> SyntaxTree::Parse(Language language,
                                                              std::string_view text,
                                                              const Cancellation& stop) {
  syntax::Tree tree;
  if (language != Language::kNone) {
    ASSIGN_OR_RETURN(tree, syntax::GrammarOf(language).Parse(syntax::Excerpt(text).text(), stop));
  }
  return std::shared_ptr<const SyntaxTree>(new SyntaxTree(language, tree.release()));
}

SyntaxTree::~SyntaxTree() { ts_tree_delete(tree_); }

size_t SyntaxTree::memory_bytes() const {
  const size_t nodes = tree_ ? ts_node_descendant_count(ts_tree_root_node(tree_)) : 0;
  return sizeof(*this) + nodes * kBytesPerNode;
}

std::vector<uint32_t> SyntaxTree::FindName(std::string_view text, std::string_view name) const {
  if (!tree_) return {};
  if (const syntax::LanguageUnit& unit = syntax::UnitOf(language_); unit.is_lexed_by_grammar) {
    const Tokens tokens = TokensOfTree(unit, ts_tree_root_node(tree_), text);
    std::vector<uint32_t> found = FindCandidates(language_, text, name);
    std::erase_if(found, [&](uint32_t offset) {
      return !StartsInCode(tokens, PlaceOf(language_, text, offset, name));
    });
    return found;
  }
  // While it recovers from an error, the parser may take the inside of a string for code.
  // Kotlin's takes the name after a `$` for text.
  if (ts_node_has_error(ts_tree_root_node(tree_)) || language_ == Language::kKotlin) {
    if (auto found = FindNameLexically(language_, text, name)) return *std::move(found);
  }
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree_));
  const absl::Cleanup delete_cursor = [&] { ts_tree_cursor_delete(&cursor); };
  DirectiveReader directives(language_, text);
  std::vector<uint32_t> found;
  for (const uint32_t offset : FindCandidates(language_, text, name)) {
    const ByteRange place = PlaceOf(language_, text, offset, name);
    const TSNode node = AdvanceTo(cursor, offset);
    const ByteRange range = RangeOf(node);
    if (!range.Contains(offset)) continue;
    if (IsMacroBody(node)
            ? directives.IsCode(range, place)
            : range.begin == place.begin && range.end <= place.end && IsCodeLeaf(node)) {
      found.push_back(offset);
    }
  }
  return found;
}

std::optional<ByteRange> SyntaxTree::NameAt(std::string_view text, uint32_t offset) const {
  if (!tree_ || offset > text.size()) return std::nullopt;
  if (const syntax::LanguageUnit& unit = syntax::UnitOf(language_); unit.is_lexed_by_grammar) {
    return WordAt(TokensOfTree(unit, ts_tree_root_node(tree_), text), offset);
  }
  ByteRange word = {offset, offset};
  while (word.begin > 0 && IsNameByte(text[word.begin - 1])) --word.begin;
  if (word.empty() && text.substr(offset).starts_with('#')) word = {offset + 1, offset + 1};
  while (word.end < text.size() && IsNameByte(text[word.end])) ++word.end;
  if (word.empty() || IsDigit(text[word.begin])) return std::nullopt;

  const TSNode node =
      ts_node_descendant_for_byte_range(ts_tree_root_node(tree_), word.begin, word.end);
  if (IsMacroBody(node)) {
    if (DirectiveReader(language_, text).IsCode(RangeOf(node), word)) return word;
  } else if (ts_node_is_named(node) && IsCodeLeaf(node) && !ts_node_is_error(node)) {
    ByteRange name = RangeOf(node);
    if (name.In(text).starts_with(kRawPrefix)) name.begin += kRawPrefix.size();
    return syntax::BareName(name, text);
  } else if (language_ == Language::kSwift && RangeOf(node).In(text) == "init") {
    return word;
  }
  return std::nullopt;
}

std::optional<std::vector<uint32_t>> FindNameLexically(Language language, std::string_view text,
                                                       std::string_view name) {
  if (language == Language::kNone) return std::nullopt;
  std::vector<uint32_t> found = FindCandidates(language, text, name);
  if (found.empty()) return found;
  if (syntax::UnitOf(language).is_lexed_by_grammar) return std::nullopt;
  const Tokens tokens = Tokenize(syntax::UnitOf(language).lexical_rules, text);
  if (!tokens.exact) return std::nullopt;
  DirectiveReader directives(language, text);
  std::erase_if(found, [&](uint32_t offset) {
    const ByteRange place = PlaceOf(language, text, offset, name);
    const auto directive = std::ranges::upper_bound(tokens.directives, offset, {}, &ByteRange::end);
    const bool in_directive = directive != tokens.directives.end() && directive->Contains(offset);
    return in_directive ? !directives.IsOperand(*directive, place) : !StartsInCode(tokens, place);
  });
  return found;
}

}  // namespace tandem
