#pragma once

#include <string_view>

namespace tandem {

// kIgnored folds ASCII letters only, as git's core.ignoreCase does.
enum class LetterCase { kExact, kIgnored };

// Matches a whole path as git's wildmatch does: `*`, `?` and `[...]` stop at `/`, and `**`
// between slashes crosses them. Takes polynomial time whatever the pattern.
bool MatchesGlob(std::string_view pattern, std::string_view path,
                 LetterCase letter_case = LetterCase::kExact);

}  // namespace tandem
