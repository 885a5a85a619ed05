// The first strategy: the search text as it is, line endings aside. Its replacement is written as
// given. Not every occurrence is what its author meant, so they are told apart by their edges.
#pragma once

#include <vector>

#include "editing/matching/contextual.h"

namespace tandem::editing {

enum class Reading {
  kLines,     // Whole lines, or all of one but its indentation.
  kPart,      // A part of one line.
  kRagged,    // Several lines, the first or the last of them in part.
  kShifted,   // It starts within the indentation, so its author misjudged the depth.
  kInWord,    // It starts or ends within a word.
  kMistaken,  // As `count = 1` in `max_count = 10`. Never a match.
};

Reading ReadingOf(const Section& section, const Document& document, ByteRange hit);

// Whether the search is a whole line without its indentation, and the replacement is several lines
// that were not written to follow that indentation either.
bool NeedsIndenting(const Section& section, const Document& document, ByteRange hit);

// Whether the section is a hunk that can only stand at the end of the file.
bool EndsFile(const Section& section);

struct ExactMatches {
  // Those that no looser match is preferred to.
  std::vector<Candidate> firm;
  // Those that yield to a match of whole lines.
  std::vector<Candidate> doubtful;
};

ExactMatches FindExact(const Section& section, const Document& document);

// From the top, leaving out any that overlaps the one before. At most `limit`.
std::vector<Candidate> FindAllExact(const Section& section, const Document& document, size_t limit);

}  // namespace tandem::editing
