// Names that change with a symbol though they are no uses of it, and text that may name it.
#pragma once

#include <vector>

#include "index/rename/renaming.h"

namespace tandem::rename {

struct Companions {
  std::vector<Site> proven;
  std::vector<Site> possible;
};

// The constructors and destructors of a type whose uses `renaming` has.
Companions ConstructorsOf(Search& search, const Renaming& renaming);

// For a parameter: the arguments that are passed by its name, and its twins in overrides. Those
// are added to `family`.
Companions LabelsOf(Search& search, ModuleFinder& modules, const Symbol& symbol, Family& family);

// The instance variable that Ruby's `attr_accessor` reads and writes.
Companions VariablesBehind(Search& search, const Renaming& renaming);

// Strings that spell the name, as in `__all__`, `getattr(x, "name")` and `format!("{name}")`.
Companions StringsOf(Search& search, ModuleFinder& modules, const Family& family,
                     const Renaming& renaming);

}  // namespace tandem::rename
