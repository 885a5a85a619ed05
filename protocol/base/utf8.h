// UTF-8, one character at a time. Text may hold stray bytes; each counts as one character.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tandem {

inline constexpr char32_t kInvalidCharacter = 0xffffffff;

struct Character {
  char32_t code;  // kInvalidCharacter for a stray byte.
  size_t size;
};

// The first character of `text`, which must not be empty.
Character DecodeCharacter(std::string_view text);

void AppendCharacter(char32_t code, std::string& text);

// The offset at which the character holding `offset` starts.
size_t CharacterStart(std::string_view text, size_t offset);

// The length of the longest prefix of `text` that is ASCII.
size_t AsciiPrefix(std::string_view text);

bool IsUtf8(std::string_view text);

size_t Utf16Length(std::string_view text);

}  // namespace tandem
