// What the parts of the unit for JavaScript, TypeScript and TSX share.
#pragma once

#include <string_view>

#include "index/syntax/language_unit.h"

namespace tandem::syntax::script {

// Whether a call of this name makes a function out of the one that it is given.
bool IsFunctionWrapper(std::string_view name);

void Abridge(Abridgement& out, ParseDepth depth);

// The expression inside any parentheses, casts and `await`.
Node Unwrapped(Node value);

void AddImports(Node import_statement, OutlineBuilder& out);
// Handles `export {a}`, `export default a` and `export ... from`.
void AddExports(Node export_statement, OutlineBuilder& out);
// Adds the imports that `target = value` makes, if `value` is a `require(...)`, an `import(...)`
// or a member of one. `target` may be absent.
bool AddRequired(Node target, Node value, ByteRange extent, OutlineBuilder& out);

}  // namespace tandem::syntax::script
