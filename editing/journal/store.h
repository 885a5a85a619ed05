// Records and their images in the database. Each method is one transaction of it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "editing/journal/database.h"
#include "editing/journal/disk.h"
#include "editing/record.h"

namespace tandem::editing {

class Store {
 public:
  static StatusOr<std::unique_ptr<Store>> Open(const std::string& folder, Disk& disk);

  Store(std::unique_ptr<Database> database, Disk& disk)
      : database_(std::move(database)), disk_(disk) {}
  ~Store();

  // Stores `record` with the images in `files`, and fills in its number and their ids.
  Status Prepare(Record& record, std::span<const FileChange> files);
  Status MarkCommitted(const Record& record);
  // If this cannot be written, on a full disk say, it goes with the next write or at the close.
  // Rolling back a second time would undo the same change, had the user made it by hand meanwhile.
  Status MarkRolledBack(const Record& record);
  // Drops finished records, oldest first: those from before `oldest_ms`, and then as many as it
  // takes to fit into `max_bytes`, but for the latest that was committed.
  Status Prune(int64_t oldest_ms, uint64_t max_bytes);

  // These two go newest first.
  Status Visit(const std::function<bool(Record&)>& visit) const;
  StatusOr<std::vector<Record>> Unfinished() const;

  StatusOr<Record> Find(uint64_t number) const;
  StatusOr<std::vector<FileChange>> FilesOf(uint64_t number) const;

 private:
  Status Write(const Database::Body& body);

  const std::unique_ptr<Database> database_;
  Disk& disk_;
  std::vector<uint64_t> unwritten_rollbacks_;
};

}  // namespace tandem::editing
