// The folders that were crawled, by workspace path. A folder's parent is always among them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "index/files/folder.h"

namespace tandem {

using PathSet = std::set<std::string, std::less<>>;

// Whether a folder above `path` is one of `paths`.
bool LiesUnderAny(std::string_view path, const PathSet& paths);

class FolderMap {
 public:
  using Map = std::map<std::string, Folder, std::less<>>;

  Folder* Find(std::string_view path);
  const Map& all() const { return folders_; }

  // `path` or else the nearest folder above it. The root must have been put.
  const Map::value_type& Nearest(std::string_view path) const;

  void Put(const std::string& path, Folder folder);

  // Moves the folders at or under `scope` into `removed`.
  void Remove(std::string_view scope, std::vector<Folder>& removed);

  // Includes every folder that is polled or has problems.
  const PathSet& troubled() const { return troubled_; }
  // To be called when a folder's inputs may have gained or lost either.
  void ReviewTrouble(std::string_view path);

 private:
  Map folders_;
  PathSet troubled_;
};

}  // namespace tandem
