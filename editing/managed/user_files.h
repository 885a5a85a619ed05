// Files outside any workspace are written under a journal of the user's, which one process at a
// time holds.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "editing/change.h"
#include "editing/managed/feature.h"
#include "protocol/base/cancellation.h"

namespace tandem::editing {

// The file at an absolute path, behind any symbolic links, with `after` the same as `before`.
StatusOr<FileChange> ReadUserFile(const std::string& path);

struct UserJournal {
  // Commits all the changes that `plan` returns, or none. It is called with the lock held, and
  // again if a file changes meanwhile. Those that change nothing are passed over.
  Status Write(const std::string& description,
               const std::function<StatusOr<std::vector<FileChange>>()>& plan) const;

  std::string folder;
  // For the lock.
  Clock::duration patience = std::chrono::seconds(30);
};

struct ManagedFile {
  // Absolute.
  std::string path;
  std::vector<Feature> features;
  // Added to its name for a copy without the features, which is made once and never read. Empty
  // for none.
  std::string snapshot_suffix;
  // Whether a missing file counts as an empty one, and one that is left empty is removed.
  bool may_be_missing = false;
};

struct ReconciledFile {
  // The file's, and then its snapshot's. Empty if it is as it should be.
  std::vector<FileChange> changes;
  std::vector<Reconciled::Outcome> outcomes;
};

// Writes nothing.
StatusOr<ReconciledFile> PlanReconcile(const ManagedFile& file);
// Opens the journal only if there is something to write.
StatusOr<ReconciledFile> ReconcileFile(const UserJournal& journal, const ManagedFile& file);

}  // namespace tandem::editing
