// What the parts of the unit for JavaScript, TypeScript and TSX share.
#pragma once

#include <string_view>
#include <vector>

#include "index/syntax/language_unit.h"

namespace tandem::syntax::script {

// script_skim.cc

// Whether a call of this name makes a function out of the one that it is given.
bool IsFunctionWrapper(std::string_view name);

// Whether token `i` can be the last of a type or a value.
bool EndsType(const Tokens& tokens, size_t i);
// The brace that opens a body, after a heading that goes on at `i`; or 0.
size_t FindBody(const Tokens& tokens, size_t i, bool spans_lines);

void Skim(Abridgement& out, bool is_typed);

// script_types.cc

// Returns, for each token, whether it introduces a type that was replaced or is part of one.
std::vector<bool> SkimTypes(Abridgement& out);

// script_gaps.cc

// What TypeScript's grammar rejects: variance, `<in out T>`; `import("m").Type<T>`; and a generic
// call signature after a member without a semicolon.
void AvoidGrammarGaps(Abridgement& out);

// Rewrites valid code that the grammars reject, and completes what is still being typed.
void Mend(Abridgement& out, bool is_typed);
std::string_view ForeignDialect(const Tokens& tokens);
bool IsMisjudged(const Tokens& tokens, size_t i);

// script_declarations.cc

// `T` in `: T`.
ByteRange Annotation(Node annotation);
// What any definition has, from its name and the node that declares it.
Definition Named(SymbolKind kind, Node name, Node node, const Scope& scope,
                 const OutlineBuilder& out);
void AddFunction(Definition definition, Node function, const Scope& scope, OutlineBuilder& out);
// A class, an interface, an enum or a namespace.
void AddType(Definition definition, Node type, const Scope& scope, OutlineBuilder& out);
void VisitMembers(Node body, Scope scope, OutlineBuilder& out);
// An object that a function returns or names has methods; one passed to a call has callbacks.
void VisitResult(Node value, Scope scope, OutlineBuilder& out);

// script_values.cc

// As a function or a class if `value` is one, and otherwise as it is.
void AddValue(Definition definition, Node value, const Scope& scope, OutlineBuilder& out);
void AddVariables(Node node, const Scope& outer, OutlineBuilder& out);
void VisitObject(Node object, ByteRange owner, Scope scope, OutlineBuilder& out);
// What is given to `module.exports` or `export default`.
void VisitExported(Node value, Scope scope, OutlineBuilder& out);
void VisitCall(Node call, const Scope& scope, OutlineBuilder& out);
void VisitAssignment(Node node, const Scope& scope, OutlineBuilder& out);

// script_modules.cc

// The expression inside any parentheses, casts and `await`.
Node Unwrapped(Node value);

void AddImports(Node import_statement, OutlineBuilder& out);
// Handles `export {a}`, `export default a` and `export ... from`.
void AddExports(Node export_statement, OutlineBuilder& out);
// Adds the imports that `target = value` makes, if `value` is a `require(...)`, an `import(...)`
// or a member of one. `target` may be absent.
bool AddRequired(Node target, Node value, ByteRange extent, OutlineBuilder& out);

}  // namespace tandem::syntax::script
