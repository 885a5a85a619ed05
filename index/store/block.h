// A block holds a run of sorted terms, each with the documents that it occurs in:
//
//   entry   = shared:u8 added:u8 suffix[added] size:varint posting...   (size bytes of postings)
//   posting = (document - previous document) * 2 + (count > 1) : varint, then count:u8 if > 1
//
// `shared` bytes are taken from the term before. An LMDB entry for each term and document was
// rejected: it takes about eight times the space.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/bytes.h"

namespace tandem {

inline constexpr uint32_t kMaxPostingCount = 255;

struct Posting {
  uint32_t document;
  uint32_t count;

  bool operator==(const Posting&) const = default;
};

struct Block {
  std::string last_term;
  std::string bytes;
};

class BlockWriter {
 public:
  // Terms come in increasing order, and so do the documents of each.
  void Add(std::string_view term, std::span<const Posting> postings);
  std::vector<Block> Finish() && { return std::move(blocks_); }

 private:
  std::vector<Block> blocks_;
  std::string encoded_postings_;
};

class BlockReader {
 public:
  explicit BlockReader(std::string_view block) : rest_(block) {}

  // Moves to the first or next term. False at the end, or at bytes that make no sense.
  bool Next() {
    // Most entries are short. They take a copy of a fixed size, which needs no call and no branch.
    const std::string_view rest = rest_;
    if (rest.size() < kShortSuffix + 3) return NextOfAnySize();
    const size_t shared = static_cast<uint8_t>(rest[0]);
    const size_t added = static_cast<uint8_t>(rest[1]);
    if (added > kShortSuffix || shared > size_ || shared + added > kLongestTerm)
      return NextOfAnySize();
    const size_t postings = static_cast<uint8_t>(rest[2 + added]);
    const size_t whole = 3 + added + postings;
    if (postings >= 0x80 || whole > rest.size()) return NextOfAnySize();
    std::memcpy(term_ + shared, rest.data() + 2, kShortSuffix);
    rest_ = {rest.data() + whole, rest.size() - whole};
    postings_ = {rest.data() + 3 + added, postings};
    shared_ = shared;
    size_ = shared + added;
    return true;
  }

  std::string_view term() const { return {term_, size_}; }
  // How many bytes the term is known to share with the one before it.
  size_t shared() const { return shared_; }
  std::vector<Posting> Postings() const;

 private:
  static constexpr size_t kLongestTerm = 256;
  static constexpr size_t kShortSuffix = 32;

  bool NextOfAnySize();

  std::string_view rest_;
  std::string_view postings_;
  char term_[kLongestTerm + kShortSuffix] = {};
  size_t size_ = 0;
  size_t shared_ = 0;
};

}  // namespace tandem
