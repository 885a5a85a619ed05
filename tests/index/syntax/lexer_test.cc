#include <gmock/gmock.h>

#include "index/syntax/language_unit.h"

namespace tandem::syntax {
namespace {

TEST(Lexer, KeepsAWordThatOnlyLooksLikeTheStartOfAString) {
  const Tokens tokens = Tokenize(UnitOf(Language::kRust).lexical_rules, "b'a c'x b'y'");
  std::vector<std::string_view> texts;
  texts.reserve(tokens.size());
  for (const Token& token : tokens.code) texts.push_back(token.range().In(tokens.text));
  EXPECT_THAT(texts, testing::ElementsAre("b", "'", "a", "c", "'", "x", "b'y'"));
}

TEST(Lexer, KeepsTheTextOfOpenElementsThatItHasNoTimeToReadAgain) {
  std::string text;
  for (int i = 0; i < 40; ++i) text += "=<a>w";
  const Tokens tokens = Tokenize(UnitOf(Language::kTsx).lexical_rules, text);
  EXPECT_EQ(tokens.code.back().range().In(text), "w");
}

}  // namespace
}  // namespace tandem::syntax
