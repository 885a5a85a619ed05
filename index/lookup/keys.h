#pragma once

#include <string_view>
#include <vector>

#include "index/lookup/symbol.h"

namespace tandem {

// The keys, tables or headings of a data file that `written` names: by their whole path
// (`scripts.test:unit`), or else by the end of it, or as a heading is written (`## Usage`). Any
// character may be part of a key, so `written` is never split.
std::vector<Symbol> KeysNamed(const Outlined& file, std::string_view written);

}  // namespace tandem
