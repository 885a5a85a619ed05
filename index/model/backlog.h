// The changes on disk that the store has not taken in yet. At a cold start that is every file.
// Queries read these files directly, as grep would, which is why an answer is right at once.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "index/files/tracker.h"
#include "index/store/store_reader.h"

namespace tandem {

struct Change {
  FoundFile file;
  bool removed = false;
  bool stamp_trusted = false;
  bool created = false;
  // Set, under the indexer's lock, while a worker has it in hand.
  mutable bool claimed = false;
  // What its `#!` line says, once a query has looked. Accessed atomically.
  mutable Language language = Language::kNone;
  mutable bool language_known = false;
};

using ChangePtr = std::shared_ptr<const Change>;

// Immutable, so that a snapshot can keep one. At most one change for each path.
class Backlog {
 public:
  // Sorted by path.
  std::span<const ChangePtr> changes() const { return changes_; }
  bool empty() const { return changes_.empty(); }

  const Change* Find(std::string_view path) const;
  // The changes at or under `scope`.
  std::vector<const Change*> Within(std::string_view scope) const;

  // A copy in which `newer` replace any changes to the same paths.
  Backlog With(std::vector<ChangePtr> newer) const;
  // A copy without these very changes; a later one to the same path stays.
  Backlog Without(std::span<const ChangePtr> done) const;

 private:
  std::vector<ChangePtr>::const_iterator LowerBound(std::string_view path) const;

  std::vector<ChangePtr> changes_;
};

// What `listing` tells that neither the backlog nor the store, which may be null, knows.
std::vector<ChangePtr> NewsIn(Listing listing, const Backlog& backlog, const StoreReader* store);

}  // namespace tandem
