// The part of a commit that deals with files. The journal records `prepared` between the two
// steps, and `committed` after them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "editing/journal/disk.h"
#include "editing/record.h"

namespace tandem::editing {

class Committer {
 public:
  Committer(Tree tree, const ChangeSet& changes)
      : tree_(tree), changes_(changes), touched_(changes.files.size()) {}

  // Checks each file and decides how to write it. Changes nothing.
  StatusOr<Record> Inspect();

  // Does what Inspect decided, and leaves it to the caller to roll back after a failure.
  Status Write(const Record& record);

  // Set if a step failed because a file is not as the plan saw it.
  const std::optional<std::string>& stale() const { return stale_; }
  // For each file, whether Write may have changed it.
  const std::vector<bool>& touched() const { return touched_; }

 private:
  StatusOr<DiskFile> ReadUnchanged(const FileChange& change);
  StatusOr<FileRecord> InspectFile(const FileChange& change);
  Status InspectFolders(Record& record) const;
  Status Switch(const FileRecord& file, size_t index);

  Tree tree_;
  const ChangeSet& changes_;
  std::optional<std::string> stale_;
  std::vector<bool> touched_;
  std::map<std::pair<uint64_t, uint64_t>, std::string> written_in_place_;
};

// Syncs each folder in which the transaction adds, replaces or removes a name.
Status SyncFolders(Tree tree, const Record& record);

}  // namespace tandem::editing
