#include "editing/journal/commit.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <set>

namespace tandem::editing {
namespace {

// Not made from the file's own name, which may already be as long as a name can be.
std::string TemporaryName() {
  thread_local std::random_device random;
  return fmt::format(".{:08x}{:08x}{}", random(), random(), kTemporarySuffix);
}

// What is likeliest to fail goes first, and what is hardest to take back goes last.
enum class Method { kOverwrite, kRename, kRemove, kLeaveToEditor };

Method MethodOf(const FileRecord& file, const FileChange& change) {
  if (file.target == Target::kBuffer) return Method::kLeaveToEditor;
  if (!change.after) return Method::kRemove;
  return file.in_place ? Method::kOverwrite : Method::kRename;
}

Status Blame(const FileChange& change, const Status& status) {
  return change.origin.empty() ? status : WithContext(status, change.origin);
}

// Those who may read a file may then run it, unless an undo knows who could before.
std::optional<Permissions> PermissionsAfter(const FileRecord& file, const FileChange& change) {
  constexpr uint32_t kRun = S_IXUSR | S_IXGRP | S_IXOTH;
  std::optional<Permissions> after = file.permissions;
  if (!after || !file.executable) return after;
  const uint32_t runners = change.permissions ? change.permissions->mode : after->mode >> 2;
  after->mode = (after->mode & ~kRun) | (*file.executable ? (runners & kRun) | S_IXUSR : 0);
  return after;
}

}  // namespace

StatusOr<DiskFile> Committer::ReadUnchanged(const FileChange& change) {
  ASSIGN_OR_RETURN(DiskFile file, tree_.disk.Read(tree_.Absolute(change.path)));
  if (file.image == change.before) return file;
  stale_ = fmt::format("{} has changed on disk", change.path);
  return MakeError(ErrorCode::kConflict, *stale_);
}

StatusOr<FileRecord> Committer::InspectFile(const FileChange& change) {
  RETURN_IF_ERROR(CheckEditable(change.path));
  if (change.after) RETURN_IF_ERROR(CheckSize(change.path, change.after->size()));
  if (change.target == Target::kBuffer) {
    return FileRecord{.path = change.path, .target = Target::kBuffer, .lines = change.lines};
  }
  ASSIGN_OR_RETURN(const DiskFile found, ReadUnchanged(change));
  FileRecord file{.path = change.path,
                  .moved_from = change.moved_from,
                  .lines = change.lines,
                  .permissions = found.image ? found.permissions : change.permissions,
                  .temporary = TemporaryName(),
                  .in_place = found.image && change.after && !found.replaceable};
  if (found.image && !found.writable) {
    return Error(ErrorCode::kPermissionDenied,
                 "{} is read-only; if it is meant to change, make it writable first", change.path);
  }
  if (!found.image || change.executable != found.permissions.executable())
    file.executable = change.executable;
  if (file.in_place && file.executable) {
    return Error(
        ErrorCode::kUnsupportedFormat,
        "{} has another hard link or another owner, so its mode cannot be changed; run chmod",
        change.path);
  }
  if (file.in_place) {
    if (const auto [twin, fresh] = written_in_place_.emplace(found.identity, file.path); !fresh) {
      return Error(ErrorCode::kConflict, "{} and {} are hard links to one file; use one name",
                   twin->second, file.path);
    }
  }
  return file;
}

Status Committer::InspectFolders(Record& record) const {
  std::set<std::string_view> missing;
  for (const FileChange& change : changes_.files) {
    for (std::string_view folder = ParentOf(change.path); !change.before && !folder.empty();
         folder = ParentOf(folder)) {
      struct stat info {};
      if (stat(tree_.Absolute(folder).c_str(), &info) != 0) {
        missing.insert(folder);
        continue;
      }
      if (S_ISDIR(info.st_mode)) break;
      return Blame(change, Error(ErrorCode::kInvalidInput, "cannot create {}: {} is not a folder",
                                 change.path, folder));
    }
  }
  for (const FileChange& change : changes_.files) {
    if (!missing.contains(change.path)) continue;
    return Blame(change, Error(ErrorCode::kInvalidInput, "{} cannot be both a file and a folder",
                               change.path));
  }
  record.created_folders.assign(missing.begin(), missing.end());
  // Only a folder around a deleted file is known to exist, and to be reached through no link.
  for (const std::string& folder : changes_.spare_folders) {
    const auto empties = [&](const FileChange& change) {
      return !change.after && IsWithin(change.path, folder);
    };
    if (std::ranges::any_of(changes_.files, empties)) record.spare_folders.push_back(folder);
  }
  return OkStatus();
}

StatusOr<Record> Committer::Inspect() {
  Record record{.lineage = changes_.lineage};
  for (const FileChange& change : changes_.files) {
    StatusOr<FileRecord> file = InspectFile(change);
    RETURN_IF_ERROR(Blame(change, file.status()));
    record.files.push_back(*std::move(file));
  }
  for (FileRecord& file : record.files) {
    if (file.moved_from.empty()) continue;
    const auto source = std::ranges::find(record.files, file.moved_from, &FileRecord::path);
    if (source != record.files.end()) file.permissions = source->permissions;
    if (file.permissions && file.executable == file.permissions->executable())
      file.executable.reset();
  }
  RETURN_IF_ERROR(InspectFolders(record));
  return record;
}

Status Committer::Switch(const FileRecord& file, size_t index) {
  const FileChange& change = changes_.files[index];
  // The syncs since the first check were long enough for an editor to save.
  RETURN_IF_ERROR(ReadUnchanged(change).status());
  touched_[index] = true;
  const std::string path = tree_.Absolute(file.path);
  if (!change.after) return tree_.disk.Remove(path);
  if (file.in_place) return tree_.disk.Overwrite(path, *change.after);
  return tree_.disk.Rename(tree_.Beside(file.path, file.temporary), path);
}

Status Committer::Write(const Record& record) {
  for (const std::string& folder : record.created_folders) {
    const auto needs_it = [&](const FileChange& change) { return IsWithin(change.path, folder); };
    RETURN_IF_ERROR(Blame(*std::ranges::find_if(changes_.files, needs_it),
                          tree_.disk.MakeFolder(tree_.Absolute(folder))));
  }
  for (size_t i = 0; i < record.files.size(); ++i) {
    const FileRecord& file = record.files[i];
    const FileChange& change = changes_.files[i];
    if (MethodOf(file, change) != Method::kRename) continue;
    const NewFile temporary{*change.after, PermissionsAfter(file, change),
                            change.before ? tree_.Absolute(file.path) : "",
                            file.executable == true};
    const Status created = tree_.disk.Create(tree_.Beside(file.path, file.temporary), temporary);
    RETURN_IF_ERROR(Blame(change, WithContext(created, file.path)));
  }
  for (const Method method : {Method::kOverwrite, Method::kRename, Method::kRemove}) {
    for (size_t i = 0; i < record.files.size(); ++i) {
      if (MethodOf(record.files[i], changes_.files[i]) != method) continue;
      RETURN_IF_ERROR(Blame(changes_.files[i], Switch(record.files[i], i)));
    }
  }
  for (size_t i = record.spare_folders.size(); i-- > 0;) {
    RETURN_IF_ERROR(tree_.disk.RemoveFolder(tree_.Absolute(record.spare_folders[i])));
  }
  return SyncFolders(tree_, record);
}

Status SyncFolders(Tree tree, const Record& record) {
  std::set<std::string_view> folders;
  for (const FileRecord& file : record.files) {
    if (!file.in_place && file.target == Target::kDisk) folders.insert(ParentOf(file.path));
  }
  for (const std::string& folder : record.created_folders) folders.insert(ParentOf(folder));
  for (const std::string& folder : record.spare_folders) folders.insert(ParentOf(folder));
  for (const std::string_view folder : folders) {
    RETURN_IF_ERROR(tree.disk.SyncFolder(tree.Absolute(folder)));
  }
  return OkStatus();
}

}  // namespace tandem::editing
