#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "index/model/snapshot.h"

namespace tandem {

enum class PathKind { kMissing, kFile, kFolder };

// A file that exists only in an editor counts, and so do the folders that it would be in.
PathKind KindOfPath(const Snapshot& snapshot, const std::string& path);

// The parsable source files under a folder, sorted; or the file that `scope` names.
std::vector<std::string> SourcesIn(const Snapshot& snapshot, const std::string& scope);

struct Entry {
  std::string path;
  bool is_folder = false;
  bool is_symlink = false;
};

// What the workspace holds under `folder`, each folder before its files.
std::vector<Entry> ListFolder(const Snapshot& snapshot, const std::string& folder, bool recursive);

// Tells whether `glob` matches a path under `folder`. One without a slash is matched against names,
// any other against paths from `folder` or from the root. `{a,b}` stands for either.
std::function<bool(std::string_view path)> GlobMatcher(const std::string& folder,
                                                       std::string_view glob);

// The files under `folder` that `glob` matches.
std::vector<Entry> ListMatches(const Snapshot& snapshot, const std::string& folder,
                               std::string_view glob);

// What the disk holds directly in `folder`, for one that the workspace ignores.
std::vector<Entry> ListIgnoredFolder(const Snapshot& snapshot, const std::string& folder);

// Paths that `path`, which does not exist, may have been meant for.
std::vector<std::string> NearPaths(const Snapshot& snapshot, std::string_view path);

}  // namespace tandem
