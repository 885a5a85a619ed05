#include "protocol/base/status.h"

#include <absl/strings/cord.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr const char* kCodePayload = "tandem/code";

// In the order of ErrorCode.
constexpr auto kNames = std::to_array<std::string_view>({
    "INTERNAL_ERROR",      "INVALID_INPUT",     "CONFIG_INVALID",   "PATH_NOT_FOUND",
    "PATH_OUTSIDE_ROOT",   "PERMISSION_DENIED", "AMBIGUOUS_SYMBOL", "SYMBOL_NOT_FOUND",
    "UNSUPPORTED_FORMAT",  "UNKNOWN_TOOL",      "LIMIT_EXCEEDED",   "TIMEOUT",
    "CANCELLED",           "IO_ERROR",          "UNAVAILABLE",      "NO_MATCH",
    "AMBIGUOUS_MATCH",     "CONFLICT",          "UNSAVED_CHANGES",  "TRANSACTION_NOT_FOUND",
    "JOURNAL_UNAVAILABLE", "REJECTED",          "SHELL_NOT_FOUND",  "SHELL_BUSY",
});
static_assert(kNames.size() == static_cast<size_t>(ErrorCode::kShellBusy) + 1);

ErrorCode CodeForErrno(int error_number) {
  switch (error_number) {
    case ENOENT:
    case ENOTDIR:
      return ErrorCode::kPathNotFound;
    case EACCES:
    case EPERM:
    case EROFS:
      return ErrorCode::kPermissionDenied;
    case ELOOP:
    case ENAMETOOLONG:
      return ErrorCode::kInvalidInput;
    default:
      return ErrorCode::kIo;
  }
}

}  // namespace

Status MakeError(ErrorCode code, std::string_view message) {
  return MakeMultilineError(code, EscapeControls(message));
}

Status MakeMultilineError(ErrorCode code, std::string_view message) {
  Status status = absl::UnknownError(EscapeControls(message, /*keep_layout=*/true));
  status.SetPayload(kCodePayload, absl::Cord(std::string(NameOf(code))));
  return status;
}

Status ErrnoError(int error_number, std::string_view action, std::string_view path) {
  return Error(CodeForErrno(error_number), "cannot {} {}: {}", action, path,
               std::generic_category().message(error_number));
}

Status WithContext(const Status& status, std::string_view context) {
  if (status.ok()) return status;
  return MultilineError(CodeOf(status), "{}: {}", EscapeControls(context), MessageOf(status));
}

std::optional<ErrorCode> ErrorCodeNamed(std::string_view name) {
  const auto* found = std::find(kNames.begin(), kNames.end(), name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<ErrorCode>(found - kNames.begin());
}

ErrorCode CodeOf(const Status& status) {
  const std::string name(status.GetPayload(kCodePayload).value_or(absl::Cord()));
  return ErrorCodeNamed(name).value_or(ErrorCode::kInternal);
}

std::string_view MessageOf(const Status& status) {
  return {status.message().data(), status.message().size()};
}

std::string_view NameOf(ErrorCode code) { return kNames[static_cast<size_t>(code)]; }

}  // namespace tandem
