// Looking for one text in another.
#pragma once

#include <string_view>

namespace tandem {

// As `text.find(needle, from)`, but several times faster than that or memmem on source code, and
// never quadratic.
size_t Find(std::string_view text, std::string_view needle, size_t from = 0);

inline bool Holds(std::string_view text, std::string_view needle) {
  return Find(text, needle) != std::string_view::npos;
}

}  // namespace tandem
