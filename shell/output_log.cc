#include "shell/output_log.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::shell {
namespace {

constexpr std::string_view kSuffix = ".log";
constexpr int64_t kKeptNs = int64_t{7} * 24 * 3600 * 1'000'000'000;
constexpr uint64_t kMaxFolderBytes = uint64_t{2} << 30;
constexpr size_t kMaxNameBytes = 40;
constexpr uint64_t kCopyBytes = 256 << 10;

bool RemoveUnlessLive(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  return file.valid() && flock(file.get(), LOCK_EX | LOCK_NB) == 0 && unlink(path.c_str()) == 0;
}

void Prune(const std::string& folder) {
  std::vector<std::pair<FileStamp, std::string>> logs;
  uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string& path = entry->path().native();
    struct stat info {};
    if (!path.ends_with(kSuffix) || lstat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) {
      continue;
    }
    logs.emplace_back(StampOf(info), path);
    total += info.st_size;
  }
  std::ranges::sort(logs, {}, [](const auto& log) { return log.first.modified_ns; });
  const int64_t oldest = NowNs() - kKeptNs;
  for (const auto& [stamp, path] : logs) {
    if (stamp.modified_ns >= oldest && total <= kMaxFolderBytes) break;
    if (RemoveUnlessLive(path)) total -= stamp.size;
  }
}

}  // namespace

StatusOr<std::unique_ptr<OutputLog>> OutputLog::Create(const std::string& folder,
                                                       std::string_view shell_id,
                                                       uint64_t max_bytes) {
  RETURN_IF_ERROR(CreatePrivateFolder(folder));
  Prune(folder);
  std::string name(shell_id.substr(0, kMaxNameBytes));
  std::ranges::replace_if(
      name, [](char c) { return !IsLetter(c) && !IsDigit(c) && c != '-'; }, '_');
  std::string path = JoinPath(folder, fmt::format("{}-XXXXXX{}", name, kSuffix));
  Descriptor file(mkostemps(path.data(), kSuffix.size(), O_CLOEXEC));
  if (!file.valid()) return ErrnoError(errno, "create a log in", folder);
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0) return ErrnoError(errno, "lock", path);
  return std::unique_ptr<OutputLog>(new OutputLog(std::move(path), std::move(file), max_bytes));
}

void OutputLog::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, max_bytes_ / 4 + 1);
    Status outcome = size_ + part.size() > max_bytes_ ? DropMiddle() : OkStatus();
    if (outcome.ok()) outcome = WriteAt(size_, part);
    if (!outcome.ok()) {
      failure_ = std::move(outcome);
      return;
    }
    size_ += part.size();
    bytes.remove_prefix(part.size());
  }
}

Status OutputLog::WriteAt(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return ErrnoError(errno, "write", path_);
    offset += count;
    bytes.remove_prefix(count);
  }
  return OkStatus();
}

uint64_t OutputLog::LineStartNear(uint64_t offset) const {
  const size_t reach = std::min<uint64_t>(4096, max_bytes_ / 16);
  const size_t end = ReadAt(file_.get(), offset, reach, path_).value_or("").find('\n');
  return end == std::string::npos ? offset : offset + end + 1;
}

// In place, so that it needs no room on the disk. The tail that is moved is short, so that a byte
// of output is seldom written twice.
Status OutputLog::DropMiddle() {
  if (head_bytes_ == 0) head_bytes_ = LineStartNear(max_bytes_ / 4);
  const uint64_t tail = LineStartNear(size_ - max_bytes_ / 8);
  const uint64_t missing = missing_bytes_ + tail - head_bytes_ - notice_bytes_;
  const std::string notice = fmt::format("\r\n[{} bytes of output are missing here]\r\n", missing);
  RETURN_IF_ERROR(WriteAt(head_bytes_, notice));
  uint64_t end = head_bytes_ + notice.size();
  for (uint64_t from = tail; from < size_; from += kCopyBytes) {
    ASSIGN_OR_RETURN(const std::string bytes,
                     ReadAt(file_.get(), from, std::min(kCopyBytes, size_ - from), path_));
    RETURN_IF_ERROR(WriteAt(end, bytes));
    end += bytes.size();
  }
  if (ftruncate(file_.get(), static_cast<off_t>(end)) != 0) {
    return ErrnoError(errno, "shorten", path_);
  }
  size_ = end;
  notice_bytes_ = notice.size();
  missing_bytes_ = missing;
  return OkStatus();
}

}  // namespace tandem::shell
