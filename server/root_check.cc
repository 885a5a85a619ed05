#include "server/root_check.h"

#include <unistd.h>

#include <cerrno>

namespace tandem {

Status CheckRootExists(const Root& root) {
  if (access(root.path().c_str(), F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR))
    return OkStatus();
  return Error(ErrorCode::kPathNotFound,
               "the root {} was deleted or moved; put it back, or start this client again in its "
               "new place",
               root.path());
}

}  // namespace tandem
