// The workspace's files, asked about as a build tool would ask the disk. For one query, whose
// threads may share it.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/imports/config.h"
#include "index/imports/memo.h"
#include "index/lookup/search.h"

namespace tandem {

class ProjectFiles {
 public:
  explicit ProjectFiles(Search& search) : search_(search) {}

  Search& search() const { return search_; }

  // What the workspace ignores is not there.
  bool HasFile(const std::string& path) { return At(path).is_file; }
  // Whether a file in `language` lies anywhere under `folder`.
  bool Holds(const std::string& folder, Language language);
  // The files in `language` that lie directly in `folder`.
  std::vector<std::string> FilesIn(const std::string& folder, Language language);
  // The file called `name` in `folder` or else in the nearest folder above it.
  std::optional<std::string> Nearest(std::string_view folder, std::string_view name);

  // These three list the whole workspace, once. Try likely places first.
  std::span<const std::string> Named(std::string_view name);
  bool HasFolderNamed(std::string_view name);
  std::vector<std::string> EndingIn(std::string_view suffix);

  // These read ignored files too. Each is empty for what is missing, hidden or outside the root.
  std::string_view TextOf(const std::string& path);
  const Config& ConfigAt(const std::string& path);

  // Null if it cannot be outlined.
  const Outlined* Open(const std::string& path);

  // Where `path`, which may be absolute or hold `..`, leads from `folder`. Nothing if that is
  // outside the root.
  std::optional<std::string> Follow(std::string_view folder, std::string_view path) const;

 private:
  struct Place {
    bool is_file = false;
    uint64_t languages_below = 0;
    std::vector<SnapshotFile> files;
  };
  struct Names {
    std::vector<SnapshotFile> files;
    // The hash of each one's name and its index, sorted. A map takes longer to fill and to free
    // than most queries do to run.
    std::vector<std::pair<uint64_t, size_t>> by_name;
    absl::flat_hash_set<std::string> folders;
  };

  const Place& At(const std::string& path);
  const Names& AllNames();

  Search& search_;
  Memo<Place> places_;
  Memo<Names> names_;
  Memo<std::vector<std::string>> namesakes_;
  Memo<DocumentPtr> documents_;
  Memo<Config> configs_;
  Memo<Outlined> outlines_;
};

// `folder`, each folder above it, and last the root.
std::vector<std::string> FoldersUpFrom(std::string_view folder);

// Of `paths`, the one that shares most folders with `from`; nothing if two do.
std::optional<std::string> ClosestTo(std::string_view from, std::span<const std::string> paths);

}  // namespace tandem
