#include "clients/find_root.h"

#include "clients/trust.h"
#include "clients/worktrees.h"
#include "protocol/base/environment.h"

namespace tandem {

StatusOr<Root> FindRoot(const std::string& start, const std::string& home) {
  ASSIGN_OR_RETURN(Root folder, Root::Open(start));
  const std::string real_home = RealPath(home).value_or(home);
  const auto is_too_wide = [&](const std::string& path) {
    return path == "/" || path == real_home;
  };
  const auto with_settings = [](const std::string& path) {
    return Exists(JoinPath(path, kProjectSettings)) ? std::optional(path) : std::nullopt;
  };

  // A home folder kept in git, for its dotfiles, does not make every folder in it one workspace.
  const std::optional<std::string> tree = WorkTreeAround(folder.path());
  if (tree && !is_too_wide(*tree)) return Root::Open(*tree);
  const std::optional<std::string> marked = FindUpward(folder.path(), with_settings);
  if (marked && !is_too_wide(*marked)) return Root::Open(*marked);
  if (!is_too_wide(folder.path())) return folder;
  return Error(ErrorCode::kInvalidInput,
               "{0} is not a project's folder; start in one, or pass --root {0} if you mean it",
               folder.path());
}

std::string StartingFolder() {
  const std::string project = Variable("CLAUDE_PROJECT_DIR");
  return project.empty() ? "." : project;
}

}  // namespace tandem
