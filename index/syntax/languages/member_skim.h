// Skimming for languages that keep their definitions between the braces of types: Java, C#, Kotlin
// and Swift. It also ends a half-typed member, so that the parser does not run it into the next.
#pragma once

#include "index/syntax/excerpt.h"
#include "index/syntax/languages/modifiers.h"

namespace tandem::syntax {

using TokenTest = bool (*)(const Tokens& tokens, size_t i);

struct MemberRules {
  ModifierRules modifiers;
  // Whether token `i` is the keyword of a type, or of anything else whose braces hold members.
  TokenTest starts_type;
  // Whether something else starts at token `i` that the parser must see even inside a body. It may
  // err towards yes.
  TokenTest starts_local = nullptr;
  // Whether token `i` is the keyword of a declaration. Unset where members end in a semicolon.
  TokenTest starts_declaration = nullptr;
  // Whether the grammar is sure to accept a function or a variable only if braces follow it.
  bool wants_bodies = false;
};

// Empties bodies and parameter lists, and replaces values, unless they define something. Where
// each declaration has a keyword, the keyword also stands in for the modifiers, at any depth.
void AbridgeMembers(const MemberRules& rules, Abridgement& out, ParseDepth depth);

}  // namespace tandem::syntax
