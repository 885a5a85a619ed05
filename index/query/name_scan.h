// One pass over the store's dictionary of names, for those that fit a pattern best.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "index/model/snapshot.h"
#include "index/query/name_scores.h"

namespace tandem {

struct ScoredName {
  uint32_t score = 0;
  std::string name;
  // The contents that define it. Some may be gone.
  std::vector<TermHit> definers;
};

// Sorts `names` best first, joins those that are the same, and keeps at most `count`.
void KeepBest(std::vector<ScoredName>& names, size_t count);

// Is called by one thread at a time.
using ContentFilter = std::function<bool(ContentId)>;

// At most `count` names, best first. With a filter, only those that a content that passes defines.
std::vector<ScoredName> BestStoredNames(const Snapshot& snapshot, const FuzzyScorer& scorer,
                                        size_t count, const ContentFilter& filter = {});
std::vector<ScoredName> BestStoredNames(const Snapshot& snapshot, const NearScorer& scorer,
                                        size_t count, const ContentFilter& filter = {});

}  // namespace tandem
