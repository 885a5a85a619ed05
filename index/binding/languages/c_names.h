// What the binder of C and C++ and the resolver agree on.
#pragma once

#include <string_view>

#include "index/binding/bindings.h"

namespace tandem::binding::c {

// After `.` or `->`.
inline constexpr Spaces kField = space::kCallable;

// The prelude's type for pointers and arrays, and the member that is what they lead to.
inline constexpr std::string_view kPointer = "__pointer";
inline constexpr std::string_view kPointee = "__pointee";
// The name of every conversion operator.
inline constexpr std::string_view kConversion = "<conversion>";
// The kPlain that a macro expects of an argument that it puts after `.` or `->`. A kName that is a
// whole argument has what is expected of it as its `operand`.
inline constexpr std::string_view kMemberName = "<member>";

}  // namespace tandem::binding::c
