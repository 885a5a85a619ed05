#include "editing/matching/regions.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <bitset>
#include <numeric>
#include <tuple>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

using Id = LooseText::Id;

constexpr size_t kMaxSearchLines = 10'000;
constexpr size_t kMaxVotes = 20'000;
constexpr size_t kDiagonalsAligned = 12;
// How many more lines may have been inserted than deleted, or the reverse.
constexpr int kBand = 32;
constexpr int kGapCost = 2;
// What a line counts less if it is only nearly equal, or if it stands at another depth.
constexpr int kNearCost = 3;
constexpr int kDepthCost = 2;
// How much of two lines is compared to tell whether they are nearly equal.
constexpr size_t kMaxBytesCompared = 100;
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

// Whether half of the shorter one, and more than a letter or two, is at an end of the other.
bool AreNear(std::string_view one, std::string_view other) {
  const size_t size = std::min({one.size(), other.size(), kMaxBytesCompared});
  const size_t head =
      std::mismatch(one.begin(), one.begin() + size, other.begin()).first - one.begin();
  const size_t tail =
      std::mismatch(one.rbegin(), one.rbegin() + size, other.rbegin()).first - one.rbegin();
  return head == std::min(one.size(), kMaxBytesCompared) ||
         (head + tail > 3 && (head + tail) * 2 >= size);
}

// The lines of a search that are not blank, to be compared with those of a file.
class Lines {
 public:
  Lines(std::span<const Line> search, const Document& document)
      : search_(search), document_(document) {
    for (uint32_t line = 0; line < search.size() && ids_.size() < kMaxSearchLines; ++line) {
      if (search[line].blank()) continue;
      ids_.push_back(file().IdOf(keys_.emplace_back(KeyOf(search[line].body))));
      lines_.push_back(line);
    }
    known_.insert(ids_.begin(), ids_.end());
  }

  std::span<const Id> ids() const { return ids_; }
  const LooseText& file() const { return document_.loose(); }
  LinePair LinesOf(LinePair ranks) const {
    return {lines_[ranks.search], file().LineOfRank(ranks.file)};
  }
  bool AreEqual(LinePair ranks) const {
    return ids_[ranks.search] == file().ids_by_rank()[ranks.file];
  }

  int Score(LinePair ranks) const {
    const LinePair lines = LinesOf(ranks);
    const bool equal = AreEqual(ranks);
    // A line that the search has too is itself, and no changed form of another.
    if (!equal && (known_.contains(file().ids_by_rank()[ranks.file]) ||
                   !AreNear(keys_[ranks.search], file().Key(lines.file))))
      return 0;
    const Line& given = search_[lines.search];
    const std::string_view real = document_.lines().LineText(lines.file);
    const bool level = real.starts_with(given.indent) && !IsSpace(real[given.indent.size()]);
    // Brackets are everywhere, so one is not worth a leap over other lines.
    const int share = given.body.size() <= 3 && !IsWordByte(given.body[0]) ? 2 : 1;
    return kPairScore / share - (equal ? 0 : kNearCost / share) - (level ? 0 : kDepthCost);
  }

 private:
  std::span<const Line> search_;
  const Document& document_;
  std::vector<std::string> keys_;
  std::vector<Id> ids_;
  absl::flat_hash_set<Id> known_;
  std::vector<uint32_t> lines_;
};

// Aligns the lines after `anchor` if `step` is 1, or those before it if -1, as far as that pays.
void Extend(const Lines& lines, LinePair anchor, int step, Region& region) {
  const std::span<const Id> search = lines.ids();
  const std::span<const Id> file = lines.file().ids_by_rank();
  const int rows = step > 0 ? search.size() - anchor.search - 1 : anchor.search;
  const int64_t columns = step > 0 ? file.size() - anchor.file - 1 : anchor.file;
  const auto pair_at = [&](int i, int j) {
    return LinePair{anchor.search + step * i, anchor.file + step * j};
  };
  // A row has a cell outside the band at each end, which stays unreachable.
  constexpr size_t kWidth = 2 * kBand + 3;
  std::vector<int> table((rows + 1) * kWidth, INT32_MIN / 2);
  const auto index = [](int i, int j) { return i * kWidth + (j - i + kBand + 1); };
  const auto cell = [&](int i, int j) -> int& { return table[index(i, j)]; };
  // Past a gap only an equal line counts, or any list of like lines would be worth a leap.
  std::vector<bool> straight(table.size());
  straight[index(0, 0)] = true;
  const auto diagonal = [&](int i, int j) {
    const LinePair pair = pair_at(i, j);
    const bool counts = straight[index(i - 1, j - 1)] || lines.AreEqual(pair);
    return cell(i - 1, j - 1) + (counts ? lines.Score(pair) : 0);
  };
  int best_i = 0;
  int best_j = 0;
  for (int i = 0; i <= rows; ++i) {
    for (int j = std::max(0, i - kBand); j <= std::min<int64_t>(columns, i + kBand); ++j) {
      if (i == 0 || j == 0) {
        cell(i, j) = -(i + j) * kGapCost;
        continue;
      }
      const int paired = diagonal(i, j);
      cell(i, j) = std::max({paired, cell(i - 1, j) - kGapCost, cell(i, j - 1) - kGapCost});
      straight[index(i, j)] = cell(i, j) == paired;
      if (cell(i, j) > cell(best_i, best_j)) std::tie(best_i, best_j) = std::pair(i, j);
    }
  }
  region.score += cell(best_i, best_j);
  int i = best_i;
  int j = best_j;
  while (i > 0 && j > 0) {
    if (straight[index(i, j)]) {
      if (lines.AreEqual(pair_at(i, j))) region.pairs.push_back(pair_at(i, j));
      --i;
      --j;
    } else {
      --(cell(i, j) == cell(i - 1, j) - kGapCost ? i : j);
      ++region.gaps;
    }
  }
  region.gaps += i + j;
}

}  // namespace

std::vector<Region> FindRegions(std::span<const Line> search, const Document& document,
                                std::optional<LineSpan> hint) {
  const Lines lines(search, document);
  const LooseText& file = lines.file();
  std::vector<Diagonal> diagonals = Vote(lines.ids(), file);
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
    Region region{{diagonal.anchor}, lines.Score(diagonal.anchor)};
    for (const int step : {-1, 1}) Extend(lines, diagonal.anchor, step, region);
    std::ranges::sort(region.pairs);
    for (LinePair& pair : region.pairs) pair = lines.LinesOf(pair);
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
