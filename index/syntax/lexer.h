// One lexer for most languages, some fifty times faster than a parse; tree_tokens.h serves the
// rest. It knows only what it takes to tell code from comments and strings. It accepts any bytes
// and runs in linear time.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "index/syntax/tokens.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {

// A byte of a word, or `$`.
inline bool IsNameByte(char c) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table = {};
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = IsWordByte(static_cast<char>(i)) || i == '$';
    }
    return table;
  }();
  return kTable[static_cast<unsigned char>(c)];
}

// Whose rules apply to quoted text.
enum class Quoting : uint8_t { kC, kGo, kPython, kRust, kScript, kJava, kCSharp, kKotlin, kSwift };

struct LexicalRules {
  Quoting quoting = Quoting::kC;
  bool hash_comments = false;  // In place of `//` and `/* */`.
  bool dash_comments = false;  // `--`, likewise.
  bool nested_comments = false;
  bool directives = false;  // A line that starts with `#` is the preprocessor's.
  bool hash_names = false;  // `#name` is one word.
  bool jsx = false;
};

// Brackets are left unpaired: see brackets.h.
Tokens Tokenize(const LexicalRules& rules, std::string_view text);

}  // namespace tandem::syntax
