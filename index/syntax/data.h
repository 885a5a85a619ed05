// JSON, YAML, TOML and Markdown, where they need more than a LanguageUnit.
#pragma once

#include <string_view>
#include <vector>

#include "index/syntax/outline.h"
#include "index/syntax/syntax_tree.h"

namespace tandem {

inline bool IsData(std::string_view path) {
  const Language language = LanguageOfPath(path);
  return language != Language::kNone && !IsCode(language);
}

inline constexpr size_t kDeepestKey = 16;
// After so many keys, an outline has only those of the top level, up to twice as many.
inline constexpr size_t kMostKeys = 20'000;

// The first mistake, if any. The grammar would not do: it lets comments and several values pass,
// and rejects `1e+5`. Comments and trailing commas are allowed where `path` is known to take them.
std::vector<SyntaxError> FindJsonErrors(std::string_view path, std::string_view text);

// The keys and tables of a TOML file that are defined again, which its grammar lets pass.
std::vector<SyntaxError> FindRepeatedKeys(const Outline& outline, std::string_view text);

}  // namespace tandem
