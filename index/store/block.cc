#include "index/store/block.h"

#include <algorithm>

namespace tandem {
namespace {

// With LMDB's page header and the checksum, a full block fills one 4 KiB page.
constexpr size_t kBlockBytes = 4096 - 16 - 4;
// The two lengths and the size of the postings.
constexpr size_t kMostEntryOverhead = 5;

}  // namespace

void BlockWriter::Add(std::string_view term, std::span<const Posting> postings) {
  encoded_postings_.clear();
  uint32_t previous = 0;
  for (const auto [document, count] : postings) {
    AppendVarint(uint64_t{document - previous} * 2 + (count > 1 ? 1 : 0), encoded_postings_);
    if (count > 1) encoded_postings_ += static_cast<char>(std::min(count, kMaxPostingCount));
    previous = document;
  }

  // A block that one long list has taken past its page fills the last of its pages instead.
  const size_t used = blocks_.empty() ? 0 : blocks_.back().bytes.size();
  const size_t room = kBlockBytes + (used + 4095 - kBlockBytes) / 4096 * 4096 - used;
  if (blocks_.empty() || term.size() + encoded_postings_.size() + kMostEntryOverhead > room) {
    blocks_.emplace_back().bytes.reserve(kBlockBytes);
  }
  Block& block = blocks_.back();
  const size_t shared =
      std::mismatch(term.begin(), term.end(), block.last_term.begin(), block.last_term.end())
          .first -
      term.begin();
  block.bytes += static_cast<char>(shared);
  block.bytes += static_cast<char>(term.size() - shared);
  block.bytes += term.substr(shared);
  AppendString(encoded_postings_, block.bytes);
  block.last_term = term;
}

bool BlockReader::NextOfAnySize() {
  ByteReader reader(rest_);
  const size_t shared = reader.Fixed<uint8_t>();
  const std::string_view suffix = reader.Bytes(reader.Fixed<uint8_t>());
  postings_ = reader.String();
  if (!reader.ok() || shared > size_ || shared + suffix.size() > kLongestTerm) return false;
  suffix.copy(term_ + shared, suffix.size());
  rest_ = reader.rest();
  shared_ = shared;
  size_ = shared + suffix.size();
  return true;
}

std::vector<Posting> BlockReader::Postings() const {
  std::vector<Posting> postings;
  uint32_t document = 0;
  for (ByteReader reader(postings_); !reader.done();) {
    const uint64_t step = reader.Varint();
    document += step / 2;
    postings.push_back({document, step % 2 == 0 ? 1U : reader.Fixed<uint8_t>()});
  }
  return postings;
}

}  // namespace tandem
