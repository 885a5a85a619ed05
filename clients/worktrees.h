// git's work trees, as its files describe them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/base/path.h"

namespace tandem {

// The top of the work tree that `folder` is in. For a submodule, that of its outermost
// superproject.
std::optional<std::string> WorkTreeAround(const std::string& folder);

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

}  // namespace tandem
