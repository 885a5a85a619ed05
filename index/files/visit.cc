#include "index/files/visit.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

struct CloseFolder {
  void operator()(DIR* stream) const { closedir(stream); }
};
using FolderStream = std::unique_ptr<DIR, CloseFolder>;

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

}  // namespace

Status ListingError(int error_number, std::string_view path) {
  // Something else has taken its place, and an event says so.
  if (error_number == ENOTDIR || error_number == ELOOP) error_number = ENOENT;
  return ErrnoError(error_number, "list", Abbreviate(path, 300));
}

void AddFile(std::string_view path, const struct stat& info, Folder& folder,
             std::vector<FoundFile>& files) {
  if (!S_ISREG(info.st_mode) && !S_ISLNK(info.st_mode)) return;
  files.push_back({std::string(path), StampOf(info), S_ISLNK(info.st_mode)});
  folder.inodes[std::string(NameOfFile(path))] = {info.st_ino, info.st_nlink > 1};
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
    loader.Finish(visit.path, Markers::IgnoreFiles(), folder);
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
    }
  }
}

}  // namespace tandem
