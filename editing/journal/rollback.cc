#include "editing/journal/rollback.h"

#include <sys/stat.h>
#include <unistd.h>

#include "editing/journal/commit.h"
#include "protocol/base/hash.h"

namespace tandem::editing {
namespace {

// Tells a path that holds something other than a file of ours from one that could not be read.
bool HoldsSomethingElse(const Status& failure) {
  return CodeOf(failure) != ErrorCode::kIo && CodeOf(failure) != ErrorCode::kPermissionDenied;
}

class Rollback {
 public:
  Rollback(Tree tree, const Record& record, std::string rescue_folder)
      : tree_(tree), record_(record), rescue_folder_(std::move(rescue_folder)) {}

  // Goes on after a failure, to put back as much as it can.
  Recovery Run(std::span<const FileChange> files, const std::vector<bool>& touched) && {
    Disk& disk = tree_.disk;
    Status& status = report_.status;
    // First, since restoring may need the space that they take.
    for (const FileRecord& file : record_.files) {
      if (file.target == Target::kDisk) status.Update(disk.Remove(TemporaryOf(file)));
    }
    for (size_t i = 0; i < files.size(); ++i) {
      const FileRecord& file = record_.files[i];
      if (touched[i] && file.target == Target::kDisk) status.Update(Revert(file, files[i]));
      if (touched[i] && file.target == Target::kBuffer) report_.in_editors.push_back(file.path);
    }
    for (size_t i = record_.created_folders.size(); i-- > 0;) {
      const std::string path = tree_.Absolute(record_.created_folders[i]);
      if (RealPath(path).value_or("") == path) status.Update(disk.RemoveFolder(path));
    }
    status.Update(SyncFolders(tree_, record_));
    report_.transaction = record_.number;
    return std::move(report_);
  }

 private:
  std::string TemporaryOf(const FileRecord& file) const {
    return tree_.Beside(file.path, file.temporary);
  }

  Status Revert(const FileRecord& file, const FileChange& images) {
    const StatusOr<DiskFile> found = tree_.disk.Read(tree_.Absolute(file.path));
    if (!found.ok() && !HoldsSomethingElse(found.status())) return found.status();
    const bool has_new_mode = found.ok() && found->image && found->image == images.after &&
                              file.executable == found->permissions.executable();
    if (found.ok() && found->image == images.before && !has_new_mode) return OkStatus();
    if (!found.ok() || found->image != images.after) {
      if (!found.ok() || !found->image || !file.in_place) {
        report_.left.push_back(file.path);
        return OkStatus();
      }
      if (!rescue_folder_.empty()) RETURN_IF_ERROR(SaveCopy(file, *found->image));
    }
    Status restored = Restore(file, images);
    if (!restored.ok() && HoldsSomethingElse(restored)) {
      report_.left.push_back(file.path);  // Its folder is gone.
      return OkStatus();
    }
    if (restored.ok()) report_.restored.push_back(file.path);
    return restored;
  }

  Status Restore(const FileRecord& file, const FileChange& images) {
    Disk& disk = tree_.disk;
    const std::string path = tree_.Absolute(file.path);
    if (!images.before) return disk.Remove(path);
    if (file.in_place) return disk.Overwrite(path, *images.before);
    for (const std::string& folder : record_.spare_folders) {
      if (IsWithin(file.path, folder)) RETURN_IF_ERROR(disk.MakeFolder(tree_.Absolute(folder)));
    }
    const std::string temporary = TemporaryOf(file);
    Status status =
        disk.Create(temporary, {*images.before, file.permissions, images.after ? path : ""});
    if (status.ok()) status = disk.Rename(temporary, path);
    if (!status.ok()) disk.Remove(temporary).IgnoreError();
    return status;
  }

  Status SaveCopy(const FileRecord& file, std::string_view bytes) {
    Disk& disk = tree_.disk;
    // Named by content: if the restore is torn in turn, that copy must not replace this one.
    const std::string copy =
        JoinPath(rescue_folder_, fmt::format("{}-{:016x}", record_.number, StableHash(bytes)));
    RETURN_IF_ERROR(disk.MakeFolder(rescue_folder_));
    RETURN_IF_ERROR(disk.Remove(copy));
    RETURN_IF_ERROR(
        disk.Create(copy, {bytes, Permissions{S_IRUSR | S_IWUSR, geteuid(), getegid()}}));
    RETURN_IF_ERROR(disk.SyncFolder(rescue_folder_));
    RETURN_IF_ERROR(disk.SyncFolder(std::string(ParentOf(rescue_folder_))));
    report_.rescued.push_back({file.path, copy});
    return OkStatus();
  }

  Tree tree_;
  const Record& record_;
  const std::string rescue_folder_;
  Recovery report_;
};

}  // namespace

Recovery RollBackAfterCrash(Tree tree, const Record& record, std::span<const FileChange> files,
                            const std::string& rescue_folder) {
  return Rollback(tree, record, rescue_folder).Run(files, std::vector<bool>(files.size(), true));
}

Recovery RollBackAfterFailure(Tree tree, const Record& record, std::span<const FileChange> files,
                              const std::vector<bool>& touched) {
  return Rollback(tree, record, "").Run(files, touched);
}

}  // namespace tandem::editing
