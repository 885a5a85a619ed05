#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/base/path.h"

namespace tandem {

// The root that `start`, a folder, belongs to: the git work tree around it, or else the nearest
// ancestor with a .tandem.toml, or else `start` itself. A submodule belongs to its outermost
// superproject; a linked worktree is its own root. Fails for `/` and `home`.
StatusOr<Root> FindRoot(const std::string& start, const std::string& home);

// The work tree that holds `absolute_path`, if that is another worktree of `root`'s repository.
std::optional<Root> SiblingWorktreeOf(const Root& root, const std::string& absolute_path);

// The paths of the other worktrees of the repository that `root` is a worktree of.
std::vector<std::string> OtherWorktrees(const Root& root);

// What ends the ids that `root`'s daemon makes up, so that they are unique in its repository: "@"
// and git's name for a linked worktree, and otherwise nothing.
std::string WorktreeMark(const Root& root);
// The other linked worktree of `root`'s repository whose mark ends `id`.
std::optional<Root> WorktreeMarkedIn(const Root& root, std::string_view id);

// The same for `root` and its counterpart in each other worktree of its repository.
std::string RepositoryOf(const Root& root);

// The folder that a client starts from, unless an editor names one.
std::string StartingFolder();

}  // namespace tandem
