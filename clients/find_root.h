#pragma once

#include <string>

#include "protocol/base/path.h"

namespace tandem {

// The root that `start`, a folder, belongs to: the git work tree around it, or else the nearest
// ancestor with a .tandem.toml, or else `start` itself. A submodule belongs to its outermost
// superproject; a linked worktree is its own root. Fails for `/` and `home`.
StatusOr<Root> FindRoot(const std::string& start, const std::string& home);

// The folder that a client starts from, unless an editor names one.
std::string StartingFolder();

}  // namespace tandem
