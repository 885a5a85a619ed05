// Globals that several files define, each as if it were its own.
#pragma once

#include "index/lookup/symbol.h"
#include "index/resolve/hierarchy.h"

namespace tandem::resolve {

// Whether a name in `unit`, which has `meaning`, is the same global as `symbol`: kDeclared if it
// surely is, and kAlike if that depends on how the files are run.
Kinship AsGlobals(Resolver& resolver, const Unit& unit, const Meaning& meaning,
                  const Symbol& symbol);

}  // namespace tandem::resolve
