#pragma once

#include "protocol/base/path.h"
#include "protocol/base/status.h"

namespace tandem {

// Fails while the root is gone, which would otherwise pass for a missing file or a conflict.
Status CheckRootExists(const Root& root);

}  // namespace tandem
