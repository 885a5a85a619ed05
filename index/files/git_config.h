// Reads git's settings, following `include` and `includeIf` (gitdir, gitdir/i and onbranch).
//
// libgit2 would not do: it does not say which files it included, so they could not be watched,
// and it evaluates includeIf only for repositories that it can open, which excludes SHA-256.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "index/files/inputs.h"

namespace tandem {

class GitConfig {
 public:
  GitConfig(std::string git_dir, std::string home, Inputs& inputs)
      : git_dir_(std::move(git_dir)), home_(std::move(home)), inputs_(inputs) {}

  // Its settings overrule those loaded before. What follows a syntax error is left out.
  void Load(const std::string& path) { Load(path, 0); }

  // Keys are in lower case, as in "core.ignorecase".
  std::optional<std::string> Text(const std::string& key) const;
  bool Flag(const std::string& key) const;

  // The absolute form of a path in a setting, which may start with "~/".
  std::string Expand(std::string_view path, std::string_view relative_to) const;

 private:
  void Load(const std::string& path, int depth);
  bool IsInclude(std::string_view key, std::string_view file);
  bool Holds(std::string_view condition, std::string_view file);

  std::string git_dir_;
  std::string home_;
  Inputs& inputs_;
  std::map<std::string, std::string> values_;
  int includes_ = 0;
};

}  // namespace tandem
