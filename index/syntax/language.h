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
  kJava,
  kCSharp,
  kKotlin,
  kSwift,
  kRuby,
  kPhp,
  kLua,
  kBash,
  // Data and prose come last: see IsCode.
  kJson,
  kYaml,
  kToml,
  kMarkdown,
};

// Data and prose are outlined and checked on request. Their keys and headings are not names that
// code can refer to, so they stay out of the index of definitions.
constexpr bool IsCode(Language language) {
  return language != Language::kNone && language < Language::kJson;
}

constexpr bool IsCFamily(Language language) {
  return language == Language::kC || language == Language::kCpp;
}

constexpr bool IsScript(Language language) {
  return language == Language::kTypeScript || language == Language::kTsx ||
         language == Language::kJavaScript;
}

constexpr bool IsJvm(Language language) {
  return language == Language::kJava || language == Language::kKotlin;
}

// Whether code in one language can name what is defined in the other.
constexpr bool CanReferTo(Language from, Language to) {
  return from == to || (IsCFamily(from) && IsCFamily(to)) || (IsScript(from) && IsScript(to)) ||
         (IsJvm(from) && IsJvm(to));
}

// Every language but kNone.
std::span<const Language> AllLanguages();

// As clients see it: "cpp", "csharp", "typescript" (for TSX too) and so on.
std::string_view NameOf(Language language);

// From the file's name alone. A `.h` file is taken for C. The case of an extension matters only to
// `.C` and `.H`, which are C++.
Language LanguageOfPath(std::string_view path);

// As above, corrected by the text: a `.h` file may hold C++.
Language LanguageOf(std::string_view path, std::string_view text);

}  // namespace tandem
