// Tokens for the languages in which only the grammar can tell code from text.
#pragma once

#include <string_view>

#include "index/syntax/language_unit.h"

namespace tandem::syntax {

// What a lexer would give, read off the leaves of `root`, which is a tree of the whole of `text`
// with `skipped` bytes before it. A word is whatever the grammar takes for one: `open?`, `my-func`.
Tokens TokensOfTree(const LanguageUnit& unit, TSNode root, std::string_view text,
                    uint32_t skipped = 0);

// The tokens of a file or of some whole declarations, in any language. This may take a parse.
Tokens Tokenize(const LanguageUnit& unit, std::string_view text);

}  // namespace tandem::syntax
