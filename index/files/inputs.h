// The files and folders that a result was worked out from.
//
// Guarantee: while the Inputs live, a change to anything watched or read through them raises an
// alarm for their recipient, or else polling_reason() says why it may not. Each is watched before
// it is read, so no change falls between the two.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "index/files/watch_table.h"
#include "protocol/base/status.h"

namespace tandem {

class Inputs {
 public:
  // Watches nothing: for a result that is used once.
  Inputs() = default;
  Inputs(WatchTable& table, Recipient recipient)
      : table_(&table), recipient_(std::move(recipient)) {}

  // Watches the entries of a folder whose parent is watched.
  void WatchFolder(const std::string& path);

  // Watches whatever an absolute path leads to, now or later: it need not exist, and any folder
  // or link on the way may be replaced.
  void WatchPath(const std::string& path);

  // Watches `path` and returns its bytes. A file that is missing or unreadable counts as empty.
  std::string Read(const std::string& path, uint64_t max_bytes);

  // The same for a file in a folder that is already watched.
  std::string ReadWatched(const std::string& path, uint64_t max_bytes);

  // Notes a failure, unless it only says that something is missing.
  void Report(const Status& failure);

  // Why the result has to be worked out anew each time; empty if it does not.
  const std::string& polling_reason() const { return polling_reason_; }
  const std::vector<std::string>& problems() const { return problems_; }
  bool watches_folder() const { return watches_folder_; }

 private:
  // False if there is nothing at `path`.
  bool Subscribe(const std::string& path, Interest interest, std::string_view name = {});
  void WatchWayTo(std::string_view path);

  WatchTable* table_ = nullptr;
  Recipient recipient_;
  std::vector<WatchTable::Subscription> subscriptions_;
  std::set<std::string, std::less<>> watched_steps_;
  bool watches_folder_ = false;
  std::string polling_reason_;
  std::vector<std::string> problems_;
};

}  // namespace tandem
