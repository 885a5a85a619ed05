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

namespace tandem::syntax {

enum class ParameterStyle : uint8_t {
  kNameColonType,  // `count: int = 1`
  kNameThenType,   // `low, high int`
  kTypeThenName,   // `const char* text`
};

// A keyword that is followed by the name of what it defines.
struct Introducer {
  std::string_view keyword;
  SymbolKind kind;
};

struct LanguageUnit {
  Language language;
  std::string_view name;
  std::string_view extensions;  // Each with its dot, and a space after it.
  const TSLanguage* (*grammar)();
  LexicalRules lexical_rules;
  ParameterStyle parameter_style = ParameterStyle::kNameColonType;

  // Outlines the directives, and removes the tokens that they rule out.
  void (*preprocess)(Tokens& tokens, OutlineBuilder& out) = nullptr;
  // Rewrites what would mislead the grammar and, when skimming, drops what holds no definition.
  void (*abridge)(Abridgement& out, ParseDepth depth) = nullptr;
  OutlineBuilder::Visitor visit;

  // For finding definitions too broken for the grammar.
  std::span<const Introducer> introducers;
  // Set where a name's spelling decides its visibility.
  bool (*is_public_name)(std::string_view name) = nullptr;
  // Whether the grammar can judge this text. Unset if it finds errors in much valid code.
  bool (*can_judge)(const Tokens& tokens) = nullptr;
};

// Neither takes kNone.
const LanguageUnit& UnitOf(Language language);
const Grammar& GrammarOf(Language language);

}  // namespace tandem::syntax
