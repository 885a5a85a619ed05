// Syntax errors in C and C++, found without knowing what any macro stands for.
//
// The grammars were rejected for this: they find errors in most valid files, and in too many valid
// edits. These rules know far less. They only ask whether each token can follow the last one, and
// take a name in capitals for a macro, which may be anything.
#pragma once

#include <string_view>

#include "index/syntax/mistake.h"

namespace tandem::syntax::c {

// `tokens` are as the lexer gives them. Each branch of an `#if` is read, but never two together.
// Where brackets or quotes do not pair, the rest is read as if they did.
Mistakes FindMistakes(const Tokens& tokens, bool is_cpp);

}  // namespace tandem::syntax::c
