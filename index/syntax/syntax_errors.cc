// Turns the marks of tree-sitter's error recovery into messages, and tells when to believe them.
#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "index/syntax/brackets.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/mistake.h"
#include "index/syntax/salvage.h"
#include "index/syntax/syntax_tree.h"
#include "index/syntax/tree_tokens.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using syntax::Tokens;
using syntax::Unexpected;

constexpr size_t kMaxErrors = 20;
constexpr size_t kMaxReparsed = 256 * 1024;

SyntaxError DescribeMissing(TSNode node, const Tokens& tokens) {
  const uint32_t offset = tokens[tokens.IndexAt(ts_node_start_byte(node)) - 1].end;
  std::string type = ts_node_type(node);
  if (!ts_node_is_named(node))
    return {{offset, offset}, fmt::format("missing \"{}\"", EscapeControls(type))};
  std::ranges::replace(type, '_', ' ');
  return {{offset, offset}, fmt::format("missing {}", Trim(type))};
}

// `stalls` are the indexes of the tokens at which the parser had to start recovering.
SyntaxError Describe(TSNode node, const syntax::LanguageUnit& unit, const Tokens& tokens,
                     std::span<const size_t> stalls) {
  if (ts_node_is_missing(node)) return DescribeMissing(node, tokens);
  const size_t first = tokens.IndexAt(ts_node_start_byte(node));
  const auto stall = std::ranges::lower_bound(stalls, first);
  const bool is_located = stall != stalls.end() && *stall <= tokens.IndexAt(ts_node_end_byte(node));
  const size_t culprit = is_located ? *stall : first;
  size_t line = is_located && culprit > 0 ? culprit - 1 : culprit;
  while (!tokens[line].starts_line) --line;
  if (unit.explain_line) {
    if (std::optional<SyntaxError> error = unit.explain_line(tokens, line))
      return *std::move(error);
  }
  if (culprit == tokens.size()) return {tokens[culprit - 1].range(), "unexpected end of file"};
  return is_located ? Unexpected(tokens[culprit].range(), tokens.text)
                    : SyntaxError{tokens[culprit].range(), "invalid syntax"};
}

std::vector<size_t> FindStalls(Language language, const Tokens& tokens, const LineIndex& lines) {
  std::vector<size_t> stalls;
  if (tokens.text.size() > kMaxReparsed) return stalls;
  for (const TSPoint point : syntax::GrammarOf(language).FindStalls(
           syntax::Excerpt(tokens.text).text(), 4 * kMaxErrors)) {
    stalls.push_back(tokens.IndexAt(lines.OffsetOf(point.row, point.column, ColumnUnit::kUtf8)));
  }
  std::ranges::sort(stalls);
  return stalls;
}

// The innermost nodes that recovery marked, in order.
std::vector<TSNode> FindMarks(TSNode root) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  const absl::Cleanup delete_cursor = [&] { ts_tree_cursor_delete(&cursor); };
  std::vector<TSNode> marks;
  std::vector<size_t> marks_on_entry;
  while (marks.size() < 4 * kMaxErrors) {
    const TSNode node = ts_tree_cursor_current_node(&cursor);
    if (ts_node_has_error(node)) {
      if (ts_tree_cursor_goto_first_child(&cursor)) {
        marks_on_entry.push_back(marks.size());
        continue;
      }
      marks.push_back(node);
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return marks;
      const TSNode parent = ts_tree_cursor_current_node(&cursor);
      if (marks_on_entry.back() == marks.size()) marks.push_back(parent);
      marks_on_entry.pop_back();
    }
  }
  return marks;
}

bool HoldsSuspect(const syntax::LanguageUnit& unit, std::string_view text) {
  Tokens tokens = Tokenize(unit, text);
  PairBrackets(tokens);
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (unit.is_misjudged(tokens, i)) return true;
  }
  return false;
}

// The rules see only tokens and err towards suspicion, so the grammar is tried on each top-level
// declaration that they suspect. One that it accepts is no cause of errors elsewhere.
bool HoldsMisread(const syntax::LanguageUnit& unit, std::string_view text) {
  if (!HoldsSuspect(unit, text)) return false;
  size_t reparsed = 0;
  // Without a lexer there is no telling where a declaration starts.
  const std::vector<ByteRange> parts =
      unit.is_lexed_by_grammar ? std::vector<ByteRange>{{0, static_cast<uint32_t>(text.size())}}
                               : syntax::SplitAtTopLevel(unit.lexical_rules, text);
  for (const ByteRange part : parts) {
    if (parts.size() > 1 && !HoldsSuspect(unit, part.In(text))) continue;
    reparsed += part.size();
    if (reparsed > kMaxReparsed) return true;
    const StatusOr<syntax::Tree> tree =
        syntax::GrammarOf(unit.language)
            .Parse(syntax::Excerpt(part.In(text)).text(), Cancellation());
    if (!tree.ok() || ts_node_has_error(ts_tree_root_node(tree->get()))) return true;
  }
  return false;
}

}  // namespace

bool SyntaxTree::is_rejected() const {
  return tree_ && ts_node_has_error(ts_tree_root_node(tree_));
}

std::vector<SyntaxError> SyntaxTree::Errors(std::string_view text) const {
  if (!tree_) return {};
  const syntax::LanguageUnit& unit = syntax::UnitOf(language_);
  const bool is_rejected = this->is_rejected();
  if (!is_rejected && !unit.find_overlooked) return {};
  Tokens tokens = unit.is_lexed_by_grammar ? TokensOfTree(unit, ts_tree_root_node(tree_), text)
                                           : Tokenize(unit.lexical_rules, text);
  if (is_rejected && unit.is_lexed_by_grammar && IsCode(language_)) {
    if (const std::optional<ByteRange> open = FindOpenString(tokens))
      return {{*open, "unterminated string"}};
  }
  // The branches of a conditional need not pair their brackets.
  std::vector<SyntaxError> errors;
  const bool has_branches = std::ranges::any_of(tokens.directives, [&](ByteRange directive) {
    return Trim(directive.In(text).substr(1)).starts_with("el");
  });
  if (is_rejected && !has_branches) errors = FindPairingErrors(tokens);
  if (errors.empty()) {
    const bool is_intact = PairBrackets(tokens) && tokens.exact;
    const LineIndex lines(text);
    std::vector<SyntaxError> found;
    if (is_intact && unit.find_overlooked) found = unit.find_overlooked(tokens);
    if (is_rejected) {
      const std::vector<size_t> stalls = FindStalls(language_, tokens, lines);
      for (const TSNode mark : FindMarks(ts_tree_root_node(tree_))) {
        found.push_back(Describe(mark, unit, tokens, stalls));
      }
    }
    std::ranges::stable_sort(
        found, {}, [&](const SyntaxError& error) { return lines.LineOf(error.range.begin); });
    for (SyntaxError& error : found) {
      if (errors.empty() ||
          lines.LineOf(error.range.begin) > lines.LineOf(errors.back().range.end)) {
        errors.push_back(std::move(error));
      }
    }
  }
  errors.resize(std::min(errors.size(), kMaxErrors));
  return errors;
}

std::optional<std::string> WhySyntaxErrorsAreDoubted(Language language, std::string_view text) {
  if (language == Language::kNone) return "there is no grammar for this kind of file";
  const syntax::LanguageUnit& unit = syntax::UnitOf(language);
  if (!unit.is_misjudged)
    return fmt::format("the {} grammar reports errors in valid code", unit.title);
  if (auto dialect = syntax::WhyDialectIsDoubted(language, text)) return dialect;
  if (!HoldsMisread(unit, text)) return std::nullopt;
  return fmt::format("the {} grammar misreads a construct in this file", unit.title);
}

namespace syntax {

bool IsAlwaysDoubted(Language language) { return UnitOf(language).is_misjudged == nullptr; }

std::optional<std::string> WhyDialectIsDoubted(Language language, std::string_view text) {
  const LanguageUnit& unit = UnitOf(language);
  const std::string_view dialect =
      unit.foreign_dialect ? unit.foreign_dialect(Tokenize(unit, text)) : "";
  if (dialect.empty()) return std::nullopt;
  return fmt::format("the {} grammar does not know {}", unit.title, dialect);
}

StatusOr<Mistakes> FindMistakesByGrammar(Language language, std::string_view text,
                                         const Cancellation& stop) {
  const LanguageUnit& unit = UnitOf(language);
  ASSIGN_OR_RETURN(auto tree, SyntaxTree::Parse(language, text, stop));
  Mistakes mistakes;
  if (tree->is_rejected() && unit.avoid_gaps) {
    Tokens tokens = Tokenize(unit.lexical_rules, text);
    const bool is_intact = PairBrackets(tokens) && tokens.exact;
    Abridgement abridgement(tokens);
    unit.avoid_gaps(abridgement);
    if (is_intact && !abridgement.empty()) {
      const Excerpt excerpt(std::move(abridgement));
      ASSIGN_OR_RETURN(tree, SyntaxTree::Parse(language, excerpt.text(), stop));
      for (SyntaxError& error : tree->Errors(excerpt.text()))
        mistakes.push_back(
            {{excerpt.ToOriginal(error.range), std::move(error.message)}, Certainty::kLikely});
      return mistakes;
    }
  }
  std::vector<SyntaxError> errors = tree->Errors(text);
  if (errors.empty()) return mistakes;
  Certainty certainty = unit.avoid_gaps ? Certainty::kLikely : Certainty::kPossible;
  if (unit.is_misjudged && !(tree->is_rejected() && HoldsSuspect(unit, text)))
    certainty = Certainty::kProven;
  for (SyntaxError& error : errors) mistakes.push_back({std::move(error), certainty});
  return mistakes;
}

}  // namespace syntax
}  // namespace tandem
