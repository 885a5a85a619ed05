#include "index/syntax/outline.h"

#include <algorithm>
#include <array>

#include "index/syntax/brackets.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/no_break_space.h"
#include "index/syntax/salvage.h"
#include "index/syntax/tree_tokens.h"
#include "protocol/base/find.h"

namespace tandem {
namespace syntax {
namespace {

Excerpt MakeExcerpt(const LanguageUnit& unit, Tokens& tokens, ParseDepth depth) {
  const bool is_intact = PairBrackets(tokens) && tokens.exact;
  Abridgement abridgement(tokens);
  if (unit.abridge) unit.abridge(abridgement, depth);
  const bool as_written = depth == ParseDepth::kFull && is_intact && abridgement.empty() &&
                          !unit.preprocess && tokens.directives.empty();
  return as_written ? Excerpt(tokens.text) : Excerpt(std::move(abridgement));
}

// Offsets stay the same.
std::string BlankNoBreakSpaces(std::string_view text) {
  std::string blanked(text);
  for (size_t at = 0; (at = text.find(kNoBreakSpace, at)) != text.npos; ++at) {
    blanked.replace(at, kNoBreakSpace.size(), kNoBreakSpace.size(), ' ');
  }
  return blanked;
}

bool HasError(const Tree& tree) { return ts_node_has_error(ts_tree_root_node(tree.get())); }

struct WholeReading {
  Outline outline;
  std::optional<ByteRange> open_string;
};

// `source` is the excerpt's text, or a mended copy of the same length.
StatusOr<WholeReading> ReadWhole(const LanguageUnit& unit, const Excerpt& excerpt,
                                 std::string_view source, const Cancellation& stop) {
  const ParsedExcerpt parsed = {GrammarOf(unit.language), excerpt};
  ASSIGN_OR_RETURN(const Tree tree, parsed.grammar.Parse(source, stop));
  const TSNode root = ts_tree_root_node(tree.get());
  Tokens tokens = TokensOfTree(unit, root, excerpt.original());
  const bool is_salvaged = HasError(tree) && !unit.introducers.empty();
  if (is_salvaged) PairBrackets(tokens);
  OutlineBuilder builder(tokens);
  if (!builder.Walk(Node(root, &parsed), unit.visit, stop)) return StoppedError(stop);
  if (is_salvaged) SalvageAndRenest(unit, builder);
  return WholeReading{std::move(builder).Finish(),
                      is_salvaged ? FindOpenString(tokens) : std::nullopt};
}

StatusOr<Outline> ExtractWithoutLexer(const LanguageUnit& unit, std::string_view text,
                                      const Cancellation& stop) {
  const Excerpt excerpt(text);
  ASSIGN_OR_RETURN(WholeReading written, ReadWhole(unit, excerpt, excerpt.text(), stop));
  const std::optional<ByteRange> open = written.open_string;
  if (!open) return std::move(written.outline);
  // An open string swaps code and text from there on, so try a number in its place.
  std::string source(excerpt.text());
  source.replace(open->begin, open->size(), open->size(), '1');
  ASSIGN_OR_RETURN(WholeReading mended, ReadWhole(unit, excerpt, source, stop));
  const bool is_worse = mended.outline.definitions.size() < written.outline.definitions.size();
  return std::move((is_worse ? written : mended).outline);
}

// A tree of tiny declarations takes a hundred times the room of their text, so a long run of them
// is parsed in pieces. Empty if it is short, or if one statement may govern those after it.
std::vector<ByteRange> PiecesOf(const LanguageUnit& unit, std::string_view text) {
  using enum Language;
  constexpr size_t kPieceBytes = 128 << 10;
  constexpr std::array kDivisible = {kC, kCpp, kGo, kPython, kJavaScript, kTypeScript};
  std::vector<ByteRange> pieces;
  if (text.size() < 4 * kPieceBytes || std::ranges::count(kDivisible, unit.language) == 0)
    return pieces;
  for (const ByteRange part : SplitAtTopLevel(unit.lexical_rules, text)) {
    if (pieces.empty() || pieces.back().size() >= kPieceBytes) pieces.push_back(part);
    pieces.back().end = part.end;
  }
  if (pieces.size() == 1) pieces.clear();
  return pieces;
}

StatusOr<Outline> Extract(const LanguageUnit& unit, std::string_view text, const Cancellation& stop,
                          ParseDepth depth, bool may_divide) {
  if (unit.is_lexed_by_grammar) return ExtractWithoutLexer(unit, text, stop);
  Tokens tokens = Tokenize(unit.lexical_rules, text);
  OutlineBuilder builder(tokens);
  if (unit.preprocess) unit.preprocess(tokens, builder);
  const Excerpt excerpt = MakeExcerpt(unit, tokens, depth);
  const Grammar& grammar = GrammarOf(unit.language);
  const auto walk = [&](const Tree& tree, uint32_t offset) {
    const ParsedExcerpt parsed = {grammar, excerpt, offset};
    return builder.Walk(Node(ts_tree_root_node(tree.get()), &parsed), unit.visit, stop);
  };

  const auto pieces = may_divide ? PiecesOf(unit, excerpt.text()) : std::vector<ByteRange>();
  for (const ByteRange piece : pieces) {
    ASSIGN_OR_RETURN(const Tree tree, grammar.Parse(piece.In(excerpt.text()), stop));
    // It may have been cut in the wrong place.
    if (HasError(tree)) return Extract(unit, text, stop, depth, /*may_divide=*/false);
    if (!walk(tree, piece.begin)) return StoppedError(stop);
  }
  if (!pieces.empty()) return std::move(builder).Finish();

  ASSIGN_OR_RETURN(Tree tree, grammar.Parse(excerpt.text(), stop));
  if (!HasError(tree) || unit.introducers.empty()) {
    if (!walk(tree, 0)) return StoppedError(stop);
    return std::move(builder).Finish();
  }
  // Recovery from an error may swallow what follows, but not if that is parsed apart.
  std::vector<ByteRange> broken;
  for (const ByteRange part : SplitAtTopLevel(unit.lexical_rules, excerpt.text())) {
    ASSIGN_OR_RETURN(tree, grammar.Parse(part.In(excerpt.text()), stop));
    if (!walk(tree, part.begin)) return StoppedError(stop);
    if (HasError(tree)) broken.push_back(excerpt.ToOriginal(part));
  }
  SalvageDefinitions(unit, broken, builder);
  return std::move(builder).Finish();
}

}  // namespace
}  // namespace syntax

StatusOr<Outline> ExtractOutline(Language language, std::string_view text, const Cancellation& stop,
                                 ParseDepth depth) {
  if (language == Language::kNone) return Outline();
  const syntax::LanguageUnit& unit = syntax::UnitOf(language);
  std::string blanked;
  if (unit.is_misled_by_no_break_space && Holds(text, syntax::kNoBreakSpace)) {
    blanked = syntax::BlankNoBreakSpaces(text);
    text = blanked;
  }
  return syntax::Extract(unit, text, stop, depth,
                         /*may_divide=*/depth == ParseDepth::kSkimmed);
}

}  // namespace tandem
