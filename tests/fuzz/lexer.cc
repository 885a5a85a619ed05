// A file's name on the first line, which tells the language, and then its text.
#include "index/syntax/brackets.h"
#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

using syntax::Tokens;

void CheckOrder(const Tokens& tokens) {
  uint32_t end = 0;
  for (const syntax::Token& token : tokens.code) {
    REQUIRE(end <= token.begin && token.begin <= token.end && token.end <= tokens.text.size());
    end = token.end;
  }
}

// No byte is both code and comment, and no letter is lost.
void CheckCoverage(const Tokens& tokens) {
  std::vector<bool> covered(tokens.text.size());
  const auto cover = [&](ByteRange range, bool may_overlap) {
    REQUIRE(range.begin <= range.end && range.end <= covered.size());
    for (uint32_t at = range.begin; at < range.end; ++at) {
      REQUIRE(may_overlap || !covered[at]);
      covered[at] = true;
    }
  };
  for (const syntax::Token& token : tokens.code) cover(token.range(), false);
  for (const ByteRange comment : tokens.comments) cover(comment, false);
  for (const ByteRange directive : tokens.directives) cover(directive, true);
  const size_t start = tokens.text.starts_with("#!") ? tokens.text.find_first_of("\r\n") : 0;
  for (size_t at = start; at < covered.size(); ++at)
    REQUIRE(covered[at] || !IsLetter(tokens.text[at]));
}

void CheckPairs(const Tokens& tokens) {
  std::vector<size_t> open;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].opens()) open.push_back(i);
    if (!tokens[i].closes()) continue;
    REQUIRE(!open.empty() && tokens[i].partner == open.back() && tokens[open.back()].partner == i);
    open.pop_back();
  }
  REQUIRE(open.empty());
}

}  // namespace

void Fuzz(std::string_view input) {
  const Language language = LanguageOfPath(TakeLine(input));
  if (language == Language::kNone) return;
  Tokens tokens = Tokenize(syntax::UnitOf(language).lexical_rules, input);
  CheckOrder(tokens);
  CheckCoverage(tokens);
  PairBrackets(tokens);
  CheckOrder(tokens);
  CheckPairs(tokens);
  // Mending leaves nothing to mend.
  REQUIRE(PairBrackets(tokens));
}

}  // namespace tandem
