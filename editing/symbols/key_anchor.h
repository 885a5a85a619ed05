// Edits by symbol in JSON, YAML, TOML and Markdown, where lines and commas are all the layout.
#pragma once

#include "editing/symbols/anchor.h"
#include "index/lookup/symbol.h"

namespace tandem::editing {

// `symbol` is a key, a table or a heading's section.
StatusOr<Anchor> AnchorToKey(const Section& section, const Symbol& symbol);

}  // namespace tandem::editing
