// The file's real text for a refusal or a note, so that one retry can succeed.
#pragma once

#include <string>

#include "editing/diff.h"
#include "editing/document.h"

namespace tandem::editing {

// "line 3" or "lines 3-5".
std::string NameLines(LineSpan lines);

// `lines` and `margin` more on each side, as "\n  12 | text" each. Long lines are cut, and so are
// too many of them.
std::string Excerpt(const Document& document, LineSpan lines, uint32_t margin = 0);

}  // namespace tandem::editing
