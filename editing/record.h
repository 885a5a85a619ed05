// What the journal knows of a transaction, apart from the contents of its files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "editing/change.h"

namespace tandem::editing {

// Stored by number, but for kUndone: that is a committed transaction whose effect is reverted.
enum class State : uint8_t { kPrepared, kCommitted, kRolledBack, kUndone };

using ImageId = uint64_t;

struct Attribution {
  std::string author;  // Shown in the history.
  std::string client;  // Opaque. Tells whose transactions an undo without a number steps through.
  std::string description;
};

struct FileRecord {
  std::string path;
  Target target = Target::kDisk;
  std::optional<ImageId> before;  // Nothing if the file was created.
  std::optional<ImageId> after;   // Nothing if it was deleted.
  // A move is a deletion and a creation, of which the second names the first here.
  std::string moved_from;
  LineCounts lines;
  std::optional<Permissions> permissions;  // Nothing for a file created with the defaults.
  std::string temporary;                   // A name in the file's folder.
  bool in_place = false;
  std::optional<bool> executable;  // What it became, if that changed.
};

struct Record {
  uint64_t number = 0;  // Counts from 1, and is never used again.
  int64_t time_ms = 0;
  Attribution by;
  State state = State::kPrepared;
  Lineage lineage;
  uint64_t reverted_by = 0;  // The next link of its chain.
  std::vector<FileRecord> files;
  // Both outermost first. A spare folder was removed only if it was empty.
  std::vector<std::string> created_folders;
  std::vector<std::string> spare_folders;
};

// "prepared", "committed", "rolled-back" or "undone".
std::string_view NameOf(State state);
// "disk" or "buffer".
std::string_view NameOf(Target target);
// "edit", "undo" or "redo".
std::string_view NameOf(Kind kind);

}  // namespace tandem::editing
