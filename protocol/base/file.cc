#include "protocol/base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ctime>

#include "protocol/base/ownership.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

int64_t Nanoseconds(const timespec& time) {
  // Unsigned, so that a date beyond the year 2262 wraps instead of overflowing.
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

Status NotRegular(mode_t mode, std::string_view path) {
  if (S_ISDIR(mode)) return Error(ErrorCode::kInvalidInput, "{} is a folder, not a file", path);
  const char* kind = S_ISFIFO(mode) ? "FIFO" : S_ISSOCK(mode) ? "socket" : "device";
  return Error(ErrorCode::kUnsupportedFormat, "{} is a {}, not a regular file", path, kind);
}

// For a folder that was there already, and so may be anyone's, and open to all.
Status MakePrivate(const std::string& folder) {
  RETURN_IF_ERROR(CheckOwner(folder));
  struct stat info {};
  if (stat(folder.c_str(), &info) != 0) return ErrnoError(errno, "use", folder);
  if (!S_ISDIR(info.st_mode)) return ErrnoError(ENOTDIR, "use", folder);
  if ((info.st_mode & 077) == 0 || chmod(folder.c_str(), 0700) == 0) return OkStatus();
  return ErrnoError(errno, "protect", folder);
}

// Returns 0 or an errno.
int MakeFolders(const std::string& path) {
  const std::string parent(ParentOf(path));
  if (mkdir(path.c_str(), 0700) == 0) return 0;
  if (errno != ENOENT || parent.empty()) return errno;
  if (const int error = MakeFolders(parent); error != 0 && error != EEXIST) return error;
  return mkdir(path.c_str(), 0700) == 0 ? 0 : errno;
}

}  // namespace

Descriptor::~Descriptor() {
  if (valid()) close(fd_);
}

FileStamp StampOf(const struct stat& info) {
  return {static_cast<uint64_t>(info.st_size), info.st_ino, Nanoseconds(info.st_mtim),
          Nanoseconds(info.st_ctim)};
}

int64_t NowNs() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return Nanoseconds(now);
}

StatusOr<OpenFile> OpenRegularFile(const std::string& path, std::string_view shown_as) {
  if (shown_as.empty()) shown_as = path;
  Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file.valid() && errno == ENXIO) return NotRegular(S_IFSOCK, shown_as);
  struct stat info {};
  if (!file.valid() || fstat(file.get(), &info) != 0) return ErrnoError(errno, "read", shown_as);
  if (!S_ISREG(info.st_mode)) return NotRegular(info.st_mode, shown_as);
  return OpenFile{std::move(file), StampOf(info)};
}

StatusOr<std::string> ReadAt(int fd, uint64_t offset, size_t size, std::string_view shown_as) {
  std::string bytes(size, '\0');
  size_t filled = 0;
  while (filled < size) {
    const ssize_t count = pread(fd, bytes.data() + filled, size - filled, offset + filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return ErrnoError(errno, "read", shown_as);
    if (count > 0) filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

StatusOr<FileBytes> ReadFile(const std::string& path, uint64_t max_bytes,
                             std::string_view shown_as) {
  if (shown_as.empty()) shown_as = path;
  ASSIGN_OR_RETURN(const OpenFile file, OpenRegularFile(path, shown_as));
  if (file.stamp.size > max_bytes) {
    return Error(ErrorCode::kLimitExceeded, "{} is {}, over the limit of {}", shown_as,
                 FormatSize(file.stamp.size), FormatSize(max_bytes));
  }
  ASSIGN_OR_RETURN(std::string bytes, ReadAt(file.descriptor.get(), 0, file.stamp.size, shown_as));
  return FileBytes{std::move(bytes), file.stamp};
}

Status WriteAll(int fd, std::string_view bytes, std::string_view shown_as) {
  while (!bytes.empty()) {
    const ssize_t count = write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return ErrnoError(errno, "write", shown_as);
    if (count > 0) bytes.remove_prefix(count);
  }
  return OkStatus();
}

Status WritePrivateFile(const std::string& path, std::string_view bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  return file.valid() ? WriteAll(file.get(), bytes, path) : ErrnoError(errno, "write", path);
}

Status CreatePrivateFolder(const std::string& path) {
  const int error = MakeFolders(path);
  if (error == EEXIST) return MakePrivate(path);
  return error == 0 ? OkStatus() : ErrnoError(error, "create", path);
}

}  // namespace tandem
