// The two inverted indexes. Each is a set of immutable segments: an update appends a small one,
// and segments of like size are merged, leaving out the contents that are gone.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "index/store/block.h"
#include "index/store/schema.h"

namespace tandem {

enum class Dictionary : char {
  kWords = 'w',  // Every term of a text, comments and strings included.
  kNames = 'n',  // The names of its definitions.
};

struct TermHit {
  ContentId content;
  uint32_t count;  // At most kMaxPostingCount.
};

// The contents that hold `term`, in no order. Some may be gone.
std::vector<TermHit> LookUpTerm(lmdb::Transaction& transaction, Dictionary dictionary,
                                std::string_view term);

// A block, with what it takes to tell whose its postings are. It lasts as long as the transaction,
// and any thread may use it. A damaged one reads as empty, and its transaction then knows.
struct SegmentBlock {
  BlockReader Read() const { return BlockReader(terms.Value().value_or("")); }
  // kNoContent for a document that is to be ignored.
  ContentId ContentOf(size_t document) const;

  // Its terms sort after the first of these, and end with the second.
  std::string_view after;
  std::string_view last;
  lmdb::Unchecked terms;
  // Of a block of names only; see letters.h.
  lmdb::Unchecked letters;
  std::string_view ids;
};

std::vector<SegmentBlock> BlocksOf(lmdb::Transaction& transaction, Dictionary dictionary);

// `documents` gives the content of each document that `blocks` name, or kNoContent to ignore it.
// Merges segments if that leaves too many of one size.
void AddSegment(lmdb::Transaction& transaction, Dictionary dictionary,
                std::span<const ContentId> documents, std::span<const Block> blocks);

// Rewrites each segment in which most contents are gone.
void CompactSegments(lmdb::Transaction& transaction, Dictionary dictionary);

}  // namespace tandem
