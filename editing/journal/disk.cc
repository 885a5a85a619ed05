#include "editing/journal/disk.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <vector>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

bool MeansMissing(int error) { return error == ENOENT || error == ENOTDIR; }

bool MayWrite(const std::string& path) {
  return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

bool MayGiveTo(uid_t user, gid_t group) {
  return geteuid() == 0 || (user == geteuid() && (group == getegid() || group_member(group) != 0));
}

// As far as the file system and our privileges allow.
void CopyAttributes(const std::string& from, int fd) {
  // The new file may have inherited an access list that the old one does not have.
  fremovexattr(fd, "system.posix_acl_access");
  if (llistxattr(from.c_str(), nullptr, 0) <= 0) return;
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(llistxattr(from.c_str(), names.data(), names.size()), 0));
  std::vector<char> value(XATTR_SIZE_MAX);
  for (const std::string_view part : Split(names, '\0')) {
    const std::string name(part);
    const ssize_t size = lgetxattr(from.c_str(), name.c_str(), value.data(), value.size());
    if (size >= 0) fsetxattr(fd, name.c_str(), value.data(), size, 0);
  }
}

// Some file systems have neither owners nor modes, and only root may give a file away.
Status SetPermissions(int fd, Permissions permissions, const std::string& path) {
  const auto failed = [](int result) {
    return result != 0 && errno != EPERM && errno != EINVAL && errno != ENOTSUP && errno != ENOSYS;
  };
  // In this order, since a change of owner clears the set-user-ID bit.
  if (failed(fchown(fd, permissions.user, permissions.group)) ||
      failed(fchmod(fd, permissions.mode))) {
    return ErrnoError(errno, "set the permissions of", path);
  }
  return OkStatus();
}

}  // namespace

StatusOr<DiskFile> Disk::Read(const std::string& path) {
  // Paths come resolved, but one from the history may since have come to lead out of the root.
  ASSIGN_OR_RETURN(const std::string real, RealPath(path));
  if (real != path) {
    return Error(ErrorCode::kConflict, "{} now leads to {}, through a symbolic link", path, real);
  }
  struct stat info {};
  if (lstat(path.c_str(), &info) != 0) {
    if (MeansMissing(errno)) return DiskFile{};
    return ErrnoError(errno, "read", path);
  }
  ASSIGN_OR_RETURN(FileBytes file, ReadFile(path, kMaxFileBytes));
  return DiskFile{
      .image = std::move(file.bytes),
      .permissions = {info.st_mode & ALLPERMS, info.st_uid, info.st_gid},
      .identity = {info.st_dev, info.st_ino},
      // Root may write anything, so the mode is what tells that a file is meant to stay as it is.
      .writable = (info.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) != 0 && MayWrite(path),
      .replaceable = info.st_nlink == 1 && MayGiveTo(info.st_uid, info.st_gid) &&
                     MayWrite(std::string(ParentOf(path)) + "/")};
}

Status Disk::Create(const std::string& path, const NewFile& file) {
  // A secret must not be readable by others even for a moment.
  const mode_t usual = file.executable ? ACCESSPERMS : DEFFILEMODE;
  const mode_t mode = file.permissions ? S_IRUSR | S_IWUSR : usual;
  const Descriptor out(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!out.valid()) return ErrnoError(errno, "create", path);
  RETURN_IF_ERROR(WriteAll(out.get(), file.bytes, path));
  if (!file.attributes_from.empty()) CopyAttributes(file.attributes_from, out.get());
  if (file.permissions) RETURN_IF_ERROR(SetPermissions(out.get(), *file.permissions, path));
  return fsync(out.get()) == 0 ? OkStatus() : ErrnoError(errno, "sync", path);
}

Status Disk::Overwrite(const std::string& path, std::string_view bytes) {
  // Cut only afterwards: the file keeps its blocks, so a full disk does not stop a rollback.
  const Descriptor out(open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!out.valid()) return ErrnoError(errno, "write", path);
  RETURN_IF_ERROR(WriteAll(out.get(), bytes, path));
  if (ftruncate(out.get(), bytes.size()) == 0 && fsync(out.get()) == 0) return OkStatus();
  return ErrnoError(errno, "write", path);
}

Status Disk::Rename(const std::string& from, const std::string& to) {
  return rename(from.c_str(), to.c_str()) == 0 ? OkStatus() : ErrnoError(errno, "replace", to);
}

Status Disk::Remove(const std::string& path) {
  // A read-only file system refuses even to remove what is not there.
  struct stat info {};
  if (lstat(path.c_str(), &info) == 0 && unlink(path.c_str()) == 0) return OkStatus();
  if (MeansMissing(errno) || errno == ENAMETOOLONG) return OkStatus();
  return ErrnoError(errno, "remove", path);
}

Status Disk::MakeFolder(const std::string& path) {
  if (mkdir(path.c_str(), ACCESSPERMS) == 0 || errno == EEXIST) return OkStatus();
  return ErrnoError(errno, "create the folder", path);
}

Status Disk::RemoveFolder(const std::string& path) {
  struct stat info {};
  if (lstat(path.c_str(), &info) == 0 && rmdir(path.c_str()) == 0) return OkStatus();
  if (MeansMissing(errno) || errno == ENOTEMPTY || errno == EEXIST) return OkStatus();
  return ErrnoError(errno, "remove the folder", path);
}

Status Disk::SyncFolder(const std::string& path) {
  const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.valid() && fsync(folder.get()) == 0) return OkStatus();
  // A folder that we may not list, or whose file system does not sync folders, cannot be helped.
  if (MeansMissing(errno) || errno == EACCES || errno == EINVAL) return OkStatus();
  return ErrnoError(errno, "sync", path);
}

}  // namespace tandem::editing
