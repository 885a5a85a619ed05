// What a git repository says about which files belong to its work tree. The git program is never
// run, since a repository's settings can make it start other programs. Paths are absolute.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "index/files/git_index.h"
#include "index/files/ignore_list.h"
#include "index/files/inputs.h"

namespace tandem {

// Where git's settings are, apart from a repository's own. Either may be empty.
struct GitEnvironment {
  std::string home;
  std::string system_config;
};

struct GitLocation {
  std::string top;         // Of the work tree.
  std::string git_dir;     // Holds HEAD and the index.
  std::string common_dir;  // Holds the rest; differs from `git_dir` in a linked worktree.

  bool operator==(const GitLocation&) const = default;
};

// The repository that `folder`/.git is or points to, if that is a valid one.
std::optional<GitLocation> RepositoryAt(const std::string& folder, Inputs& inputs);

// The same for `folder` or else the nearest folder above it.
std::optional<GitLocation> RepositoryAround(std::string folder, Inputs& inputs);

struct Repository {
  // Whatever cannot be read counts as empty, and is reported to `inputs`.
  static Repository Load(const GitLocation& location, const GitEnvironment& environment,
                         Inputs& inputs);

  std::string top;
  LetterCase letter_case = LetterCase::kExact;
  IgnoreChain excludes;        // core.excludesFile, then info/exclude.
  uint64_t settings_hash = 0;  // Of the two fields above.
  GitIndex index;
};

}  // namespace tandem
