// The languages that tandem can parse.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tandem {

// Stored in the index by number.
enum class Language : uint8_t {
  kNone,
  kC,
  kCpp,
  kPython,
  kTypeScript,
  kTsx,
  kJavaScript,
  kGo,
  kRust,
};

// Every language but kNone.
std::span<const Language> AllLanguages();

// As clients see it: "c", "cpp", "python", "typescript" (for TSX too), "javascript", "go", "rust".
std::string_view NameOf(Language language);

// From the file's name alone. A `.h` file is taken for C.
Language LanguageOfPath(std::string_view path);

// As above, corrected by the text: a `.h` file may hold C++.
Language LanguageOf(std::string_view path, std::string_view text);

}  // namespace tandem
