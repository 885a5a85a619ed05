// The one way in which files get written, and the history of it.
//
// Guarantee: a set of changes lands whole or not at all, even across `kill -9`, and one that
// Commit has acknowledged is on disk with both images of each file. Renames alone would make each
// file atomic but not the set, so the images are recorded first, and whatever was left unfinished
// is rolled back. Rolling forward was rejected: the caller never heard of a success.
//
// One thread at a time may call Commit. Any thread may call the const methods meanwhile.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editing/change.h"
#include "editing/record.h"
#include "editing/recovery.h"

namespace tandem::editing {

class Disk;
class Store;

struct JournalOptions {
  std::string folder;
  // What paths are relative to, with links resolved. If it is empty they are absolute.
  std::string root;
  // Older transactions are pruned. Size alone never prunes the latest.
  std::chrono::milliseconds max_age = std::chrono::days(30);
  uint64_t max_bytes = uint64_t{1} << 30;
  // Stand-ins for the real disk and clock. The disk must outlive the journal.
  Disk* disk = nullptr;
  std::function<int64_t()> now_ms;
};

struct CommitResult {
  // 0 if the plan was stale, or was an edit that changes no file.
  uint64_t transaction = 0;
  // Set if the plan no longer fits, to what has changed. Nothing was written: plan again.
  std::optional<std::string> stale;
};

// What a commit needs of the daemon around it.
struct CommitHooks {
  // Makes the changes whose target is a buffer. Called once the transaction is recorded.
  std::function<Status()> edit_buffers = [] { return OkStatus(); };
  // Takes back whatever that did, after it or any later step has failed.
  std::function<Status()> restore_buffers = [] { return OkStatus(); };
  // Calls `write`, the one step during which files on disk change.
  std::function<void(const std::function<void()>& write)> publish = [](const auto& write) {
    write();
  };
};

struct HistoryQuery {
  std::string path;  // Only transactions that changed this file, or a file in this folder.
  size_t limit = 20;
};

class Journal {
 public:
  // Opens or creates the journal, locks it and recovers. Fails with kJournalUnavailable if it is
  // damaged, in use, or from a newer version; it is never deleted or reset.
  static StatusOr<std::unique_ptr<Journal>> Open(JournalOptions options);

  // Marks the journal as sound, which lets the next Open skip reading all of it.
  ~Journal();

  // What Open found unfinished.
  const std::vector<Recovery>& recovered() const { return recovered_; }

  StatusOr<CommitResult> Commit(const ChangeSet& changes, const Attribution& by,
                                const CommitHooks& hooks = CommitHooks());

  // Fails where Commit would refuse the files, for a read-only one, say. For dry runs.
  Status CheckWritable(const ChangeSet& changes) const;

  // Newest first.
  StatusOr<std::vector<Record>> History(const HistoryQuery& query) const;
  // Visits the records, newest first, while `visit` returns true. It must not use the journal.
  Status Visit(const std::function<bool(Record&)>& visit) const;
  StatusOr<Record> Find(uint64_t transaction) const;
  // A transaction's files with their images, as UnifiedDiff takes them.
  StatusOr<std::vector<FileChange>> FilesOf(uint64_t transaction) const;

 private:
  Journal(JournalOptions options, std::unique_ptr<Store> store);

  StatusOr<std::vector<Recovery>> Recover();
  Status CheckSettled(const ChangeSet& changes);
  Status Abandon(const Record& record, const ChangeSet& changes, const std::vector<bool>& touched);
  void Prune();

  const JournalOptions options_;
  const std::unique_ptr<Store> store_;
  std::vector<Recovery> recovered_;
};

}  // namespace tandem::editing
