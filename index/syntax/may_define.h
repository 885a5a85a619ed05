// A glance at a text, which spares most of the files that merely use a name from being outlined.
#pragma once

#include <string_view>

#include "index/syntax/language.h"

namespace tandem {

// False only if the outline of `text` has no definition called `name`.
bool MayDefine(Language language, std::string_view text, std::string_view name);

}  // namespace tandem
