#include "index/files/path_patterns.h"

#include "index/files/spelling.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kMostAlternatives = 256;

std::string AsIgnoreFile(std::span<const std::string> patterns) {
  std::string text;
  for (const std::string& pattern : patterns) {
    for (std::string& line : ExpandBraces(pattern)) {
      const size_t start = line.starts_with('!') ? 1 : 0;
      if (line.compare(start, 2, "./") == 0) line.erase(start, 1);
      text += (line.starts_with('#') ? "\\" : "") + line + '\n';
    }
  }
  return InEverySpelling(text);
}

}  // namespace

std::vector<std::string> ExpandBraces(std::string_view glob) {
  std::vector<std::string> globs = {std::string(glob)};
  for (size_t i = 0; i < globs.size() && globs.size() < kMostAlternatives;) {
    const std::string current = globs[i];
    const size_t close = current.find('}');
    const size_t open = close == std::string::npos ? close : current.rfind('{', close);
    if (open == std::string::npos || (open > 0 && current[open - 1] == '\\')) {
      ++i;
      continue;
    }
    globs.erase(globs.begin() + static_cast<ptrdiff_t>(i));
    for (const auto option :
         Split(std::string_view(current).substr(open + 1, close - open - 1), ',')) {
      globs.push_back(current.substr(0, open).append(option).append(current, close + 1));
    }
  }
  return globs;
}

PathPatterns::PathPatterns(std::span<const std::string> patterns)
    : empty_(patterns.empty()), list_(AsIgnoreFile(patterns)) {}

std::optional<bool> PathPatterns::Judge(std::string_view path) const {
  std::optional<bool> verdict = list_.Ignores(path, EntryKind::kFile);
  while (!verdict && !(path = ParentOf(path)).empty()) {
    verdict = list_.Ignores(path, EntryKind::kFolder);
  }
  return verdict;
}

}  // namespace tandem
