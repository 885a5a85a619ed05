// Moves the backlog into the store, in the background: first every file's words, then outlines.
//
// Guarantee: a change leaves the backlog only after the store has it, so whoever takes the
// backlog first and a transaction second misses nothing.
//
// A low-priority worker on each core prepares batches; they take turns to be the one writer.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "index/model/batches.h"
#include "protocol/base/thread_pool.h"

namespace tandem {

struct IndexProgress {
  size_t files_to_read = 0;
  size_t files_to_parse = 0;
  // Of the work that has come since the index was last complete.
  int percent = 100;
  // Why the index cannot be stored, if it cannot. Queries then read the files themselves.
  Status failure;

  bool complete() const { return files_to_read == 0 && files_to_parse == 0; }
  // More than saving a few files makes.
  bool is_substantial() const { return files_to_read + files_to_parse > 100; }
  // "1200 files to go", for example.
  std::string Describe() const;
};

class Indexer {
 public:
  struct View {
    std::shared_ptr<const Backlog> backlog;
    std::shared_ptr<Store> store;  // Null if it could not be opened.
  };

  // `on_progress` is called on any thread, with no lock held.
  Indexer(Root root, Parser& parser, size_t threads, std::function<void()> on_progress);
  ~Indexer() { Stop(); }

  // Keeps what is done, abandons the rest and seals the store.
  void Stop();

  // Drops the backlog and starts on the store that `open` returns.
  void Restart(const std::function<StatusOr<std::shared_ptr<Store>>()>& open);

  void Add(std::vector<ChangePtr> changes);
  // Has these files read again, whatever their stamps say.
  void Distrust(std::span<const std::string> paths);

  View view() const;
  IndexProgress progress() const;

 private:
  void Work();
  // These are called with `mutex_` held.
  std::vector<ChangePtr> ClaimChanges();
  std::vector<UnparsedContent> ClaimContents();
  size_t RemainingWork() const;

  void StoreChanges(Store& store, const std::vector<ChangePtr>& changes);
  void StoreOutlines(Store& store, const std::vector<UnparsedContent>& contents);
  // Called with `writer_mutex_` held. `done` is read once `change` has been committed.
  void Commit(Store& store, const std::function<void(StoreWriter&)>& change,
              const std::vector<ChangePtr>& done);

  const Root root_;
  Parser& parser_;
  const size_t threads_;
  const std::function<void()> on_progress_;
  const Cancellation stop_;

  // Taken before `mutex_`.
  std::mutex writer_mutex_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  View view_;
  absl::flat_hash_set<ContentId> claimed_contents_;
  size_t unparsed_ = 0;
  size_t most_work_ = 0;
  Status failure_;
  Clock::time_point retry_at_;

  ThreadPool workers_;
};

}  // namespace tandem
