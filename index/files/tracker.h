// Knows which files belong to the workspace, and which of them may have changed.
//
// Guarantee: Drain() reports every write that finished before it was called, without sleeping,
// because Linux queues an inotify event before the write returns. Where folders cannot be
// watched, Drain() lists them again instead.
//
// Not thread-safe: the model calls it under its own lock.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/files/listing.h"
#include "index/files/watcher.h"
#include "protocol/base/path.h"

namespace tandem {

struct Selection;

struct TrackerOptions {
  // Where git's per-user settings and ignore file are looked for.
  std::string home;
  // List folders again rather than watch them, as on a network file system.
  bool poll = false;
  // Git's machine-wide settings; empty for none.
  std::string system_git_config = "/etc/gitconfig";
  // Used instead of the system's watcher, if set.
  std::shared_ptr<Watcher> watcher;
};

struct TrackerState {
  bool in_git = false;
  size_t watched_folders = 0;
  // Why some or all folders are polled; empty if none is.
  std::string polling_reason;
  // Folders that could not be listed, an unreadable git index and the like, a sentence each.
  std::vector<std::string> problems;
};

class Tracker {
 public:
  Tracker(Root root, TrackerOptions options);
  ~Tracker();

  // What may have changed since the last call; the first call lists everything. No scope lies
  // within another. Costs one system call when nothing has happened.
  std::vector<Listing> Drain();

  // Has the next Drain() list `path` again, though no event named it.
  void Suspect(std::string_view path);

  // If this is another than the last, the next Drain() lists everything by it.
  void Select(const std::shared_ptr<const Selection>& selection);

  // Readable when Drain() may have news, except of polled folders; negative if there is no watcher.
  int descriptor() const;

  TrackerState state() const;

  // Whether a file at `path` would belong to the workspace, as of the last Drain().
  bool WouldInclude(std::string_view path);

  // Whether an .aiignore file hides `path` from agents, as of the last Drain().
  bool IsHiddenFromAgents(std::string_view path);

 private:
  class Impl;

  std::unique_ptr<Impl> impl_;
};

}  // namespace tandem
