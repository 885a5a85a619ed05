// The first pass of ranking: how often each file holds each of a goal's terms.
#pragma once

#include <span>
#include <vector>

#include "index/lookup/search.h"
#include "index/rank/goal.h"

namespace tandem::rank {

// Counts from the store's two dictionaries, and reads the files that those do not describe yet.
class Tally {
 public:
  struct Counts {
    uint32_t in_text = 0;
    uint32_t in_names = 0;
  };

  // `files` are sorted by path, and lie under `scope`.
  Tally(Search& search, const Goal& goal, std::span<const SnapshotFile> files,
        const std::string& scope);

  // For each term.
  std::span<const Counts> CountsOf(size_t file) const {
    return std::span(counts_).subspan(rows_[file] * width_, width_);
  }
  uint32_t WordsIn(size_t file) const { return words_[rows_[file]]; }
  // The terms that are the whole name of something that it defines.
  TermSet DefinedIn(size_t file) const { return defined_[rows_[file]]; }

 private:
  void Add(size_t row, const Match& match, Dictionary dictionary, uint32_t count);
  void ScanStore(Search& search, const Goal& goal, std::span<const SnapshotFile> files);
  void ReadNumbers(Search& search, const Goal& goal, std::span<const SnapshotFile> files);
  void ReadUnstored(Search& search, const Goal& goal, std::span<const SnapshotFile> files);

  size_t width_;
  // Files with one content share the row of the first.
  std::vector<size_t> rows_;
  std::vector<Counts> counts_;
  std::vector<uint32_t> words_;
  std::vector<TermSet> defined_;
};

}  // namespace tandem::rank
