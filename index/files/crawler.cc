#include "index/files/crawler.h"

#include <absl/container/flat_hash_set.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <deque>

#include "index/files/subpath.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Beyond this, threads mostly wait for each other in the kernel.
constexpr size_t kMaxThreads = 8;

// The listing of one folder.
struct Visit {
  struct Subfolder {
    std::string path;
    Rules rules;
    size_t files_before;  // Where its files go among those of the parent.
    Visit* visit = nullptr;
  };

  std::string path;
  Folder folder;
  std::vector<FoundFile> files;
  std::vector<Subfolder> subfolders;
  std::vector<uint64_t> shared_inodes;  // Of files with several names.
};

struct CloseFolder {
  void operator()(DIR* stream) const { closedir(stream); }
};
using FolderStream = std::unique_ptr<DIR, CloseFolder>;

Status ListingError(int error, std::string_view path) {
  // Something else has taken its place, and an event says so.
  if (error == ENOTDIR || error == ELOOP) error = ENOENT;
  return ErrnoError(error, "list", Abbreviate(path, 300));
}

// The names of the files, links and folders in `stream`. A folder's ends with a slash, so that
// names sort as the paths under them do.
std::vector<std::string> SortedNames(DIR* stream, const std::string& path, Inputs& inputs) {
  std::vector<std::string> names;
  for (errno = 0; const dirent* entry = readdir(stream); errno = 0) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    struct stat info {};
    const bool is_folder = entry->d_type == DT_DIR || (entry->d_type == DT_UNKNOWN &&
                                                       fstatat(dirfd(stream), entry->d_name, &info,
                                                               AT_SYMLINK_NOFOLLOW) == 0 &&
                                                       S_ISDIR(info.st_mode));
    names.emplace_back(name).append(is_folder ? "/" : "");
  }
  if (errno != 0) inputs.Report(ListingError(errno, path));
  std::sort(names.begin(), names.end());
  return names;
}

std::string_view WithoutSlash(std::string_view name) { return name.substr(0, name.find('/')); }

// Records a file of `folder`, unless it is a FIFO, a socket or a device.
void AddFile(std::string_view path, const struct stat& info, Folder& folder,
             std::vector<FoundFile>& files) {
  if (!S_ISREG(info.st_mode) && !S_ISLNK(info.st_mode)) return;
  files.push_back({std::string(path), StampOf(info), S_ISLNK(info.st_mode)});
  folder.inodes[std::string(NameOfFile(path))] = info.st_ino;
}

void ListFolder(const FolderLoader& loader, Visit& visit) {
  Folder& folder = visit.folder;
  const std::string absolute = loader.root().Absolute(visit.path);
  folder.inputs.WatchFolder(absolute);
  Descriptor opened(open(absolute.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  const FolderStream stream(opened.valid() ? fdopendir(opened.get()) : nullptr);
  if (stream == nullptr) {
    Status failure = ListingError(errno, absolute);
    if (visit.path.empty() && CodeOf(failure) == ErrorCode::kPathNotFound) {
      failure = Error(ErrorCode::kUnavailable, "the root {} was deleted or moved", absolute);
    }
    folder.inputs.Report(failure);
    // Its files may still be read by name, so its .aiignore still counts.
    loader.Finish(visit.path, Markers::All(), folder);
    return;
  }
  const int fd = opened.Release();

  const std::vector<std::string> names = SortedNames(stream.get(), absolute, folder.inputs);
  Markers markers;
  for (const std::string& name : names) markers.Note(WithoutSlash(name));
  loader.Finish(visit.path, markers, folder);

  visit.files.reserve(names.size());
  folder.inodes.reserve(names.size());
  std::string entry = absolute + '/';
  for (const std::string& name : names) {
    entry.resize(PrefixSize(absolute));
    entry += WithoutSlash(name);
    const std::string_view path = RelativeTo(loader.root().path(), entry);
    struct stat info {};
    if (name.ends_with('/')) {
      Rules rules = folder.rules.ForSubfolder(entry);
      if (!rules.AdmitsAnyIn(entry)) continue;
      visit.subfolders.push_back({std::string(path), std::move(rules), visit.files.size()});
    } else if (!folder.rules.AdmitsFile(entry)) {
      continue;
    } else if (entry.size() >= PATH_MAX) {
      folder.inputs.Report(ListingError(ENAMETOOLONG, entry));
    } else if (fstatat(fd, name.c_str(), &info, AT_SYMLINK_NOFOLLOW) != 0) {
      folder.inputs.Report(ListingError(errno, absolute));
    } else {
      AddFile(path, info, folder, visit.files);
      if (info.st_nlink > 1) visit.shared_inodes.push_back(info.st_ino);
    }
  }
}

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
    while (file < end) files.push_back(std::move(visit->files[file++]));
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
    parent->inodes.erase(std::string(NameOfFile(scope)));

    const std::string absolute = loader_.root().Absolute(scope);
    struct stat info {};
    if (lstat(absolute.c_str(), &info) != 0) {
      const int error = errno;
      parent->inputs.Report(ListingError(error, loader_.root().Absolute(ParentOf(scope))));
      folders_.ReviewTrouble(ParentOf(scope));
    } else if (S_ISDIR(info.st_mode)) {
      Rules rules = parent->rules.ForSubfolder(absolute);
      if (rules.AdmitsAnyIn(absolute)) AddFolder(scope, loader_.Start(scope, std::move(rules)));
    } else if (parent->rules.AdmitsFile(absolute)) {
      AddFile(scope, info, *parent, listings_.back().files);
      if (info.st_nlink > 1) shared_inodes_.insert(info.st_ino);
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
    for (const Visit& visit : visits_) {
      shared_inodes_.insert(visit.shared_inodes.begin(), visit.shared_inodes.end());
    }
    if (shared_inodes_.empty()) return;
    std::vector<std::string> others;
    for (const auto& [path, folder] : folders_.all()) {
      for (const auto& [name, inode] : folder.inodes) {
        if (shared_inodes_.contains(inode)) others.push_back(JoinPath(path, name));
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
