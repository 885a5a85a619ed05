// Finds the place that a section means, or refuses: it never guesses among candidates.
//
// The strategies under matching/ are tried strictest first, and the first that finds anything
// decides. An ambiguity is therefore never settled by a looser reading. Any thread may match.
#pragma once

#include <string>
#include <vector>

#include "editing/document.h"
#include "editing/section.h"

namespace tandem::editing {

struct Splice {
  ByteRange range;
  std::string text;  // In the document's own line endings.
};

struct Match {
  Placement placement;
  // In order. Several for `replace_all`, and for a hunk, whose context lines are left out.
  std::vector<Splice> splices;
};

StatusOr<Match> Locate(const Section& section, const Document& document);

// Fails unless `expected` is all of the document, white space aside.
Status MatchWhole(std::string_view expected, const Document& document);

}  // namespace tandem::editing
