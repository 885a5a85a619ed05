// U+00A0 comes with text that is pasted from a page, and with a slip of the finger on a Mac. It is
// white space in JavaScript and C#, and a mistake that nobody can see in most other languages.
#pragma once

#include <string_view>

namespace tandem::syntax {

inline constexpr std::string_view kNoBreakSpace = "\u00a0";

// `at` must be within `text`.
constexpr bool IsNoBreakSpaceAt(std::string_view text, size_t at) {
  return text[at] == kNoBreakSpace[0] && text.substr(at).starts_with(kNoBreakSpace);
}

}  // namespace tandem::syntax
