// Cuts text into the terms of the word index: each run of ASCII letters, digits and `_` that is not
// a number, and each non-ASCII character by itself.
//
// Guarantee: a text that holds a name as a whole word holds all of that name's terms.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem {

// Longer terms are cut to fit a key. That only adds candidates, and queries check each of those.
inline constexpr size_t kMaxTermBytes = 200;

inline std::string_view CutTerm(std::string_view term) { return term.substr(0, kMaxTermBytes); }

// Whether `run` has only what a number is written with, as in 0xff_ffUL. If so, so has any part.
inline bool MayBeInNumber(std::string_view run) {
  int prefixes = 0;
  return std::all_of(run.begin(), run.end(), [&](char c) {
    c = ToLower(c);
    return IsDigit(c) || (c >= 'a' && c <= 'f') || c == 'u' || c == 'l' || c == '_' ||
           (c == 'x' && ++prefixes == 1);
  });
}

template <class Visitor>
void ForEachTerm(std::string_view text, Visitor&& visit) {
  enum Class : uint8_t { kOther, kAsciiWord, kNonAscii };
  static constexpr auto kClasses = [] {
    std::array<Class, 256> classes{};
    for (int byte = 0; byte < 256; ++byte) {
      if (IsWordByte(static_cast<char>(byte))) classes[byte] = byte < 0x80 ? kAsciiWord : kNonAscii;
    }
    return classes;
  }();
  const auto class_at = [&](size_t at) { return kClasses[static_cast<unsigned char>(text[at])]; };

  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    if (class_at(at) == kOther) {
      ++at;
      continue;
    }
    if (class_at(at) == kNonAscii) {
      at += DecodeCharacter(text.substr(at)).size;
    } else {
      while (at < text.size() && class_at(at) == kAsciiWord) ++at;
    }
    const std::string_view run(text.data() + start, at - start);
    if (!IsDigit(run.front()) || !MayBeInNumber(run)) visit(run);
  }
}

}  // namespace tandem
