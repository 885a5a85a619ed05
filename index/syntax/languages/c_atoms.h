// The tokens of C and C++ with operators whole, each sorted by what may stand around it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "index/syntax/tokens.h"

namespace tandem::syntax::c {

// Rules compare these, so the order matters: words, operators, then punctuation.
enum class Role : uint8_t {
  kEnd,
  kName,
  kMacro,  // Or what is as free in its place and its arguments: `asm`, `noexcept`, `C::*`.
  kValue,  // A number, a character, `this`.
  kString,
  kType,       // `int`
  kClassKey,   // `struct`
  kQualifier,  // `const`
  kSpecifier,  // `static`, `using`
  kStatement,  // `if`
  kPrefix,     // `!`, `sizeof`
  kSign,       // `+`, `-`
  kStep,       // `++`, `--`
  kPointer,    // `*`, `&`, `&&`
  kBinary,     // Any other operator.
  kScope,
  kEllipsis,
  kColon,
  kComma,
  kSemicolon,
  kOpener,
  kCloser,
  kStray,
};

struct Atom {
  std::string_view text;
  ByteRange range;
  uint32_t partner = 0;  // Of a bracket.
  Role role = Role::kEnd;
  bool starts_line = true;
};

// The brackets of `tokens` must be paired. `operator` and what it names become one name.
std::vector<Atom> AtomsOf(const Tokens& tokens, bool is_cpp);

}  // namespace tandem::syntax::c
