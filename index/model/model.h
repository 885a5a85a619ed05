// The live model of one workspace.
//
// Guarantee: a snapshot reflects every write that finished before it was asked for. Whoever
// takes one first drains the watcher, so freshness never depends on a background thread's timing.
//
// Any thread may use it, but TakeSnapshot, Rebuild and Publish touch the disk and may block.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "index/files/tracker.h"
#include "index/model/indexer.h"
#include "index/model/snapshot.h"

namespace tandem {

struct ModelOptions {
  StoreOptions store;
  TrackerOptions tracker;
  ParseLimits limits;
  // Files that the tracker lists but that are tandem's own: its stores, should they lie under
  // the root, and the temporaries of its edits.
  std::function<bool(std::string_view path)> is_own_file = [](std::string_view) { return false; };
  // Asked before each look at the disk. It returns the same one until the settings change.
  std::function<std::shared_ptr<const Selection>()> selection = [] { return nullptr; };
  size_t index_threads = CoreCount();
  // Called on any thread when progress() may have changed.
  std::function<void()> on_progress = [] {};
  // Told of changes on disk after the first crawl, before any snapshot shows them. It must not
  // block.
  std::function<void(std::span<const ChangePtr>)> on_changes = [](std::span<const ChangePtr>) {};
};

// The files that the index has taken in, and how many source files it has let go.
struct Turnover {
  // StableHash of their paths.
  absl::flat_hash_set<uint64_t> read;
  size_t removed = 0;
};

class Model {
 public:
  // Returns at once, and starts to crawl and index. Queries share their work with `helpers`.
  Model(Root root, ModelOptions options, ThreadPool& helpers);
  // No snapshot may be left.
  ~Model();

  const Root& root() const { return root_; }

  std::unique_ptr<Snapshot> TakeSnapshot(const Viewpoint& viewpoint);

  // As of the last snapshot or event.
  IndexProgress progress() const;

  // Since the last call, or else since the start.
  Turnover TakeTurnover();

  // Throws the index away and starts on another.
  void Rebuild();

  // Runs `write`, which replaces the files that held `before`. Snapshots see all of it or none.
  void Publish(Revision::Images before, const std::function<void()>& write);

 private:
  friend class Snapshot;

  void Watch();
  // These are called with `mutex_` held.
  void Refresh();
  void StartStore(bool empty);

  const Root root_;
  const ModelOptions options_;
  ThreadPool& helpers_;
  Parser parser_;
  Indexer indexer_;

  std::mutex mutex_;
  Tracker tracker_;
  Turnover turnover_;
  bool started_ = false;
  bool ever_crawled_ = false;
  // Whether the indexer has been told of every file since its store was started.
  std::atomic<bool> crawled_ = false;
  std::shared_ptr<Revision> revision_ = std::make_shared<Revision>();

  // When the last snapshot was taken, unless the model has rested since.
  std::optional<Clock::time_point> last_used_;

  // Written to wake the watching thread.
  const Descriptor wake_;
  std::atomic<bool> stopping_ = false;
  std::thread watching_thread_;
};

}  // namespace tandem
