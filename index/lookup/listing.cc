#include "index/lookup/listing.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "index/files/glob.h"
#include "index/files/path_patterns.h"
#include "index/files/spelling.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kNearPathsShown = 3;

Entry EntryOf(SnapshotFile file) {
  return {.path = std::move(file.path), .is_symlink = file.skip == Skip::kSymlink};
}

}  // namespace

PathKind KindOfPath(const Snapshot& snapshot, const std::string& path) {
  if (snapshot.BufferAt(path) != nullptr) return PathKind::kFile;
  struct stat info {};
  if (stat(snapshot.root().Absolute(path).c_str(), &info) == 0) {
    return S_ISDIR(info.st_mode) ? PathKind::kFolder : PathKind::kFile;
  }
  // Either it holds only unsaved files, or it was removed after the snapshot was taken.
  const std::vector<SnapshotFile> files = snapshot.Files(path);
  if (files.empty()) return PathKind::kMissing;
  return files.front().path == path ? PathKind::kFile : PathKind::kFolder;
}

std::vector<std::string> SourcesIn(const Snapshot& snapshot, const std::string& scope) {
  if (KindOfPath(snapshot, scope) == PathKind::kFile) return {scope};
  std::vector<std::string> paths;
  for (SnapshotFile& file : snapshot.Files(scope)) {
    if (IsCode(file.language) && file.skip == Skip::kNone) {
      paths.push_back(std::move(file.path));
    }
  }
  return paths;
}

std::vector<Entry> ListFolder(const Snapshot& snapshot, const std::string& folder, bool recursive) {
  std::vector<Entry> entries;
  std::string previous;
  for (SnapshotFile& file : snapshot.Files(folder)) {
    const std::string& path = file.path;
    size_t slash = path.find('/', folder.size() + 1);
    const bool is_direct = slash == std::string::npos;
    for (; slash != std::string::npos; slash = path.find('/', slash + 1)) {
      if (previous.compare(0, slash + 1, path, 0, slash + 1) != 0) {
        entries.push_back({.path = path.substr(0, slash), .is_folder = true});
      }
      if (!recursive) break;
    }
    previous = path;
    if (recursive || is_direct) entries.push_back(EntryOf(std::move(file)));
  }
  return entries;
}

std::function<bool(std::string_view)> GlobMatcher(const std::string& folder,
                                                  std::string_view glob) {
  if (glob.starts_with("./")) glob.remove_prefix(2);
  std::vector<std::string> globs;
  for (const std::string& spelling : SpellingsOf(glob))
    std::ranges::move(ExpandBraces(spelling), std::back_inserter(globs));
  return [globs = std::move(globs), folder_size = folder.size()](std::string_view path) {
    const std::string_view below = path.substr(std::min(path.size(), folder_size + 1));
    return std::any_of(globs.begin(), globs.end(), [&](const std::string& pattern) {
      if (pattern.find('/') == std::string::npos) return MatchesGlob(pattern, NameOfFile(path));
      return MatchesGlob(pattern, path) || (folder_size > 0 && MatchesGlob(pattern, below));
    });
  };
}

std::vector<Entry> ListMatches(const Snapshot& snapshot, const std::string& folder,
                               std::string_view glob) {
  const auto matches = GlobMatcher(folder, glob);
  std::vector<Entry> entries;
  for (SnapshotFile& file : snapshot.Files(folder)) {
    if (matches(file.path)) entries.push_back(EntryOf(std::move(file)));
  }
  return entries;
}

std::vector<Entry> ListIgnoredFolder(const Snapshot& snapshot, const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator at(snapshot.root().Absolute(folder), error), end; !error && at != end;
       at.increment(error)) {
    std::error_code ignored;
    const fs::file_status status = at->symlink_status(ignored);
    Entry entry{JoinPath(folder, at->path().filename().string()), fs::is_directory(status),
                fs::is_symlink(status)};
    if (snapshot.CheckAllowed(entry.path).ok()) entries.push_back(std::move(entry));
  }
  std::sort(entries.begin(), entries.end(), [](auto& a, auto& b) { return a.path < b.path; });
  return entries;
}

std::vector<std::string> NearPaths(const Snapshot& snapshot, std::string_view path) {
  const std::string_view name = NameOfFile(path);
  std::vector<std::pair<size_t, std::string>> near;
  for (Entry& entry : ListFolder(snapshot, "", /*recursive=*/true)) {
    const std::string_view other = NameOfFile(entry.path);
    const bool misspelled = ParentOf(entry.path) == ParentOf(path) &&
                            (EditDistance(other, name) <= (name.size() < 8 ? 1U : 2U) ||
                             other.substr(0, other.rfind('.')) == name);
    if (other == name || misspelled)
      near.emplace_back(EditDistance(entry.path, path), std::move(entry.path));
  }
  std::sort(near.begin(), near.end());
  std::vector<std::string> paths;
  for (size_t i = 0; i < std::min(near.size(), kNearPathsShown); ++i)
    paths.push_back(near[i].second);
  return paths;
}

}  // namespace tandem
