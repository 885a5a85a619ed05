// The daemon's log. Any thread may write; until OpenLog is called, lines are dropped.
#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem {

enum class LogLevel { kDebug, kInfo, kWarning, kError };
inline constexpr std::array<std::string_view, 4> kLogLevelNames = {"debug", "info", "warning",
                                                                   "error"};

struct LogOptions {
  LogLevel level = LogLevel::kInfo;
  // Past this size the file becomes `<path>.1`, replacing the one before it.
  uint64_t max_bytes = uint64_t{4} << 20;
};

Status OpenLog(const std::string& path, LogOptions options);

bool IsLogged(LogLevel level);

// Writes one line. Control characters in `message` are escaped.
void WriteLog(LogLevel level, std::string_view message);

template <class... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  if (IsLogged(level)) WriteLog(level, fmt::vformat(format, fmt::make_format_args(args...)));
}

}  // namespace tandem
