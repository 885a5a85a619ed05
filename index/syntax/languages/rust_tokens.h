// The parts of Rust's unit that work on tokens: see language_unit.h.
#pragma once

#include "index/syntax/excerpt.h"
#include "index/syntax/outline.h"

namespace tandem::syntax::rust {

void Abridge(Abridgement& out, ParseDepth depth);
bool IsMisjudged(const Tokens& tokens, size_t i);

}  // namespace tandem::syntax::rust
