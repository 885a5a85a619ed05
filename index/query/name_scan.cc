#include "index/query/name_scan.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

namespace tandem {
namespace {

constexpr size_t kBlocksPerTask = 128;

// The best names so far. Any thread may use it.
class Podium {
 public:
  explicit Podium(size_t places) : places_(places) {}

  // A name that scores worse has no place.
  uint32_t worst() const { return worst_.load(std::memory_order_relaxed); }

  void Add(ScoredName name) {
    const std::lock_guard lock(mutex_);
    names_.push_back(std::move(name));
    if (names_.size() < 2 * places_) return;
    KeepBest(names_, places_);
    if (names_.size() == places_) worst_ = names_.back().score;
  }

  std::vector<ScoredName> Take() {
    KeepBest(names_, places_);
    return std::move(names_);
  }

 private:
  const size_t places_;
  std::atomic<uint32_t> worst_ = UINT32_MAX;
  std::mutex mutex_;
  std::vector<ScoredName> names_;
};

// Lists the places in a block of the names whose letters may fit.
template <class Scorer>
void Sift(std::string_view letters, const Scorer& scorer, std::vector<uint32_t>& places) {
  places.resize(letters.size() / sizeof(Letters));
  size_t count = 0;
  for (size_t place = 0; place < places.size(); ++place) {
    Letters of_name = 0;
    std::memcpy(&of_name, letters.data() + place * sizeof of_name, sizeof of_name);
    places[count] = place;
    count += scorer.MayFit(of_name) ? 1 : 0;
  }
  places.resize(count);
}

template <class Scorer>
void Score(const SegmentBlock& block, std::span<const uint32_t> places, Scorer& scorer,
           Podium& podium) {
  BlockReader reader = block.Read();
  uint32_t next = 0;
  for (const uint32_t place : places) {
    size_t shared = SIZE_MAX;
    for (; next <= place; ++next) {
      if (!reader.Next()) return;
      shared = std::min(shared, reader.shared());
    }
    const uint32_t worst = podium.worst();
    const std::optional<uint32_t> score = scorer(reader.term(), shared, worst);
    if (!score || *score > worst) continue;
    ScoredName found{*score, std::string(reader.term())};
    for (const auto [document, count] : reader.Postings()) {
      found.definers.push_back({block.ContentOf(document), count});
    }
    podium.Add(std::move(found));
  }
}

template <class Scorer>
std::vector<ScoredName> Scan(const Snapshot& snapshot, const Scorer& prototype, size_t count) {
  std::vector<SegmentBlock> blocks;
  snapshot.WithStore([&](const StoreReader& store) { blocks = store.Blocks(Dictionary::kNames); });
  Podium podium(count);
  snapshot.InParallel(blocks.size() / kBlocksPerTask + 1, [&](size_t task) {
    Scorer scorer = prototype;
    std::vector<uint32_t> places;
    const size_t end = std::min(blocks.size(), (task + 1) * kBlocksPerTask);
    for (size_t i = task * kBlocksPerTask; i < end; ++i) {
      Sift(blocks[i].letters.Value().value_or(""), scorer, places);
      if (!places.empty()) Score(blocks[i], places, scorer, podium);
    }
  });
  return podium.Take();
}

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
                                        size_t count) {
  return Scan(snapshot, scorer, count);
}

std::vector<ScoredName> BestStoredNames(const Snapshot& snapshot, const NearScorer& scorer,
                                        size_t count) {
  return Scan(snapshot, scorer, count);
}

}  // namespace tandem
