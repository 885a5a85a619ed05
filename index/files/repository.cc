#include "index/files/repository.h"

#include <algorithm>
#include <climits>
#include <filesystem>

#include "index/files/git_config.h"
#include "protocol/base/hash.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {

constexpr uint64_t kMaxPointerBytes = 2 * PATH_MAX;

bool IsFolder(const std::string& path, Inputs& inputs) {
  inputs.WatchPath(path);
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

// Where a one-line file in `folder` points.
std::string Follow(std::string_view line, std::string_view folder, Inputs& inputs) {
  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  const std::string path = line.starts_with('/') ? std::string(line) : JoinPath(folder, line);
  inputs.WatchPath(path);
  return RealPath(path).value_or(path);
}

bool HasHead(std::string_view git_dir, Inputs& inputs) {
  const std::string path = JoinPath(git_dir, "HEAD");
  const std::string head = inputs.Read(path, kMaxPointerBytes);
  std::error_code ignored;
  return head.starts_with("ref:") ||
         (head.size() >= 40 && head.find_first_not_of("0123456789abcdefABCDEF") >= 40) ||
         std::filesystem::is_symlink(path, ignored);
}

GitConfig LoadConfig(const GitLocation& location, const GitEnvironment& environment,
                     Inputs& inputs) {
  GitConfig config(location.git_dir, environment.home, inputs);
  if (!environment.system_config.empty()) config.Load(environment.system_config);
  if (!environment.home.empty()) {
    config.Load(JoinPath(environment.home, ".config/git/config"));
    config.Load(JoinPath(environment.home, ".gitconfig"));
  }
  config.Load(JoinPath(location.common_dir, "config"));
  if (config.Flag("extensions.worktreeconfig")) {
    config.Load(JoinPath(location.git_dir, "config.worktree"));
  }
  return config;
}

GitIndex LoadIndex(std::string_view git_dir, GitIndex::Format format, Inputs& inputs) {
  const auto read = [&](std::string_view name) {
    return inputs.Read(JoinPath(git_dir, name), kMaxGitIndexBytes);
  };
  StatusOr<GitIndex> index = GitIndex::Parse(read("index"), format, read);
  if (index.ok()) return *std::move(index);
  inputs.Report(Error(ErrorCode::kUnsupportedFormat,
                      "cannot use {}/index: {}; submodules, and tracked files that match an "
                      "ignore rule, are left out",
                      git_dir, MessageOf(index.status())));
  return {};
}

}  // namespace

std::optional<GitLocation> RepositoryAt(const std::string& folder, Inputs& inputs) {
  constexpr std::string_view kPointer = "gitdir: ";
  GitLocation location{.top = folder, .git_dir = JoinPath(folder, ".git")};
  if (!IsFolder(location.git_dir, inputs)) {
    const std::string pointer = inputs.Read(location.git_dir, kMaxPointerBytes);
    if (!pointer.starts_with(kPointer)) return std::nullopt;
    location.git_dir = Follow(pointer.substr(kPointer.size()), folder, inputs);
  }
  if (!HasHead(location.git_dir, inputs)) return std::nullopt;
  const std::string common = inputs.Read(JoinPath(location.git_dir, "commondir"), kMaxPointerBytes);
  location.common_dir = Follow(common, location.git_dir, inputs);
  for (const std::string_view name : {"objects", "refs"}) {
    if (!IsFolder(JoinPath(location.common_dir, name), inputs)) return std::nullopt;
  }
  return location;
}

std::optional<GitLocation> RepositoryAround(std::string folder, Inputs& inputs) {
  for (;;) {
    std::optional<GitLocation> location = RepositoryAt(folder, inputs);
    if (location || folder.size() <= 1) return location;
    folder.resize(std::max<size_t>(1, ParentOf(folder).size()));
  }
}

Repository Repository::Load(const GitLocation& location, const GitEnvironment& environment,
                            Inputs& inputs) {
  const GitConfig config = LoadConfig(location, environment, inputs);
  Repository repository{.top = location.top};
  if (config.Flag("core.ignorecase")) {
    repository.letter_case = LetterCase::kIgnored;
    repository.settings_hash = 1;
  }

  const auto add_excludes = [&](const std::string& path) {
    const std::string bytes = inputs.Read(path, kMaxIgnoreFileBytes);
    repository.excludes.Add(location.top, bytes, repository.letter_case);
    repository.settings_hash = StableHash(bytes, repository.settings_hash);
  };
  const std::string personal =
      config.Text("core.excludesfile")
          .value_or(environment.home.empty() ? "" : "~/.config/git/ignore");
  if (!personal.empty()) add_excludes(config.Expand(personal, location.top));
  add_excludes(JoinPath(location.common_dir, "info/exclude"));

  const size_t hash_size = config.Text("extensions.objectformat") == "sha256" ? 32 : 20;
  repository.index = LoadIndex(location.git_dir, {hash_size, repository.letter_case}, inputs);
  return repository;
}

}  // namespace tandem
