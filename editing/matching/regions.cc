#include "editing/matching/regions.h"

#include <algorithm>
#include <bitset>
#include <numeric>
#include <tuple>

namespace tandem::editing {
namespace {

using Id = LooseText::Id;

constexpr size_t kMaxSearchLines = 10'000;
constexpr size_t kMaxVotes = 20'000;
constexpr size_t kDiagonalsAligned = 12;
// How many more lines may have been inserted than deleted, or the reverse.
constexpr int kBand = 32;
constexpr int kPairScore = 4;
constexpr size_t kMaxBytesSpelt = size_t{4} << 20;

// Lines are counted by rank from here on, so that blank ones shift nothing.
struct Diagonal {
  int64_t offset = 0;
  uint32_t votes = 0;
  LinePair anchor{};  // Its rarest line.
};

std::vector<Diagonal> Vote(std::span<const Id> search, const LooseText& file) {
  std::vector<uint32_t> order(search.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return file.RanksOf(search[i]).size(); });
  absl::flat_hash_map<int64_t, Diagonal> by_offset;
  size_t votes = 0;
  for (const uint32_t i : order) {
    const std::span<const uint32_t> ranks = file.RanksOf(search[i]);
    // A line votes everywhere or nowhere, lest one of many equal places seem to lead.
    if (votes > 0 && votes + ranks.size() > kMaxVotes) break;
    votes += ranks.size();
    for (const uint32_t rank : ranks) {
      const int64_t offset = int64_t{rank} - i;
      ++by_offset.try_emplace(offset, Diagonal{offset, 0, {i, rank}}).first->second.votes;
    }
  }
  std::vector<Diagonal> diagonals;
  for (const auto& [offset, diagonal] : by_offset) diagonals.push_back(diagonal);
  return diagonals;
}

// Aligns the lines after `anchor` if `step` is 1, or those before it if -1, as far as that pays.
void Extend(std::span<const Id> search, std::span<const Id> file, LinePair anchor, int step,
            Region& region) {
  const int rows = step > 0 ? search.size() - anchor.search - 1 : anchor.search;
  const int64_t columns = step > 0 ? file.size() - anchor.file - 1 : anchor.file;
  const auto pair_at = [&](int i, int j) {
    return LinePair{anchor.search + step * i, anchor.file + step * j};
  };
  const auto gain = [&](int i, int j) {
    const LinePair pair = pair_at(i, j);
    return search[pair.search] == file[pair.file] ? kPairScore : 0;
  };
  // A row has a cell outside the band at each end, which stays unreachable.
  constexpr size_t kWidth = 2 * kBand + 3;
  std::vector<int> table((rows + 1) * kWidth, INT32_MIN / 2);
  const auto cell = [&](int i, int j) -> int& { return table[i * kWidth + (j - i + kBand + 1)]; };
  int best_i = 0;
  int best_j = 0;
  for (int i = 0; i <= rows; ++i) {
    for (int j = std::max(0, i - kBand); j <= std::min<int64_t>(columns, i + kBand); ++j) {
      cell(i, j) =
          i == 0 || j == 0
              ? -(i + j)
              : std::max({cell(i - 1, j - 1) + gain(i, j), cell(i - 1, j) - 1, cell(i, j - 1) - 1});
      if (cell(i, j) > cell(best_i, best_j)) std::tie(best_i, best_j) = std::pair(i, j);
    }
  }
  region.score += cell(best_i, best_j);
  for (int i = best_i, j = best_j; i > 0 && j > 0;) {
    if (cell(i, j) == cell(i - 1, j - 1) + gain(i, j)) {
      if (gain(i, j) > 0) region.pairs.push_back(pair_at(i, j));
      --i;
      --j;
    } else {
      --(cell(i, j) == cell(i - 1, j) - 1 ? i : j);
    }
  }
}

}  // namespace

std::vector<Region> FindRegions(std::span<const Line> search, const LooseText& file,
                                std::optional<LineSpan> hint) {
  std::vector<Id> ids;
  std::vector<uint32_t> lines;
  for (uint32_t line = 0; line < search.size() && ids.size() < kMaxSearchLines; ++line) {
    if (search[line].blank()) continue;
    ids.push_back(file.IdOf(KeyOf(search[line].body)));
    lines.push_back(line);
  }
  std::vector<Diagonal> diagonals = Vote(ids, file);
  const auto leaders_end = diagonals.begin() + std::min(diagonals.size(), kDiagonalsAligned);
  const int64_t hinted = hint ? file.RankOfLine(hint->begin) : 0;
  const auto distance = [&](const Diagonal& one) { return std::abs(one.offset - hinted); };
  std::ranges::partial_sort(diagonals, leaders_end, {}, [&](const Diagonal& one) {
    return std::tuple(-int64_t{one.votes}, distance(one), one.offset);
  });
  std::vector<Diagonal> chosen(diagonals.begin(), leaders_end);
  if (hint && leaders_end != diagonals.end()) {
    chosen.push_back(*std::ranges::min_element(
        diagonals, {}, [&](const Diagonal& one) { return std::pair(distance(one), one.offset); }));
  }

  std::vector<Region> regions;
  for (const Diagonal& diagonal : chosen) {
    Region region{{diagonal.anchor}, kPairScore};
    for (const int step : {-1, 1}) Extend(ids, file.ids_by_rank(), diagonal.anchor, step, region);
    std::ranges::sort(region.pairs);
    for (LinePair& pair : region.pairs) pair = {lines[pair.search], file.LineOfRank(pair.file)};
    regions.push_back(std::move(region));
  }
  std::ranges::stable_sort(regions, std::greater(), &Region::score);
  return regions;
}

std::optional<uint32_t> StartBySpelling(std::span<const Line> search, const LooseText& file) {
  const auto longest =
      std::ranges::max_element(search, {}, [](const Line& line) { return line.body.size(); });
  const std::string key = KeyOf(longest->body);
  // Pairs of neighbouring bytes, with the case of letters folded.
  const auto bigram = [](std::string_view text, size_t at) {
    return (static_cast<uint8_t>(text[at - 1]) | 0x20) << 8 | static_cast<uint8_t>(text[at]) | 0x20;
  };
  std::bitset<1 << 16> wanted;
  for (size_t at = 1; at < key.size(); ++at) wanted[bigram(key, at)] = true;

  std::optional<uint32_t> nearest;
  double best = 0;
  for (uint32_t rank = 0; rank < file.ids_by_rank().size(); ++rank) {
    const uint32_t line = file.LineOfRank(rank);
    if (file.KeyStart(line) > kMaxBytesSpelt) break;
    const std::string_view other = file.Key(line).substr(0, kMaxBytesSpelt);
    size_t shared = 0;
    for (size_t at = 1; at < other.size(); ++at) shared += wanted[bigram(other, at)] ? 1 : 0;
    const double likeness = 1.0 * std::min(shared, key.size()) / (key.size() + other.size());
    if (likeness <= best) continue;
    best = likeness;
    nearest = line - std::min<uint32_t>(line, longest - search.begin());
  }
  return nearest;
}

}  // namespace tandem::editing
