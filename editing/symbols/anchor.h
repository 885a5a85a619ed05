// Places a section that names a symbol. Decorators, `export` and doc comments are neither doubled
// nor orphaned, and of several candidates none is chosen.
#pragma once

#include <string>
#include <string_view>

#include "editing/section.h"
#include "protocol/base/text.h"

namespace tandem::editing {

struct Anchor {
  // Empty for an insertion.
  ByteRange range;
  // Indented to fit. Its line endings are the caller's to adapt.
  std::string replacement;
  std::string note;
};

// `text` is the decoded text of `section.path`.
StatusOr<Anchor> AnchorToSymbol(const Section& section, std::string_view text);

}  // namespace tandem::editing
