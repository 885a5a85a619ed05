#include "index/syntax/outline.h"

#include "index/syntax/brackets.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/salvage.h"

namespace tandem {

StatusOr<Outline> ExtractOutline(Language language, std::string_view text, const Cancellation& stop,
                                 ParseDepth depth) {
  using namespace syntax;
  if (language == Language::kNone) return Outline();
  const LanguageUnit& unit = UnitOf(language);

  Tokens tokens = Tokenize(unit.lexical_rules, text);
  OutlineBuilder builder(tokens);
  if (unit.preprocess) unit.preprocess(tokens, builder);
  const bool is_intact = PairBrackets(tokens) && tokens.exact;

  Abridgement abridgement(tokens);
  if (unit.abridge) unit.abridge(abridgement, depth);
  const bool as_written =
      depth == ParseDepth::kFull && is_intact && abridgement.empty() && !unit.preprocess;
  const Excerpt excerpt = as_written ? Excerpt(text) : Excerpt(std::move(abridgement));

  const ParsedExcerpt parsed = {GrammarOf(language), excerpt};
  ASSIGN_OR_RETURN(const Tree tree, parsed.grammar.Parse(excerpt.text(), stop));
  const TSNode root = ts_tree_root_node(tree.get());
  if (!builder.Walk(Node(root, &parsed), unit.visit, stop)) return StoppedError(stop);
  if (ts_node_has_error(root)) SalvageDefinitions(unit, tokens, builder);
  return std::move(builder).Finish();
}

}  // namespace tandem
