// Paths. A workspace path is relative to the root, separated by `/`, and free of `.`, `..` and
// symbolic links; the root itself is "".
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem {

// "a/b" for "a/b/c"; "" for "a" and for "/a".
std::string_view ParentOf(std::string_view path);
std::string_view NameOfFile(std::string_view path);
// "a.test" and "ts" for "src/a.test.ts".
std::string_view StemOf(std::string_view path);
std::string_view ExtensionOf(std::string_view path);
std::string JoinPath(std::string_view folder, std::string_view name);

// Whether `path` is `folder` or lies under it. Everything lies under "".
bool IsWithin(std::string_view path, std::string_view folder);

// How many folders two paths have in common, from the root down.
size_t FoldersShared(std::string_view a, std::string_view b);

// The bytes that `folder` takes up at the start of a path under it, with the slash.
inline size_t PrefixSize(std::string_view folder) {
  return folder.size() + (folder.empty() || folder.ends_with('/') ? 0 : 1);
}

// "b/c" for "a/b/c" under "a"; "" for the folder itself.
inline std::string_view RelativeTo(std::string_view folder, std::string_view path) {
  return path.substr(std::min(PrefixSize(folder), path.size()));
}

// "a/b" for a step from "a" towards "a/b/c".
inline std::string_view StepTowards(std::string_view folder, std::string_view path) {
  return path.substr(0, path.find('/', PrefixSize(folder)));
}

// Calls `find` on `folder`, which is absolute, and each ancestor, until it finds something.
template <class Find>
auto FindUpward(std::string folder, const Find& find) -> decltype(find(folder)) {
  for (; !folder.empty(); folder.resize(ParentOf(folder).size())) {
    if (auto found = find(folder)) return found;
  }
  return find("/");
}

// Follows every symbolic link in an absolute path. Its last parts need not exist.
StatusOr<std::string> RealPath(std::string_view absolute);

// The folder that a daemon serves.
class Root {
 public:
  // `path` must be an existing folder.
  static StatusOr<Root> Open(std::string_view path);

  // Absolute, with links resolved.
  const std::string& path() const { return path_; }

  std::string Absolute(std::string_view workspace_path) const {
    return JoinPath(path_, workspace_path);
  }

  // The workspace path for what a user wrote, absolute or relative to the root. It need not
  // exist. Fails with kPathOutsideRoot if it leaves the root, by `..` or through a link.
  StatusOr<std::string> Resolve(std::string_view user_path) const;

 private:
  explicit Root(std::string path) : path_(std::move(path)) {}

  std::string path_;
};

}  // namespace tandem
