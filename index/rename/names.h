// What each language accepts as a name.
#pragma once

#include <string>
#include <string_view>

#include "index/lookup/symbol.h"

namespace tandem::rename {

// `written` as it is to stand in the place of the symbol's name. Fails if the symbol's own name is
// the language's choice, or if the new one is the same or could not name it.
StatusOr<std::string> CheckNewName(const Symbol& symbol, std::string_view written);

}  // namespace tandem::rename
