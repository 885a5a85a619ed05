#pragma once

#include "index/syntax/language_unit.h"

namespace tandem::syntax {

// Adds what the grammar lost to a syntax error: each line that starts like a definition (`def f`,
// `pub fn f`) and yielded none. Such a definition extends as far as the lines indented under it.
void SalvageDefinitions(const LanguageUnit& unit, const Tokens& tokens, OutlineBuilder& out);

}  // namespace tandem::syntax
