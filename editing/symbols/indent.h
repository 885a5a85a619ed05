#pragma once

#include <string>
#include <string_view>

#include "editing/symbols/source.h"

namespace tandem::editing {

// `text`, however deep it was written, at the depth of `symbol` and in the tabs or spaces of
// `file`. The insides of strings and the preprocessor's lines stay as they are.
std::string FitIndentation(std::string_view text, const Source& file, ByteRange symbol);

}  // namespace tandem::editing
