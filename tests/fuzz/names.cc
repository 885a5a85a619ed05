// A pattern on the first line, then names, one a line. No short cut of the search for a name or a
// text changes what it finds.
#include "index/query/name_scores.h"
#include "index/store/block.h"
#include "protocol/base/find.h"
#include "protocol/base/strings.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

std::vector<Block> BlocksOf(std::string_view text) {
  std::vector<std::string_view> names = Split(text, '\n');
  for (std::string_view& name : names) name = CutTerm(name);
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  BlockWriter writer;
  for (const std::string_view name : names) {
    if (!name.empty()) writer.Add(name, {});
  }
  return std::move(writer).Finish();
}

template <class Scorer>
void CheckScores(const Scorer& fresh, const Block& block) {
  Scorer running = fresh;
  for (BlockReader reader(block.bytes); reader.Next();) {
    const std::optional<uint32_t> score = Scorer(fresh)(reader.term());
    REQUIRE(running(reader.term(), reader.shared(), score.value_or(UINT32_MAX)) == score);
    REQUIRE(!score || fresh.MayFit(LettersOf(reader.term())));
  }
}

void CheckFloors(FuzzyScorer scorer, const Block& block) {
  const std::string encoded = BlockLetters::Encode(block.bytes);
  const bool may_hold = BlockLetters(encoded).MayHold(scorer.pattern());
  for (BlockReader reader(block.bytes); reader.Next();) {
    const std::string_view name = reader.term();
    const std::optional<uint32_t> score = scorer(name);
    if (!score || scorer.MayLeadBetween(name, name)) continue;
    const uint32_t floor = may_hold ? FuzzyScorer::kBestUnled : FuzzyScorer::kBestWithoutRun;
    REQUIRE(*score >= floor + name.size());
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::string_view pattern = TakeLine(input);
  for (const size_t from : {0, 7}) REQUIRE(Find(input, pattern, from) == input.find(pattern, from));
  for (const Block& block : BlocksOf(input)) {
    CheckScores(FuzzyScorer(pattern), block);
    CheckScores(NearScorer(pattern), block);
    CheckFloors(FuzzyScorer(pattern), block);
  }
}

}  // namespace tandem
