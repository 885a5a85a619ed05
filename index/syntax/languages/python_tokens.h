// The parts of Python's unit that work on tokens: see language_unit.h.
#pragma once

#include "index/syntax/excerpt.h"
#include "index/syntax/outline.h"
#include "index/syntax/syntax_tree.h"

namespace tandem::syntax::python {

void Abridge(Abridgement& out, ParseDepth depth);
bool IsMisjudged(const Tokens& tokens, size_t i);
std::optional<SyntaxError> ExplainLine(const Tokens& tokens, size_t first);
std::vector<SyntaxError> FindIndentationErrors(const Tokens& tokens);

// An assignment to `self.name`.
struct Attribute {
  ByteRange name;
  ByteRange statement;
  ByteRange type;
  ByteRange value;
};

// Those in the body of `method`, in order, but not in the functions and classes inside it.
std::vector<Attribute> FindAttributes(const Tokens& tokens, const Definition& method);

}  // namespace tandem::syntax::python
