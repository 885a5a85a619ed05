#include "index/store/segment_builder.h"

#include <algorithm>
#include <numeric>

#include "index/store/terms.h"

namespace tandem {

void SegmentBuilder::Add(std::string_view term) {
  term = CutTerm(term);
  const auto next = static_cast<uint32_t>(occurrences_.size());
  const auto known = latest_.find(term);
  if (known == latest_.end()) {
    char* copy = static_cast<char*>(term_bytes_.allocate(term.size() + 1, 1));
    term.copy(copy, term.size());
    occurrences_.push_back({static_cast<uint32_t>(latest_.size()), {document_, 1}});
    latest_.emplace(std::string_view(copy, term.size()), next);
  } else if (known->second >= document_start_) {
    ++occurrences_[known->second].posting.count;
  } else {
    occurrences_.push_back({occurrences_[known->second].term, {document_, 1}});
    known->second = next;
  }
}

void SegmentBuilder::EndDocument() {
  ++document_;
  document_start_ = occurrences_.size();
}

std::vector<Block> SegmentBuilder::Finish() const {
  // A counting sort by term, which keeps each term's documents in order.
  std::vector<uint32_t> starts(latest_.size() + 1);
  for (const Occurrence& occurrence : occurrences_) ++starts[occurrence.term];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Posting> postings(occurrences_.size());
  for (auto at = occurrences_.rbegin(); at != occurrences_.rend(); ++at) {
    postings[--starts[at->term]] = at->posting;
  }

  std::vector<std::pair<std::string_view, uint32_t>> terms(latest_.size());
  for (const auto& [text, latest] : latest_) {
    const uint32_t term = occurrences_[latest].term;
    terms[term] = {text, term};
  }
  std::sort(terms.begin(), terms.end(), [](auto& a, auto& b) { return a.first < b.first; });

  BlockWriter writer;
  for (const auto& [text, term] : terms) {
    writer.Add(text, std::span(postings).subspan(starts[term], starts[term + 1] - starts[term]));
  }
  return std::move(writer).Finish();
}

}  // namespace tandem
