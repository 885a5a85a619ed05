#include "index/files/folder_map.h"

namespace tandem {
namespace {

bool IsTroubled(const Inputs& inputs) {
  return !inputs.polling_reason().empty() || !inputs.problems().empty();
}

}  // namespace

bool LiesUnderAny(std::string_view path, const PathSet& paths) {
  while (!path.empty()) {
    path = ParentOf(path);
    if (paths.contains(path)) return true;
  }
  return false;
}

Folder* FolderMap::Find(std::string_view path) {
  const auto found = folders_.find(path);
  return found == folders_.end() ? nullptr : &found->second;
}

const FolderMap::Map::value_type& FolderMap::Nearest(std::string_view path) const {
  while (!path.empty() && !folders_.contains(path)) path = ParentOf(path);
  return *folders_.find(path);
}

void FolderMap::Put(const std::string& path, Folder folder) {
  folders_.insert_or_assign(path, std::move(folder));
  ReviewTrouble(path);
}

void FolderMap::Remove(std::string_view scope, std::vector<Folder>& removed) {
  const auto remove = [&](Map::iterator it) {
    troubled_.erase(it->first);
    removed.push_back(std::move(it->second));
    return folders_.erase(it);
  };
  const auto top = folders_.find(scope);
  if (top == folders_.end()) return;
  // "a.b" sorts between "a" and "a/b".
  const std::string prefix = scope.empty() ? "" : std::string(scope) + '/';
  remove(top);
  auto it = folders_.lower_bound(prefix);
  while (it != folders_.end() && it->first.starts_with(prefix)) it = remove(it);
}

void FolderMap::ReviewTrouble(std::string_view path) {
  const auto& [key, folder] = *folders_.find(path);
  if (IsTroubled(folder.inputs) || (folder.git && IsTroubled(folder.git->inputs))) {
    troubled_.insert(key);
  } else {
    troubled_.erase(key);
  }
}

}  // namespace tandem
