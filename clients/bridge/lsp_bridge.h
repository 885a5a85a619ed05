#pragma once

#include <optional>

#include "protocol/base/path.h"

namespace tandem {

// Serves LSP on the standard streams, and returns the exit status. Without `root`, each of the
// editor's folders goes to its own daemon.
int RunLspBridge(std::optional<Root> root);

}  // namespace tandem
