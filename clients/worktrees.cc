#include "clients/worktrees.h"

#include <filesystem>

#include "protocol/base/environment.h"
#include "protocol/base/file.h"
#include "protocol/base/hash.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kLargestGitFile = 1 << 20;

std::string TextOf(const std::string& path) {
  StatusOr<FileBytes> file = ReadFile(path, kLargestGitFile);
  return file.ok() ? std::move(file->bytes) : "";
}

std::string Follow(const std::string& from, std::string_view path) {
  return RealPath(path.starts_with('/') ? std::string(path) : JoinPath(from, path)).value_or("");
}

struct WorkTree {
  std::string top;
  std::string git;
  // The git folder that all of the repository's worktrees share.
  std::string common;
  bool linked = false;
};

std::optional<WorkTree> WorkTreeAt(const std::string& folder) {
  constexpr std::string_view kPointer = "gitdir:";
  const std::string pointer = TextOf(JoinPath(folder, ".git"));
  const std::string git =
      pointer.starts_with(kPointer)
          ? Follow(folder, Trim(std::string_view{pointer}.substr(kPointer.size())))
          : Follow(folder, ".git");
  if (git.empty() || !Exists(JoinPath(git, "HEAD"))) return std::nullopt;
  const std::string common = TextOf(JoinPath(git, "commondir"));
  return WorkTree{folder, git, common.empty() ? git : Follow(git, Trim(common)), !common.empty()};
}

std::vector<WorkTree> LinkedWorkTrees(const std::string& common) {
  std::vector<WorkTree> trees;
  std::error_code error;
  for (fs::directory_iterator at(JoinPath(common, "worktrees"), error), end; !error && at != end;
       at.increment(error)) {
    const std::string git = at->path();
    const std::string pointer = Follow(git, Trim(TextOf(JoinPath(git, "gitdir"))));
    trees.push_back({std::string(ParentOf(pointer)), git, common, true});
  }
  return trees;
}

bool IsSubmoduleOf(const WorkTree& inner, const WorkTree& outer) {
  const std::string_view path =
      std::string_view{inner.top}.substr(JoinPath(outer.top, "x").size() - 1);
  const std::string modules = TextOf(JoinPath(outer.top, ".gitmodules"));
  for (const std::string_view line : Split(modules, '\n')) {
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos || Trim(line.substr(0, equals)) != "path") continue;
    const std::string_view value = Trim(line.substr(equals + 1));
    if (value == path || value == fmt::format("\"{}\"", path)) return true;
  }
  return false;
}

std::optional<WorkTree> OutermostWorkTree(const std::string& start) {
  std::optional<WorkTree> tree = FindUpward(start, WorkTreeAt);
  while (tree && !tree->linked && tree->top != "/") {
    const std::optional<WorkTree> outer = FindUpward(std::string(ParentOf(tree->top)), WorkTreeAt);
    if (!outer || !IsSubmoduleOf(*tree, *outer)) break;
    tree = outer;
  }
  return tree;
}

// `git` is a linked worktree's own git folder.
std::string MarkOf(std::string_view git) {
  constexpr size_t kLongestName = 40;
  const std::string_view name = NameOfFile(git);
  return name.size() <= kLongestName ? fmt::format("@{}", name)
                                     : fmt::format("@{:x}", StableHash(name));
}

}  // namespace

std::optional<std::string> WorkTreeAround(const std::string& folder) {
  const std::optional<WorkTree> tree = OutermostWorkTree(folder);
  return tree ? std::optional(tree->top) : std::nullopt;
}

std::optional<Root> SiblingWorktreeOf(const Root& root, const std::string& absolute_path) {
  const std::optional<WorkTree> other = OutermostWorkTree(RealPath(absolute_path).value_or("/"));
  const std::optional<WorkTree> own = OutermostWorkTree(root.path());
  if (!own || !other || own->top == other->top || own->common != other->common) return std::nullopt;
  const StatusOr<Root> sibling = Root::Open(other->top);
  return sibling.ok() ? std::optional(*sibling) : std::nullopt;
}

std::vector<std::string> OtherWorktrees(const Root& root) {
  const std::optional<WorkTree> own = WorkTreeAt(root.path());
  if (!own) return {};
  std::vector<std::string> tops = {std::string(ParentOf(own->common))};
  for (WorkTree& linked : LinkedWorkTrees(own->common)) tops.push_back(std::move(linked.top));
  std::erase_if(tops, [&](const std::string& top) {
    return top == own->top || WorkTreeAt(top).value_or(WorkTree()).common != own->common;
  });
  return tops;
}

std::string WorktreeMark(const Root& root) {
  const std::optional<WorkTree> tree = WorkTreeAt(root.path());
  return tree && tree->linked ? MarkOf(tree->git) : "";
}

std::optional<Root> WorktreeMarkedIn(const Root& root, std::string_view id) {
  const std::optional<WorkTree> own =
      id.find('@') == std::string_view::npos ? std::nullopt : OutermostWorkTree(root.path());
  if (!own) return std::nullopt;
  for (const WorkTree& linked : LinkedWorkTrees(own->common)) {
    if (id.ends_with(MarkOf(linked.git))) return SiblingWorktreeOf(root, linked.top);
  }
  return std::nullopt;
}

std::string RepositoryOf(const Root& root) {
  const std::optional<WorkTree> tree = FindUpward(root.path(), WorkTreeAt);
  if (!tree) return root.path();
  // Any folder can claim to be a worktree, but only git makes the repository point back.
  const bool is_acknowledged = tree->git == JoinPath(tree->top, ".git") ||
                               (IsWithin(tree->git, JoinPath(tree->common, "worktrees")) &&
                                Follow(tree->git, Trim(TextOf(JoinPath(tree->git, "gitdir")))) ==
                                    JoinPath(tree->top, ".git"));
  const bool is_own = tree->linked != (tree->git == JoinPath(tree->top, ".git"));
  return is_acknowledged && is_own ? tree->common + root.path().substr(tree->top.size())
                                   : root.path();
}

}  // namespace tandem
