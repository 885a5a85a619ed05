// Patterns from the settings or from a request: gitignore's syntax, with `{a,b}` for either. Paths
// are from the root.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/files/ignore_list.h"

namespace tandem {

std::vector<std::string> ExpandBraces(std::string_view glob);

class PathPatterns {
 public:
  explicit PathPatterns(std::span<const std::string> patterns);

  bool empty() const { return empty_; }

  // What they say of a file, or else of the nearest folder above it: false for a `!` pattern, and
  // nothing if none matches.
  std::optional<bool> Judge(std::string_view path) const;
  bool Match(std::string_view path) const { return Judge(path).value_or(false); }
  // The folders above `path` are not considered.
  bool MatchEntry(std::string_view path, EntryKind kind) const {
    return list_.Ignores(path, kind).value_or(false);
  }

 private:
  bool empty_;
  IgnoreList list_;
};

// What the settings leave of the workspace.
struct Selection {
  std::string root;
  PathPatterns ignore;
  // If there are any, a file must match one.
  PathPatterns include;
};

}  // namespace tandem
