// The operating system's notices of change.
//
// Guarantee: once Add() has returned, every later change to what it names is in the first Read()
// that starts after the change finished, or that Read() reports an overflow.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "protocol/base/status.h"

namespace tandem {

// Names a file or folder wherever it moves: adding the same one again gives the same id.
using WatchId = int;

enum class Interest {
  kFolder,  // Any change to a folder or its entries. A link to a folder is not followed.
  kNames,   // Entries of a folder that come or go.
  kFile,    // Changes to a file.
};

struct WatchEvent {
  WatchId watch = -1;
  std::string name;  // Of the entry that changed; empty if the watched thing itself did.
  bool is_folder = false;
};

struct WatchEvents {
  std::vector<WatchEvent> events;
  bool overflowed = false;  // Some were lost.
};

class Watcher {
 public:
  virtual ~Watcher() = default;

  // Interests in the same thing add up. Fails with kUnavailable, and the reason, if `path` can be
  // read but not watched. Several threads may call it at once.
  virtual StatusOr<WatchId> Add(const std::string& path, Interest interest) = 0;
  virtual void Remove(WatchId watch) = 0;

  // Never blocks.
  virtual WatchEvents Read() = 0;

  // Readable when Read() has events.
  virtual int descriptor() const = 0;
};

StatusOr<std::unique_ptr<Watcher>> OpenSystemWatcher();

}  // namespace tandem
