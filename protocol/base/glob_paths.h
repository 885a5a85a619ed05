#pragma once

#include <glob.h>

#include <string>
#include <vector>

#include "protocol/base/path.h"

namespace tandem {

// The existing paths that `pattern` matches from `folder`, whose own name is no pattern.
inline std::vector<std::string> GlobPaths(const std::string& folder, const std::string& pattern) {
  std::string escaped;
  for (const char c : folder) escaped += c == '/' ? "/" : std::string{'\\', c};
  glob_t found{};
  glob(JoinPath(escaped, pattern).c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

}  // namespace tandem
