// Any bytes as a stored block and as a stored outline; then as words to index, a document a line.
#include <map>

#include "index/store/block.h"
#include "index/store/outline_codec.h"
#include "protocol/base/strings.h"
#include "tests/fuzz/fuzz.h"

namespace tandem {
namespace {

using Terms = std::map<std::string, std::vector<Posting>>;

Terms TermsOf(std::string_view text) {
  Terms terms;
  uint32_t document = 0;
  for (const std::string_view line : Split(text, '\n')) {
    // Steps of every width.
    document += 1 + (line.size() << line.size() % 16);
    for (const std::string_view word : Split(line, ' ')) {
      std::vector<Posting>& postings = terms[std::string(word.substr(0, 255))];
      if (postings.empty() || postings.back().document != document) postings.push_back({document});
      postings.back().count = std::min(postings.back().count + 1, kMaxPostingCount);
    }
  }
  return terms;
}

void CheckBlocks(const Terms& terms) {
  BlockWriter writer;
  for (const auto& [term, postings] : terms) writer.Add(term, postings);
  Terms found;
  for (const Block& block : std::move(writer).Finish()) {
    for (BlockReader reader(block.bytes); reader.Next();)
      REQUIRE(found.emplace(reader.term(), reader.Postings()).second);
    REQUIRE(!found.empty() && found.rbegin()->first == block.last_term);
  }
  REQUIRE(found == terms);
}

}  // namespace

void Fuzz(std::string_view input) {
  for (BlockReader reader(input); reader.Next();)
    REQUIRE(reader.shared() <= reader.term().size() && reader.Postings().size() <= input.size());

  if (const std::optional<Outline> outline = DecodeOutline(input)) {
    REQUIRE(DecodeOutline(EncodeOutline(*outline)) == outline);
    REQUIRE(DecodeOutlineCounts(input).definitions == outline->definitions.size());
    for (const Definition& definition : outline->definitions)
      REQUIRE(!NameOf(definition.kind).empty() && !NameOf(definition.visibility).empty());
  }

  CheckBlocks(TermsOf(input));
}

}  // namespace tandem
