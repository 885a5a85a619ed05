#include "index/query/name_scan.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <mutex>
#include <utility>

namespace tandem {
namespace {

constexpr size_t kBlocksPerTask = 128;

// The best names so far. Any thread may use it.
class Podium {
 public:
  Podium(size_t places, const ContentFilter& filter) : places_(places), filter_(filter) {}

  // A name that scores worse has no place.
  uint32_t worst() const { return worst_.load(std::memory_order_relaxed); }

  void Add(ScoredName name) {
    const std::lock_guard lock(mutex_);
    if (filter_ && std::ranges::none_of(name.definers, std::cref(filter_), &TermHit::content))
      return;
    names_.push_back(std::move(name));
    if (names_.size() >= 2 * places_) Settle();
  }

  // For when no other thread is adding.
  void Settle() {
    KeepBest(names_, places_);
    if (!names_.empty() && names_.size() == places_) worst_ = names_.back().score;
  }

  std::vector<ScoredName> Take() { return std::move(names_); }

 private:
  const size_t places_;
  const ContentFilter& filter_;
  std::atomic<uint32_t> worst_ = UINT32_MAX;
  std::mutex mutex_;
  std::vector<ScoredName> names_;
};

void Prefetch(std::string_view bytes) {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < bytes.size(); at += kCacheLine) __builtin_prefetch(&bytes[at], 0, 2);
}

using Blocks = std::vector<const SegmentBlock*>;

template <class Scorer>
class NameScan {
 public:
  NameScan(const Snapshot& snapshot, const Scorer& scorer, size_t count,
           const ContentFilter& filter)
      : snapshot_(snapshot), prototype_(scorer), podium_(count, filter) {
    snapshot.WithStore([&](const StoreReader& store) { all_ = store.Blocks(Dictionary::kNames); });
  }

  template <class Test>
  Blocks BlocksWhere(const Test& test) const {
    Blocks blocks;
    for (const SegmentBlock& block : all_) {
      if (test(block)) blocks.push_back(&block);
    }
    return blocks;
  }

  // Scores the names in `blocks`. If `floor` is given, each scores at least its size more than
  // that. Returns those blocks that it put off, since no name in them holds `run`.
  Blocks Pass(const Blocks& blocks, std::optional<uint32_t> floor = {}, std::string_view run = {}) {
    std::vector<Blocks> put_off((blocks.size() + kBlocksPerTask - 1) / kBlocksPerTask);
    snapshot_.InParallel(put_off.size(), [&](size_t task) {
      const auto rest = std::span(blocks).subspan(task * kBlocksPerTask);
      put_off[task] = Task(rest.first(std::min(rest.size(), kBlocksPerTask)), floor, run);
    });
    podium_.Settle();
    Blocks joined;
    for (const Blocks& some : put_off) joined.insert(joined.end(), some.begin(), some.end());
    return joined;
  }

  std::vector<ScoredName> Take() { return podium_.Take(); }

 private:
  // Waiting for memory would take as long as the work, so each step fetches for a later one.
  Blocks Task(std::span<const SegmentBlock* const> blocks, std::optional<uint32_t> floor,
              std::string_view run) {
    Scorer scorer = prototype_;
    Blocks put_off;
    std::vector<uint32_t> places;
    std::vector<uint32_t> next_places;
    for (size_t i = 0; i <= blocks.size(); ++i) {
      const uint32_t worst = podium_.worst();
      if (floor && worst <= *floor) break;
      if (i + 2 < blocks.size()) Prefetch(blocks[i + 2]->letters.stored);
      std::swap(places, next_places);
      if (i < blocks.size()) {
        const BlockLetters letters(blocks[i]->letters.Value().value_or(""));
        Sift(letters, floor ? worst - *floor : kMaxTermBytes, next_places);
        if (!next_places.empty() && !letters.MayHold(run)) {
          put_off.push_back(blocks[i]);
          next_places.clear();
        }
        if (!next_places.empty()) Prefetch(blocks[i]->terms.stored);
      }
      if (!places.empty()) Score(*blocks[i - 1], places, scorer);
    }
    return put_off;
  }

  // Lists the places of the names whose letters may fit, and which may be short enough.
  void Sift(const BlockLetters& letters, size_t longest, std::vector<uint32_t>& places) const {
    places.resize(letters.size());
    size_t count = 0;
    for (size_t place = 0; place < places.size(); ++place) {
      places[count] = place;
      count += prototype_.MayFit(letters[place]) ? 1 : 0;
    }
    places.resize(count);
    if (longest >= kMaxTermBytes) return;
    // A name has at least as many characters as bits.
    std::erase_if(places, [&](uint32_t place) {
      return std::cmp_greater(std::popcount(letters[place]), longest);
    });
  }

  void Score(const SegmentBlock& block, std::span<const uint32_t> places, Scorer& scorer) {
    BlockReader reader = block.Read();
    uint32_t next = 0;
    for (const uint32_t place : places) {
      size_t shared = SIZE_MAX;
      for (; next <= place; ++next) {
        if (!reader.Next()) return;
        shared = std::min(shared, reader.shared());
      }
      const uint32_t worst = podium_.worst();
      const std::optional<uint32_t> score = scorer(reader.term(), shared, worst);
      if (!score || *score > worst) continue;
      ScoredName found{*score, std::string(reader.term())};
      for (const auto [document, count] : reader.Postings()) {
        found.definers.push_back({block.ContentOf(document), count});
      }
      podium_.Add(std::move(found));
    }
  }

  const Snapshot& snapshot_;
  const Scorer& prototype_;
  std::vector<SegmentBlock> all_;
  Podium podium_;
};

}  // namespace

void KeepBest(std::vector<ScoredName>& names, size_t count) {
  std::ranges::sort(names, [](const ScoredName& a, const ScoredName& b) {
    return std::tie(a.score, a.name) < std::tie(b.score, b.name);
  });
  std::vector<ScoredName> best;
  for (ScoredName& name : names) {
    if (!best.empty() && best.back().name == name.name) {
      std::ranges::copy(name.definers, std::back_inserter(best.back().definers));
    } else if (best.size() < count) {
      best.push_back(std::move(name));
    }
  }
  names = std::move(best);
}

std::vector<ScoredName> BestStoredNames(const Snapshot& snapshot, const FuzzyScorer& scorer,
                                        size_t count, const ContentFilter& filter) {
  // The blocks that may hold the best fits go first, and often leave no place for the others.
  NameScan scan(snapshot, scorer, count, filter);
  const auto may_lead = [&](const SegmentBlock& block) {
    return scorer.MayLeadBetween(block.after, block.last);
  };
  scan.Pass(scan.BlocksWhere(may_lead));
  const Blocks without_runs =
      scan.Pass(scan.BlocksWhere(std::not_fn(may_lead)), FuzzyScorer::kBestUnled, scorer.pattern());
  scan.Pass(without_runs, FuzzyScorer::kBestWithoutRun);
  return scan.Take();
}

std::vector<ScoredName> BestStoredNames(const Snapshot& snapshot, const NearScorer& scorer,
                                        size_t count, const ContentFilter& filter) {
  NameScan scan(snapshot, scorer, count, filter);
  scan.Pass(scan.BlocksWhere([](const SegmentBlock& /*block*/) { return true; }));
  return scan.Take();
}

}  // namespace tandem
