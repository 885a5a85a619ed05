#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "protocol/base/strings.h"

namespace tandem {

// `text` as one word that a POSIX shell passes on unchanged.
inline std::string ShellWord(std::string_view text) {
  const auto is_plain = [](char c) {
    return IsLetter(c) || IsDigit(c) ||
           std::string_view("_-./,+:@").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
  return word + '\'';
}

// A relative path as one word that no program takes for an option.
inline std::string PathArgument(std::string_view path) {
  if (path.empty()) return ".";
  return ShellWord(std::string(path.starts_with('-') ? "./" : "").append(path));
}

}  // namespace tandem
