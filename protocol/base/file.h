// Descriptors, stamps and whole-file reads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "protocol/base/status.h"

struct stat;

namespace tandem {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.Release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }
  bool valid() const { return fd_ >= 0; }
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

// What stat says of a file. The change time catches writes that restore the modification time.
struct FileStamp {
  uint64_t size = 0;
  uint64_t inode = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;

  bool operator==(const FileStamp&) const = default;
};

FileStamp StampOf(const struct stat& info);

// The wall clock, on the scale of a stamp's times.
int64_t NowNs();

struct OpenFile {
  Descriptor descriptor;
  FileStamp stamp;
};

// Opens a regular file for reading. Refuses folders, FIFOs and devices without blocking on them.
// Messages call the file `shown_as`, or `path` if that is empty.
StatusOr<OpenFile> OpenRegularFile(const std::string& path, std::string_view shown_as = {});

// Up to `size` bytes from `offset`; fewer only at the end of the file.
StatusOr<std::string> ReadAt(int fd, uint64_t offset, size_t size, std::string_view shown_as);

struct FileBytes {
  std::string bytes;
  FileStamp stamp;  // Taken before the bytes were read.
};

// Reads a whole regular file; kLimitExceeded if it is larger than `max_bytes`.
StatusOr<FileBytes> ReadFile(const std::string& path, uint64_t max_bytes,
                             std::string_view shown_as = {});

Status WriteAll(int fd, std::string_view bytes, std::string_view shown_as);

// Creates or overwrites a file that is open to its owner alone. Nothing is synced.
Status WritePrivateFile(const std::string& path, std::string_view bytes);

// Creates `path` and its missing parents, each open to its owner alone.
Status CreatePrivateFolder(const std::string& path);

}  // namespace tandem
