// Everything that tandem knows about one language.
//
// To add a language: give it a value in `Language`, define its unit in languages/, list the unit
// in language.cc, and write its fixtures. A unit with only a grammar, lexical rules and a visitor
// is complete; the rest makes it faster or more forgiving.
#pragma once

#include <span>
#include <string_view>

#include "index/syntax/excerpt.h"
#include "index/syntax/grammar.h"
#include "index/syntax/language.h"
#include "index/syntax/lexer.h"
#include "index/syntax/outline_builder.h"
#include "index/syntax/syntax_tree.h"

namespace tandem::syntax {

enum class ParameterStyle : uint8_t {
  kNameColonType,     // `count: int = 1`
  kNameThenType,      // `low, high int`
  kTypeThenName,      // `const char* text`
  kTypeThenVariable,  // `?int &$count`
  kNameOnly,          // `*rest`, `key: 1`
};

// A keyword that is followed by the name of what it defines, or "()" for the shell's `name()`.
struct Introducer {
  std::string_view keyword;
  SymbolKind kind;
};

struct LanguageUnit {
  Language language;
  std::string_view name;
  std::string_view title;         // The name as prose spells it.
  std::string_view extensions;    // Each with its dot, and a space after it.
  std::string_view file_names;    // Whole names that tell the language, each with a space after it.
  std::string_view interpreters;  // As InterpreterOf gives them, likewise.
  const TSLanguage* (*grammar)();
  Grammar::Mask mask = nullptr;
  LexicalRules lexical_rules;
  ParameterStyle parameter_style = ParameterStyle::kNameColonType;

  // Set where only the grammar can tell code from text, as with heredocs. The text is then parsed
  // whole, and its tokens are the tree's leaves (tree_tokens.h). `lexical_rules` need only do for
  // a parameter list, and for a signature that spans lines.
  bool is_lexed_by_grammar = false;
  // The node types that hold text, besides those with "string" or "heredoc" in their names.
  std::span<const std::string_view> text_types;
  // What has to precede `text`, which may be a part of a file, for it to be read as code.
  std::string_view (*missing_opener)(std::string_view text) = nullptr;
  // Set where a no-break space between tokens would cost definitions. It is then outlined as white
  // space, though a check for errors still sees it.
  bool is_misled_by_no_break_space = false;

  // Outlines the directives, and removes the tokens that they rule out.
  void (*preprocess)(Tokens& tokens, OutlineBuilder& out) = nullptr;
  // Rewrites what would mislead the grammar and, when skimming, drops what holds no definition.
  void (*abridge)(Abridgement& out, ParseDepth depth) = nullptr;
  OutlineBuilder::Visitor visit;

  // For finding definitions too broken for the grammar. Empty if `abridge` mends them all.
  std::span<const Introducer> introducers;
  // Set where a name's spelling decides its visibility.
  bool (*is_public_name)(std::string_view name) = nullptr;
  // Set where `r#name` spells `name`: whether the name is a keyword if it is written otherwise.
  bool (*needs_raw_prefix)(std::string_view name) = nullptr;
  // The name of the dialect that a text says it is in, if the grammar does not know it; or empty.
  std::string_view (*foreign_dialect)(const Tokens& tokens) = nullptr;
  // Whether something starts at token `i` that is valid, but that the grammar may well reject.
  // Unset if the grammar finds errors in too much valid code for them to be listed.
  bool (*is_misjudged)(const Tokens& tokens, size_t i) = nullptr;
  // Rewrites valid code that the grammar rejects, and mends nothing that is wrong.
  void (*avoid_gaps)(Abridgement& out) = nullptr;
  // A better account of an error in the line that starts at token `first`.
  std::optional<SyntaxError> (*explain_line)(const Tokens& tokens, size_t first) = nullptr;
  // The mistakes that the grammar lets pass, in order. Brackets and quotes are known to pair.
  std::vector<SyntaxError> (*find_overlooked)(const Tokens& tokens) = nullptr;
};

// Neither takes kNone.
const LanguageUnit& UnitOf(Language language);
const Grammar& GrammarOf(Language language);

}  // namespace tandem::syntax
