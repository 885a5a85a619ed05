// What a word of C or C++ is, as far as its spelling tells.
#pragma once

#include <cstdint>
#include <string_view>

#include "index/syntax/tokens.h"

namespace tandem::syntax {

// Whether a `.h` file uses anything that C lacks.
bool IsCppHeader(std::string_view text);

namespace c {

enum class WordClass : uint8_t {
  kNone,             // Not a word.
  kPlain,            // An identifier.
  kMacroLike,        // An identifier in capitals, or one that starts with two underscores.
  kLikelyAttribute,  // An identifier spelt like `KIT_API` or `GUARDED_BY`.
  kAttribute,        // Says something about a declaration, and is neither its type nor its name.
  kQualifier,        // `const`, `volatile`
  kSpecifier,        // `static`, `typedef`, `virtual`
  kBuiltin,          // `int`, `unsigned`
  kTypeOf,           // `decltype`, `typeof`
  kClassKey,         // `struct`, `enum`
  kOpening,          // Stands only at the start of a declaration: `template`, `using`, `public`.
  kStatement,        // `if`, `return`
};

// Tokens read as C or as C++, which has more keywords.
class Words {
 public:
  Words(const Tokens& tokens, bool is_cpp) : tokens_(tokens), is_cpp_(is_cpp) {}

  const Tokens& tokens() const { return tokens_; }
  bool is_cpp() const { return is_cpp_; }

  WordClass ClassOf(size_t i) const;
  bool IsIdentifier(size_t i) const;
  bool FollowsBlankLine(size_t i) const;
  // Whether the group that opens at `i` can only be a list of parameters, not of arguments.
  bool HoldsParameters(size_t i) const;
  // The index after the template arguments that open at `i`, or `i` if none do.
  size_t SkipAngles(size_t i) const;
  // Whether a new declaration starts here, although the last one has not ended.
  bool BreaksOff(size_t i) const;
  // The end of a macro's use that stands for whole declarations, or `i` if there is none.
  size_t SkipMacroStatement(size_t i) const;
  size_t SkipRequiresClause(size_t i) const;
  // The opening brace after the declarations of parameters in old C, or `i` if there are none.
  size_t SkipOldStyleParameters(size_t i) const;

 private:
  bool AtEnd(size_t i) const { return i >= tokens_.size() || tokens_[i].closes(); }

  const Tokens& tokens_;
  bool is_cpp_;
};

bool IsMacroLike(std::string_view word);

}  // namespace c
}  // namespace tandem::syntax
