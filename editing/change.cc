#include "editing/change.h"

#include "protocol/base/file.h"
#include "protocol/base/strings.h"

namespace tandem::editing {

Status CheckEditable(std::string_view path) {
  for (const std::string_view part : Split(path, '/')) {
    // Some file systems ignore case.
    if (ToLower(part) == ".git") {
      return Error(ErrorCode::kPermissionDenied,
                   "{} is inside .git, which is never edited; use a git command", path);
    }
  }
  return OkStatus();
}

Status CheckSize(std::string_view path, uint64_t bytes) {
  if (bytes <= kMaxFileBytes) return OkStatus();
  return Error(ErrorCode::kLimitExceeded, "{} comes to {}, over the limit of {} for an edited file",
               path, FormatSize(bytes), FormatSize(kMaxFileBytes));
}

}  // namespace tandem::editing
