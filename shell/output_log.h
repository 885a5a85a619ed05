// The raw output of one shell, in a file that outlives it. For one thread at a time.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "protocol/base/file.h"
#include "protocol/base/status.h"

namespace tandem::shell {

inline constexpr uint64_t kMaxLogBytes = 256 << 20;

class OutputLog {
 public:
  // A new private file in `folder`, named after the shell as far as is safe. Old logs are pruned.
  static StatusOr<std::unique_ptr<OutputLog>> Create(const std::string& folder,
                                                     std::string_view shell_id,
                                                     uint64_t max_bytes = kMaxLogBytes);

  const std::string& path() const { return path_; }
  // Past the limit, the middle of the file gives way to a line that says how much is missing.
  void Append(std::string_view bytes);
  // Why some output could not be written, if so.
  const Status& failure() const { return failure_; }

 private:
  OutputLog(std::string path, Descriptor file, uint64_t max_bytes)
      : path_(std::move(path)), file_(std::move(file)), max_bytes_(max_bytes) {}

  Status WriteAt(uint64_t offset, std::string_view bytes) const;
  Status DropMiddle();
  // The start of a line at or soon after `offset`; else `offset`.
  uint64_t LineStartNear(uint64_t offset) const;

  const std::string path_;
  // Locked, which keeps the file from being pruned.
  const Descriptor file_;
  const uint64_t max_bytes_;
  uint64_t size_ = 0;
  // These are 0 until the middle has been dropped.
  uint64_t head_bytes_ = 0;
  uint64_t notice_bytes_ = 0;
  uint64_t missing_bytes_ = 0;
  Status failure_;
};

}  // namespace tandem::shell
