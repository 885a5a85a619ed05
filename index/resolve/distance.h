// Compares types, as far as choosing among overloads and extensions takes.
#pragma once

#include "index/resolve/resolver.h"

namespace tandem::resolve {

// How far what is given lies from the type that is wanted. Those between the first two count steps
// up a lineage.
using Distance = int;
inline constexpr Distance kExact = 0;
inline constexpr Distance kPerhaps = 1000;
// It takes a conversion that is tried last, as of a literal to a byte.
inline constexpr Distance kUnlikely = 1001;
inline constexpr Distance kImpossible = 1002;

Distance DistanceOf(Resolver& resolver, const Values& given, const Values& wanted);
// In C++, numbers convert to one another, and classes by their constructors and operators.
Distance DistanceInCpp(Resolver& resolver, const Values& given, const Values& wanted);

// Whether both are one and the same type; `if_unknown` where that cannot be told.
bool AreSame(const Values& a, const Values& b, bool if_unknown);

// Whether `type` is the prelude's type of that name.
bool IsBuiltIn(const Value& type, std::string_view name);

// Whether `type` is the class from which all others inherit.
bool IsRootType(const Value& type);

}  // namespace tandem::resolve
