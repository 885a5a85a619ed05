// Steps from a folder down to a path under it. Both are absolute, or both are workspace paths.
#pragma once

#include <algorithm>
#include <string_view>

namespace tandem {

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

}  // namespace tandem
