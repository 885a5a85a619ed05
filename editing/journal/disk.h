// Every step by which a commit or a rollback reads a file or changes anything. Tests override
// them to fail, or to die, at each in turn. Paths are absolute. Any thread may call Read.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "editing/change.h"
#include "protocol/base/file.h"
#include "protocol/base/path.h"

namespace tandem::editing {

// Ends the name of each temporary.
inline constexpr std::string_view kTemporarySuffix = ".tandem-tmp";

struct DiskFile {
  Image image;  // If there is no file, the rest means nothing.
  Permissions permissions;
  std::pair<uint64_t, uint64_t> identity;  // Device and inode.
  bool writable = false;
  // Whether a file renamed over it would be the same to everyone: it has no other hard link, its
  // owner can be kept, and its folder takes new files.
  bool replaceable = false;
};

struct NewFile {
  std::string_view bytes;
  std::optional<Permissions> permissions;  // Otherwise the umask decides.
  std::string attributes_from;             // A file whose extended attributes to copy, if any.
  bool executable = false;                 // For a file whose permissions the umask decides.
};

class Disk {
 public:
  virtual ~Disk() = default;

  // Refuses all but a regular file of editable size that is reached through no symbolic link.
  virtual StatusOr<DiskFile> Read(const std::string& path);

  // Both sync the file. After a failure it may hold part of the bytes.
  virtual Status Create(const std::string& path, const NewFile& file);
  virtual Status Overwrite(const std::string& path, std::string_view bytes);

  virtual Status Rename(const std::string& from, const std::string& to);

  // None of these minds finding its work done. A folder that is not empty is left.
  virtual Status Remove(const std::string& path);
  virtual Status MakeFolder(const std::string& path);
  virtual Status RemoveFolder(const std::string& path);
  virtual Status SyncFolder(const std::string& path);

  // Runs `write`, which is one transaction of the journal's database.
  virtual Status WriteJournal(const std::function<Status()>& write) { return write(); }
};

// The files that a journal's paths refer to.
struct Tree {
  Disk& disk;
  std::string_view root;

  std::string Absolute(std::string_view path) const {
    return root.empty() && path.empty() ? "/" : JoinPath(root, path);
  }
  // `name` in the folder of `path`.
  std::string Beside(std::string_view path, std::string_view name) const {
    return JoinPath(Absolute(ParentOf(path)), name);
  }
};

}  // namespace tandem::editing
