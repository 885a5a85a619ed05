// One folder of the workspace, and how its rules follow from its parent's and from the disk.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <bitset>
#include <memory>
#include <optional>
#include <string>

#include "index/files/inputs.h"
#include "index/files/repository.h"
#include "index/files/rules.h"
#include "protocol/base/path.h"

namespace tandem {

// What was found in looking for a repository. It is watched apart from the folder, because most
// changes to a repository leave the folder's listing as it was.
struct GitProbe {
  Inputs inputs;
  std::optional<GitLocation> location;
  // Shared with the rules of every folder in the work tree; null if that is not crawled.
  std::shared_ptr<Repository> repository;
};

struct Inode {
  uint64_t number = 0;
  bool has_other_names = false;
};

struct Folder {
  Rules rules;
  Inputs inputs;
  // For the root, and for any folder with a `.git`.
  std::unique_ptr<GitProbe> git;
  // Of the bytes that went into `rules`; 0 for none.
  std::array<uint64_t, kIgnoreFiles.size()> ignore_file_hashes{};
  // Of its files in the workspace, by name.
  absl::flat_hash_map<std::string, Inode> inodes;
};

// The entries that bear on a folder's rules and may be in it.
struct Markers {
  static Markers IgnoreFiles() { return {.ignore_files = ~0ULL}; }
  static Markers All() { return {.git = true, .ignore_files = ~0ULL}; }
  void Note(std::string_view name);

  bool git = false;
  std::bitset<kIgnoreFiles.size()> ignore_files;
};

// Paths are workspace paths. Several threads may use it at once.
class FolderLoader {
 public:
  // Without a table, nothing is watched.
  FolderLoader(Root root, GitEnvironment environment, WatchTable* table)
      : root_(std::move(root)), environment_(std::move(environment)), table_(table) {}

  // For the next StartRoot(). Returns whether it is news. No other thread may be using this.
  bool Select(const std::shared_ptr<const Selection>& selection) {
    return std::exchange(selection_, selection) != selection;
  }

  // A folder with only the rules that it inherits.
  Folder StartRoot() const;
  Folder Start(std::string_view path, Rules inherited) const;

  // Adds what the folder's own `.git` and ignore files say.
  void Finish(std::string_view path, Markers markers, Folder& folder) const;

  // Looks for the repository at `path`, or around it for the root, and reads it if `load`.
  std::unique_ptr<GitProbe> Probe(std::string_view path, bool load) const;

  // Whether the entry `name` is an ignore file that no longer says what it did.
  bool IsChangedIgnoreFile(std::string_view path, std::string_view name,
                           const Folder& folder) const;

  const Root& root() const { return root_; }

 private:
  Inputs InputsFor(std::string_view path, Recipient::Part part) const;
  void CrossRepositoryBorder(std::string_view path, bool has_git, Folder& folder) const;

  Root root_;
  GitEnvironment environment_;
  WatchTable* table_;
  std::shared_ptr<const Selection> selection_;
};

}  // namespace tandem
