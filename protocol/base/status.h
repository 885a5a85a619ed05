// Failures are absl::Status values that carry one of the public error codes.
#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tandem {

using absl::OkStatus;
using absl::Status;
using absl::StatusOr;

// Clients see these as `errorCode`, so a code is never renamed.
enum class ErrorCode {
  kInternal,
  kInvalidInput,
  kConfigInvalid,
  kPathNotFound,
  kPathOutsideRoot,
  kPermissionDenied,
  kAmbiguousSymbol,
  kSymbolNotFound,
  kUnsupportedFormat,
  kUnknownTool,
  kLimitExceeded,
  kTimeout,
  kCancelled,
  kIo,
  kUnavailable,
  kNoMatch,
  kAmbiguousMatch,
  kConflict,
  kUnsavedChanges,
  kTransactionNotFound,
  kJournalUnavailable,
  kRejected,
  kShellNotFound,
  kShellBusy,
};

Status MakeError(ErrorCode code, std::string_view message);

// The message names the cause and, where there is one, the way out.
template <class... Args>
Status Error(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return MakeError(code, fmt::vformat(format, fmt::make_format_args(args...)));
}

// "cannot <action> <path>: <strerror>", with the code that fits `error_number`.
Status ErrnoError(int error_number, std::string_view action, std::string_view path);

// The same failure, with "<context>: " before its message.
Status WithContext(const Status& status, std::string_view context);

ErrorCode CodeOf(const Status& status);
std::string_view MessageOf(const Status& status);
// "PATH_NOT_FOUND", for example.
std::string_view NameOf(ErrorCode code);
std::optional<ErrorCode> ErrorCodeNamed(std::string_view name);

}  // namespace tandem

#define RETURN_IF_ERROR(expression)                                                             \
  do {                                                                                          \
    if (::absl::Status tandem_status = (expression); !tandem_status.ok()) return tandem_status; \
  } while (false)

#define TANDEM_JOIN_TOKENS(a, b) a##b
#define TANDEM_JOIN(a, b) TANDEM_JOIN_TOKENS(a, b)
#define TANDEM_ASSIGN_OR_RETURN(holder, target, expression) \
  auto holder = (expression);                               \
  if (!holder.ok()) return std::move(holder).status();      \
  target = *std::move(holder)

#define ASSIGN_OR_RETURN(target, ...) \
  TANDEM_ASSIGN_OR_RETURN(TANDEM_JOIN(status_or_, __COUNTER__), target, (__VA_ARGS__))
