#include "index/store/segments.h"

#include <algorithm>
#include <bit>
#include <map>

#include "index/store/letters.h"
#include "index/store/terms.h"

namespace tandem {
namespace {

constexpr size_t kMergeWidth = 8;
// Segments this large are few, and merging them would hold up the writer.
constexpr uint64_t kLargestMergedBytes = 2 << 20;

// A row of table::kSegments.
struct Segment {
  Segment(std::string_view row_key, std::string_view value) : key(row_key) {
    ByteReader reader(value);
    bytes = reader.Varint();
    ids = reader.rest();
  }

  std::string_view block_prefix() const { return key.substr(1); }
  size_t document_count() const { return ids.size() / sizeof(ContentId); }
  ContentId ContentOf(size_t document) const {
    return SegmentBlock{.ids = ids}.ContentOf(document);
  }

  std::string_view key;
  uint64_t bytes;
  std::string_view ids;
};

// The views last until the transaction's next write.
std::vector<Segment> SegmentsOf(lmdb::Transaction& transaction, Dictionary dictionary) {
  std::vector<Segment> segments;
  transaction.Scan(table::kSegments, std::string(1, static_cast<char>(dictionary)),
                   [&](std::string_view key, std::string_view value) {
                     segments.emplace_back(key, value);
                     return true;
                   });
  return segments;
}

bool Exists(lmdb::Transaction& transaction, ContentId content) {
  return transaction.Get(table::kContents, FixedKey(content)).has_value();
}

void Write(lmdb::Transaction& transaction, Dictionary dictionary,
           std::span<const ContentId> documents, std::span<const Block> blocks) {
  if (blocks.empty()) return;
  const std::string prefix = FixedKey(AddToCounter(transaction, "segments", 1));
  uint64_t bytes = documents.size_bytes();
  for (const Block& block : blocks) {
    const std::string key = prefix + block.last_term;
    transaction.Append(table::kBlocks, key, block.bytes);
    if (dictionary == Dictionary::kNames) {
      transaction.Append(table::kLetters, key, BlockLetters::Encode(block.bytes));
    }
    bytes += block.bytes.size();
  }
  std::string value;
  AppendVarint(bytes, value);
  for (const ContentId content : documents) AppendFixed(content, value);
  transaction.Put(table::kSegments, static_cast<char>(dictionary) + prefix, value);
}

// One of the segments being merged, read term by term.
class MergeSource {
 public:
  // Appends the segment's living contents to `merged_documents`.
  MergeSource(lmdb::Transaction& transaction, const Segment& segment,
              std::vector<ContentId>& merged_documents, std::vector<std::string>& block_keys) {
    for (size_t document = 0; document < segment.document_count(); ++document) {
      const ContentId content = segment.ContentOf(document);
      const bool lives = Exists(transaction, content);
      renumbered_.push_back(lives ? merged_documents.size() : kDropped);
      if (lives) merged_documents.push_back(content);
    }
    transaction.Scan(table::kBlocks, segment.block_prefix(), [&](auto key, auto block) {
      block_keys.emplace_back(key);
      blocks_.push_back(block);
      return true;
    });
    Advance();
  }

  bool done() const { return done_; }
  std::string_view term() const { return reader_.term(); }

  void TakePostings(std::vector<Posting>& merged) {
    for (const auto [document, count] : reader_.Postings()) {
      if (document < renumbered_.size() && renumbered_[document] != kDropped) {
        merged.push_back({renumbered_[document], count});
      }
    }
    Advance();
  }

 private:
  static constexpr uint32_t kDropped = UINT32_MAX;

  void Advance() {
    while (!done_ && !reader_.Next()) {
      done_ = next_block_ == blocks_.size();
      if (!done_) reader_ = BlockReader(blocks_[next_block_++]);
    }
  }

  std::vector<uint32_t> renumbered_;
  std::vector<std::string_view> blocks_;
  size_t next_block_ = 0;
  BlockReader reader_{{}};
  bool done_ = false;
};

void Merge(lmdb::Transaction& transaction, Dictionary dictionary,
           std::span<const Segment> segments) {
  std::vector<ContentId> documents;
  std::vector<std::string> block_keys;
  std::vector<std::string> segment_keys;
  std::vector<MergeSource> sources;
  for (const Segment& segment : segments) {
    sources.emplace_back(transaction, segment, documents, block_keys);
    segment_keys.emplace_back(segment.key);
  }

  BlockWriter writer;
  std::string term;
  std::vector<Posting> postings;
  for (;;) {
    const MergeSource* least = nullptr;
    for (const MergeSource& source : sources) {
      if (!source.done() && (least == nullptr || source.term() < least->term())) least = &source;
    }
    if (least == nullptr) break;
    term = least->term();
    postings.clear();
    for (MergeSource& source : sources) {
      if (!source.done() && source.term() == term) source.TakePostings(postings);
    }
    if (!postings.empty()) writer.Add(term, postings);
  }

  for (const std::string& key : block_keys) {
    transaction.Delete(table::kBlocks, key);
    transaction.Delete(table::kLetters, key);
  }
  for (const std::string& key : segment_keys) transaction.Delete(table::kSegments, key);
  Write(transaction, dictionary, documents, std::move(writer).Finish());
}

// Sizes within a factor of eight share a tier.
bool MergeOneFullTier(lmdb::Transaction& transaction, Dictionary dictionary) {
  std::map<int, std::vector<Segment>> tiers;
  for (const Segment& segment : SegmentsOf(transaction, dictionary)) {
    if (segment.bytes >= kLargestMergedBytes) continue;
    std::vector<Segment>& tier = tiers[(std::bit_width(segment.bytes >> 12) + 2) / 3];
    tier.push_back(segment);
    if (tier.size() == kMergeWidth) {
      Merge(transaction, dictionary, tier);
      return true;
    }
  }
  return false;
}

bool CompactOneSegment(lmdb::Transaction& transaction, Dictionary dictionary, std::string& after) {
  for (const Segment& segment : SegmentsOf(transaction, dictionary)) {
    if (segment.key <= after) continue;
    after = segment.key;
    size_t living = 0;
    for (size_t document = 0; document < segment.document_count(); ++document) {
      living += Exists(transaction, segment.ContentOf(document)) ? 1 : 0;
    }
    if (living * 2 < segment.document_count()) {
      Merge(transaction, dictionary, {&segment, 1});
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<TermHit> LookUpTerm(lmdb::Transaction& transaction, Dictionary dictionary,
                                std::string_view term) {
  term = CutTerm(term);
  std::vector<TermHit> hits;
  for (const Segment& segment : SegmentsOf(transaction, dictionary)) {
    const auto search = [&](std::string_view /*key*/, std::string_view block) {
      for (BlockReader reader(block); reader.Next() && reader.term() <= term;) {
        if (reader.term() != term) continue;
        for (const auto [document, count] : reader.Postings()) {
          hits.push_back({segment.ContentOf(document), count});
        }
      }
      return false;
    };
    // Blocks are keyed by their last term, so only the first at or after `term` can hold it.
    transaction.Scan(table::kBlocks, segment.block_prefix(), search,
                     std::string(segment.block_prefix()).append(term));
  }
  return hits;
}

ContentId SegmentBlock::ContentOf(size_t document) const {
  if (document >= ids.size() / sizeof(ContentId)) return kNoContent;
  return ByteReader(ids.substr(document * sizeof(ContentId))).Fixed<ContentId>();
}

std::vector<SegmentBlock> BlocksOf(lmdb::Transaction& transaction, Dictionary dictionary) {
  std::vector<SegmentBlock> blocks;
  if (dictionary == Dictionary::kNames) blocks.reserve(transaction.Count(table::kLetters));
  for (const Segment& segment : SegmentsOf(transaction, dictionary)) {
    const size_t first = blocks.size();
    for (const lmdb::Unchecked& terms :
         transaction.Collect(table::kBlocks, segment.block_prefix())) {
      const std::string_view after = blocks.size() > first ? blocks.back().last : "";
      const std::string_view last = terms.key.substr(segment.block_prefix().size());
      blocks.push_back({.after = after, .last = last, .terms = terms, .ids = segment.ids});
    }
    if (dictionary != Dictionary::kNames) continue;
    const std::vector<lmdb::Unchecked> letters =
        transaction.Collect(table::kLetters, segment.block_prefix());
    if (first + letters.size() != blocks.size()) {
      transaction.ReportDamage();
      return {};
    }
    for (size_t i = 0; i < letters.size(); ++i) blocks[first + i].letters = letters[i];
  }
  return blocks;
}

void AddSegment(lmdb::Transaction& transaction, Dictionary dictionary,
                std::span<const ContentId> documents, std::span<const Block> blocks) {
  if (blocks.empty()) return;
  Write(transaction, dictionary, documents, blocks);
  while (MergeOneFullTier(transaction, dictionary)) {
  }
}

void CompactSegments(lmdb::Transaction& transaction, Dictionary dictionary) {
  for (std::string after; CompactOneSegment(transaction, dictionary, after);) {
  }
}

}  // namespace tandem
