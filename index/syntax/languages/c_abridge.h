#pragma once

#include "index/syntax/excerpt.h"
#include "index/syntax/outline.h"

namespace tandem::syntax::c {

// The grammars find errors in most real C and C++, as they cannot know its macros, and recovery
// is slow and loses definitions. So each declaration is first reduced to a form that they accept:
// `API int __init f(char __user* p) LOCKS(mu) {...}` becomes `inline int f() {...}`. Only the
// bodies of functions depend on `depth`.
void Abridge(Abridgement& out, ParseDepth depth, bool is_cpp);

}  // namespace tandem::syntax::c
