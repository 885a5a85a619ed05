#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "index/model/snapshot.h"

namespace tandem {

// A document with its outline.
struct Outlined {
  DocumentPtr document;
  OutlinePtr outline;
};

// One query's passage over a snapshot. It finds the files worth reading, and keeps account of
// those that it could not do, so that the answer can say what it lacks.
class Search {
 public:
  // `patience` bounds the time spent doing the background indexer's work for it.
  Search(const Snapshot& snapshot, Cancellation stop, std::optional<Clock::duration> patience)
      : snapshot_(snapshot), stop_(std::move(stop)), patience_(patience) {}

  const Snapshot& snapshot() const { return snapshot_; }
  const Cancellation& stop() const { return stop_; }

  // Fails for a file that is missing, binary, too large or in no known language.
  StatusOr<Outlined> Open(const std::string& path) const;

  enum class Interest { kDefinition, kMention };
  using Visitor = std::function<void(const Outlined&)>;

  // Visits, on several threads, each source file under `scope` that may define or mention `name`.
  // Complete from the first second: files that the index has not reached are read as grep would.
  // A `scope` that is a file is visited even if it is ignored.
  void ForEachCandidate(std::string_view name, Interest interest, const std::string& scope,
                        const Visitor& visit);

  // Visits, on several threads, the source files under `scope` that have no stored outline yet,
  // as far as patience goes.
  void ForEachUnindexed(std::string_view scope, const Visitor& visit);

  // Visits, on several threads, those of `paths` whose text holds `needle`.
  void ForEachOf(const std::vector<std::string>& paths, std::string_view needle,
                 const Visitor& visit);

  // Whether to stop; if so, the answer will be marked as partial.
  bool OutOfTime();
  // Records that a file could not be parsed.
  void NoteFailure(const Status& failure);

  bool ran_out_of_time() const { return ran_out_of_time_; }
  bool lacks_outlines() const { return lacks_outlines_; }
  // Why some files were left out.
  std::vector<std::string> failures() const;

 private:
  bool Visit(const std::vector<std::string>& paths, std::string_view needle,
             const Cancellation& stop, const Visitor& visit);

  const Snapshot& snapshot_;
  const Cancellation stop_;
  const std::optional<Clock::duration> patience_;
  std::atomic<bool> ran_out_of_time_ = false;
  bool lacks_outlines_ = false;
  mutable std::mutex mutex_;
  std::vector<std::string> failures_;
};

// Gathers what several threads find.
template <class Item>
class Gathered {
 public:
  void Add(Item item) {
    const std::lock_guard lock(mutex_);
    items_.push_back(std::move(item));
  }
  std::vector<Item> Take() { return std::move(items_); }

 private:
  std::mutex mutex_;
  std::vector<Item> items_;
};

}  // namespace tandem
