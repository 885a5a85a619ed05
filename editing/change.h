// What planning hands to the journal: whole files, before and after.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::editing {

inline constexpr uint64_t kMaxFileBytes = uint64_t{64} << 20;

// A file's bytes, undecoded; nothing if there is no such file.
using Image = std::optional<std::string>;

// How a plan sees the files. Its failures become the plan's.
using FileReader = std::function<StatusOr<Image>(const std::string& path)>;

struct Permissions {
  bool executable() const { return (mode & 0100) != 0; }

  uint32_t mode = 0;
  uint32_t user = 0;
  uint32_t group = 0;
};

struct LineCounts {
  uint32_t added = 0;
  uint32_t removed = 0;
};

// Stored by number.
enum class Target : uint8_t { kDisk, kBuffer };

struct FileChange {
  std::string path;  // Free of symbolic links, as Root::Resolve returns it.
  Image before;
  Image after;
  LineCounts lines;
  // For a file that is created, in place of the defaults. An existing file keeps its own.
  std::optional<Permissions> permissions;
  Target target = Target::kDisk;
  // A move is a deletion and a creation, of which the second names the first here.
  std::string moved_from;
  // Whether the file is to be executable, if that is not left as it is.
  std::optional<bool> executable;
  // What asked for the change, such as "section 2", for a commit that fails on it to name.
  std::string origin;
};

// Stored by number.
enum class Kind : uint8_t { kEdit, kUndo, kRedo };

// An edit, its undo, the redo of that and so on form a chain, in which each reverts the last.
struct Lineage {
  Kind kind = Kind::kEdit;
  uint64_t edit = 0;     // The start of the chain: the N of "undo of N" and "redo of N".
  uint64_t reverts = 0;  // The link before this one.
};

struct ChangeSet {
  std::vector<FileChange> files;  // Each path once, and only files that change.
  Lineage lineage;
  // Folders to remove if deleting `files` empties them, outermost first.
  std::vector<std::string> spare_folders;
};

// Refuses a path inside `.git`.
Status CheckEditable(std::string_view path);

Status CheckSize(std::string_view path, uint64_t bytes);

}  // namespace tandem::editing
