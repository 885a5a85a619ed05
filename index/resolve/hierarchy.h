// How members of related types stand to one another.
#pragma once

#include <optional>

#include "index/resolve/resolver.h"

namespace tandem::resolve {

// A declaration inside a type.
struct Member {
  const Unit* unit = nullptr;
  const Declaration* declaration = nullptr;
  // The type that has it, and then all that this inherits from.
  Values lineage;

  const Value& owner() const { return lineage.front(); }
  // The type's body, or the extension that declares it.
  const binding::Scope& scope() const { return unit->bindings().scopes[declaration->scope]; }
};

// Nothing unless what is declared at `denotation` is a member.
std::optional<Member> AsMember(Resolver& resolver, Denotation denotation);

// "Type.member".
std::string NameOf(const Member& member);

enum class Kinship : uint8_t {
  kNone,
  kAlike,     // It has the members that it takes, or may have them.
  kDeclared,  // The language holds it to be so.
};

// Whether an instance of the first of `lineage` can stand where a `base` is wanted.
Kinship Conforms(Resolver& resolver, const Values& lineage, const Value& base);

// Whether `member` takes the place of `base` in its own type.
Kinship Overrides(Resolver& resolver, const Member& member, const Member& base);

// Whether both override one member.
bool ShareBase(Resolver& resolver, const Member& a, const Member& b);

}  // namespace tandem::resolve
