// Finds the stretches of a file that resemble a search, in time that is linear in both.
//
// Each line of the search votes for the offsets, or diagonals, at which the file has it, the rarest
// lines first. Only the leading diagonals are then aligned line by line, within a narrow band.
// Comparing the search with every window of the file, by edit distance, takes seconds instead.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "editing/diff.h"
#include "editing/document.h"

namespace tandem::editing {

// A line of the search and an equal one of the file.
struct LinePair {
  uint32_t search;
  uint32_t file;

  auto operator<=>(const LinePair&) const = default;
};

struct Region {
  std::vector<LinePair> pairs;  // In order, at least one, and none of blank lines.
  // More for each pair and each line that is nearly equal, less for each line inserted or deleted.
  int64_t score = 0;
  uint32_t gaps = 0;  // Those lines.
};

// What a pair adds to a score at most.
inline constexpr int kPairScore = 8;

// The best first. Several may be the same place, aligned differently. The place at `hint` is among
// them if it has any likeness.
std::vector<Region> FindRegions(std::span<const Line> search, const Document& document,
                                std::optional<LineSpan> hint);

// Where the search would start if its longest line were the line of the file that is spelt most
// like it. For when no whole line matches.
std::optional<uint32_t> StartBySpelling(std::span<const Line> search, const LooseText& file);

}  // namespace tandem::editing
