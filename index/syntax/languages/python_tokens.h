// The parts of Python's unit that work on tokens: see language_unit.h.
#pragma once

#include "index/syntax/excerpt.h"
#include "index/syntax/outline.h"
#include "index/syntax/syntax_tree.h"

namespace tandem::syntax::python {

void Abridge(Abridgement& out, ParseDepth depth);
bool IsMisjudged(const Tokens& tokens, size_t i);
std::optional<SyntaxError> ExplainLine(const Tokens& tokens, size_t first);

}  // namespace tandem::syntax::python
