#include "index/files/crawler.h"

#include <absl/container/flat_hash_set.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <deque>

#include "index/files/visit.h"

namespace tandem {
namespace {

// Beyond this, threads mostly wait for each other in the kernel.
constexpr size_t kMaxThreads = 8;

// Moves the files of `top` and of all folders under it to `files`, in order.
void Gather(Visit& top, std::vector<FoundFile>& files) {
  struct Place {
    Visit* visit;
    size_t file = 0;
    size_t subfolder = 0;
  };
  for (std::vector<Place> stack = {{&top}}; !stack.empty();) {
    auto& [visit, file, subfolder] = stack.back();
    const bool last = subfolder == visit->subfolders.size();
    const size_t end = last ? visit->files.size() : visit->subfolders[subfolder].files_before;
    for (size_t i = file; i < end; ++i) files.push_back(std::move(visit->files[i]));
    file = end;
    if (last) {
      stack.pop_back();
    } else {
      stack.push_back({visit->subfolders[subfolder++].visit});
    }
  }
}

// One call of Crawler::List().
class Crawl {
 public:
  Crawl(const FolderLoader& loader, FolderMap& folders) : loader_(loader), folders_(folders) {}

  // Lists a file at once; a folder is left for Run().
  void Add(const std::string& scope) {
    folders_.Remove(scope, outdated_);
    listings_.push_back({scope});
    if (scope.empty()) return AddFolder(scope, loader_.StartRoot());
    Folder* parent = folders_.Find(ParentOf(scope));
    if (parent == nullptr) return;
    const std::string name(NameOfFile(scope));
    if (const auto known = parent->inodes.extract(name)) NoteIfShared(known.mapped());

    const std::string absolute = loader_.root().Absolute(scope);
    struct stat info {};
    if (lstat(absolute.c_str(), &info) != 0) {
      parent->inputs.Report(ListingError(errno, absolute));
      folders_.ReviewTrouble(ParentOf(scope));
    } else if (S_ISDIR(info.st_mode)) {
      Rules rules = parent->rules.ForSubfolder(absolute);
      if (rules.AdmitsAnyIn(absolute)) AddFolder(scope, loader_.Start(scope, std::move(rules)));
    } else if (parent->rules.AdmitsFile(absolute)) {
      AddFile(scope, info, *parent, listings_.back().files);
      NoteIfShared({info.st_ino, info.st_nlink > 1});
    }
  }

  void Run(ThreadPool& pool) {
    while (visited_ < visits_.size()) {
      const size_t end = visits_.size();
      pool.ForEach(end - visited_, [&](size_t i) { ListFolder(loader_, visits_[visited_ + i]); });
      for (; visited_ < end; ++visited_) {
        for (Visit::Subfolder& subfolder : visits_[visited_].subfolders) {
          visits_.push_back({subfolder.path, loader_.Start(subfolder.path, subfolder.rules)});
          subfolder.visit = &visits_.back();
        }
      }
    }
  }

  // To be called after Run() and before Finish(), while the map holds only what was not crawled.
  void AddOtherNames(const PathSet& listed) {
    if (folders_.all().empty()) return;
    for (const Folder& folder : outdated_) NoteShared(folder);
    for (const Visit& visit : visits_) NoteShared(visit.folder);
    if (shared_inodes_.empty()) return;
    std::vector<std::string> others;
    for (const auto& [path, folder] : folders_.all()) {
      for (const auto& [name, inode] : folder.inodes) {
        if (shared_inodes_.contains(inode.number)) others.push_back(JoinPath(path, name));
      }
    }
    for (const std::string& path : others) {
      if (!listed.contains(path)) Add(path);
    }
  }

  std::vector<Listing> Finish() {
    for (const auto& [listing, top] : tops_) Gather(*top, listings_[listing].files);
    for (Visit& visit : visits_) folders_.Put(visit.path, std::move(visit.folder));
    return std::move(listings_);
  }

 private:
  void NoteIfShared(Inode inode) {
    if (inode.has_other_names) shared_inodes_.insert(inode.number);
  }

  void NoteShared(const Folder& folder) {
    for (const auto& [name, inode] : folder.inodes) NoteIfShared(inode);
  }

  void AddFolder(const std::string& scope, Folder folder) {
    visits_.push_back({scope, std::move(folder)});
    tops_.emplace_back(listings_.size() - 1, &visits_.back());
  }

  const FolderLoader& loader_;
  FolderMap& folders_;
  // Kept to the end, so that the watches of folders that are still there are never interrupted.
  std::vector<Folder> outdated_;
  std::vector<Listing> listings_;
  std::deque<Visit> visits_;
  size_t visited_ = 0;
  std::vector<std::pair<size_t, Visit*>> tops_;  // With the place of each in `listings_`.
  absl::flat_hash_set<uint64_t> shared_inodes_;
};

}  // namespace

Crawler::Crawler(const FolderLoader& loader, FolderMap& folders)
    : loader_(loader), folders_(folders), pool_("crawl", std::min(CoreCount(), kMaxThreads) - 1) {}

std::vector<Listing> Crawler::List(const PathSet& paths) {
  Crawl crawl(loader_, folders_);
  for (const std::string& path : paths) {
    if (!LiesUnderAny(path, paths)) crawl.Add(path);
  }
  crawl.Run(pool_);
  crawl.AddOtherNames(paths);
  crawl.Run(pool_);  // One of them may have just become a folder.
  return crawl.Finish();
}

}  // namespace tandem
