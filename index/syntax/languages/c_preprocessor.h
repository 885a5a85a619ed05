#pragma once

#include "index/syntax/outline_builder.h"
#include "index/syntax/tokens.h"

namespace tandem::syntax::c {

// Outlines `#define` and `#include` without a parser, and settles conditionals. Every branch is
// kept, since any may be the one that is built, but for `#if 0` and for branches that each hold a
// part of the same construct: of those only the first makes sense beside the code around them.
void Preprocess(Tokens& tokens, OutlineBuilder& out);

}  // namespace tandem::syntax::c
