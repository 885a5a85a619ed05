#include "protocol/base/log.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <ctime>
#include <mutex>

#include "protocol/base/file.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kLongestMessage = 4096;

struct LogFile {
  std::mutex mutex;
  std::string path;
  Descriptor descriptor;
  uint64_t size = 0;
  uint64_t max_bytes = 0;
  std::atomic<LogLevel> level = LogLevel::kInfo;

  Status Reopen() {
    descriptor = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!descriptor.valid()) return ErrnoError(errno, "open the log", path);
    size = lseek(descriptor.get(), 0, SEEK_END);
    return OkStatus();
  }
};

// Never destroyed, since threads may log while the process exits.
LogFile& TheLog() {
  static auto* log = new LogFile;
  return *log;
}

}  // namespace

Status OpenLog(const std::string& path, LogOptions options) {
  LogFile& log = TheLog();
  const std::lock_guard lock(log.mutex);
  log.path = path;
  log.max_bytes = options.max_bytes;
  log.level = options.level;
  return log.Reopen();
}

bool IsLogged(LogLevel level) { return level >= TheLog().level; }

void WriteLog(LogLevel level, std::string_view message) {
  const std::string line = fmt::format("{} {} {}\n", FormatTime(NowNs() / 1'000'000),
                                       kLogLevelNames[static_cast<int>(level)],
                                       EscapeControls(Abbreviate(message, kLongestMessage)));
  LogFile& log = TheLog();
  const std::lock_guard lock(log.mutex);
  if (!log.descriptor.valid()) return;
  if (log.size + line.size() > log.max_bytes) {
    std::rename(log.path.c_str(), (log.path + ".1").c_str());
    if (!log.Reopen().ok()) return;
  }
  // There is nowhere left to report a failure to log.
  WriteAll(log.descriptor.get(), line, log.path).IgnoreError();
  log.size += line.size();
}

}  // namespace tandem
