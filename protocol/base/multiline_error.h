// A failure's message is one line: `Error` writes every control character in it as an escape, so
// that no path or name can pose as a further line. The few messages that need lines are made here.
#pragma once

#include "protocol/base/status.h"

namespace tandem {

// Keeps line breaks and tabs, so the caller escapes each path and name that it puts in.
Status MakeMultilineError(ErrorCode code, std::string_view message);

template <class... Args>
Status MultilineError(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return MakeMultilineError(code, fmt::vformat(format, fmt::make_format_args(args...)));
}

}  // namespace tandem
