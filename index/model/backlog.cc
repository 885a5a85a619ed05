#include "index/model/backlog.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "index/model/document.h"

namespace tandem {
namespace {

bool ByPath(const ChangePtr& a, const ChangePtr& b) { return a->file.path < b->file.path; }

}  // namespace

std::vector<ChangePtr>::const_iterator Backlog::LowerBound(std::string_view path) const {
  return std::partition_point(changes_.begin(), changes_.end(),
                              [&](const ChangePtr& change) { return change->file.path < path; });
}

const Change* Backlog::Find(std::string_view path) const {
  const auto found = LowerBound(path);
  return found != changes_.end() && (*found)->file.path == path ? found->get() : nullptr;
}

std::vector<const Change*> Backlog::Within(std::string_view scope) const {
  std::vector<const Change*> within;
  for (auto at = LowerBound(scope); at != changes_.end() && (*at)->file.path.starts_with(scope);
       ++at) {
    if (IsWithin((*at)->file.path, scope)) within.push_back(at->get());
  }
  return within;
}

Backlog Backlog::With(std::vector<ChangePtr> newer) const {
  std::sort(newer.begin(), newer.end(), ByPath);
  Backlog merged;
  // Of two equal elements, set_union keeps the one from the first range.
  std::set_union(newer.begin(), newer.end(), changes_.begin(), changes_.end(),
                 std::back_inserter(merged.changes_), ByPath);
  return merged;
}

Backlog Backlog::Without(std::span<const ChangePtr> done) const {
  const absl::flat_hash_set<ChangePtr> gone(done.begin(), done.end());
  Backlog rest;
  std::copy_if(changes_.begin(), changes_.end(), std::back_inserter(rest.changes_),
               [&](const ChangePtr& change) { return !gone.contains(change); });
  return rest;
}

std::vector<ChangePtr> NewsIn(Listing listing, const Backlog& backlog, const StoreReader* store) {
  std::vector<FoundFile>& found = listing.files;
  std::vector<bool> unchanged(found.size());
  std::vector<bool> known(found.size());
  std::vector<ChangePtr> news;
  const auto compare = [&](const std::string& path, const FileStamp& stamp, bool trusted) {
    const auto now = std::partition_point(found.begin(), found.end(),
                                          [&](const FoundFile& file) { return file.path < path; });
    if (now == found.end() || now->path != path) {
      news.push_back(std::make_shared<Change>(Change{.file = {path}, .removed = true}));
    } else {
      known[now - found.begin()] = true;
      unchanged[now - found.begin()] = trusted && now->stamp == stamp;
    }
  };

  for (const Change* change : backlog.Within(listing.scope)) {
    if (!change->removed) compare(change->file.path, change->file.stamp, change->stamp_trusted);
  }
  if (store != nullptr) {
    store->ForEachFile(listing.scope, [&](const FileRecord& file) {
      if (backlog.Find(file.path) == nullptr) compare(file.path, file.stamp, file.stamp_trusted);
    });
  }
  for (size_t i = 0; i < found.size(); ++i) {
    if (unchanged[i]) continue;
    const bool trusted = IsSettled(found[i].stamp);
    news.push_back(std::make_shared<Change>(
        Change{.file = std::move(found[i]), .stamp_trusted = trusted, .created = !known[i]}));
  }
  return news;
}

}  // namespace tandem
