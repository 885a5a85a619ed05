#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory_resource>
#include <string_view>
#include <vector>

#include "index/store/block.h"

namespace tandem {

// Collects the terms of documents 0, 1, 2 and so on, and sorts them into blocks.
class SegmentBuilder {
 public:
  // Records one occurrence in the current document.
  void Add(std::string_view term);
  // Moves on to the next document.
  void EndDocument();

  std::vector<Block> Finish() const;

 private:
  struct Occurrence {
    uint32_t term;
    Posting posting;
  };

  std::pmr::monotonic_buffer_resource term_bytes_;
  // For each term, the index of its latest occurrence.
  absl::flat_hash_map<std::string_view, uint32_t> latest_;
  std::vector<Occurrence> occurrences_;
  uint32_t document_ = 0;
  uint32_t document_start_ = 0;
};

}  // namespace tandem
