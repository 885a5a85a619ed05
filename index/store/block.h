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
  explicit BlockReader(std::string_view block) : reader_(block) {}

  // Moves to the first or next term. False at the end, or at bytes that make no sense.
  bool Next() {
    if (reader_.done()) return false;
    const size_t shared = reader_.Fixed<uint8_t>();
    const std::string_view suffix = reader_.Bytes(reader_.Fixed<uint8_t>());
    postings_ = reader_.String();
    if (!reader_.ok() || shared > size_ || shared + suffix.size() > kLongestTerm) return false;
    // Most suffixes are short, and a copy of a fixed size takes no call and no branch on the size.
    if (suffix.size() <= kShortSuffix && reader_.rest().size() >= kShortSuffix) {
      std::memcpy(term_ + shared, suffix.data(), kShortSuffix);
    } else {
      suffix.copy(term_ + shared, suffix.size());
    }
    shared_ = shared;
    size_ = shared + suffix.size();
    return true;
  }

  std::string_view term() const { return {term_, size_}; }
  // How many bytes the term is known to share with the one before it.
  size_t shared() const { return shared_; }
  std::vector<Posting> Postings() const;

 private:
  static constexpr size_t kLongestTerm = 256;
  static constexpr size_t kShortSuffix = 32;

  ByteReader reader_;
  std::string_view postings_;
  char term_[kLongestTerm + kShortSuffix] = {};
  size_t size_ = 0;
  size_t shared_ = 0;
};

}  // namespace tandem
