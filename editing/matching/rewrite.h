// Makes a section's change in lines that match its search only loosely.
//
// This is a three-way merge, with the search as the base: whatever the section does not change
// keeps the file's own bytes, and what it does change is indented as the file is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "editing/diff.h"
#include "editing/document.h"
#include "editing/matching/reindent.h"
#include "editing/section.h"

namespace tandem::editing {

// The texts of a section, in lines. They point into the section.
struct Wording {
  std::vector<Line> search;
  std::vector<Line> replace;
  IndentStyle style;
  // The search ends with a line break, so its last line cannot be just the start of one.
  bool closed = false;

  // Nothing if the search is all blank.
  static std::optional<Wording> Of(const Section& section);

  // Drops blank lines around the texts that the change does not depend on. True if there were any.
  // With `strict`, it depends on one whose space it changes.
  bool TrimEdges(const Section& section, bool strict = false);
};

// The lines of the file that a search is laid over.
struct Alignment {
  static constexpr int32_t kDrifted = -1;

  // From lines of the search to indexes into `file`.
  std::vector<Hunk> Drift() const;

  uint32_t first_line = 0;
  std::vector<Line> file;
  // For each line of the search, the index in `file` of the line with the same key.
  std::vector<int32_t> partners;
  // The search starts after the indentation or later, and so does `file`.
  bool starts_within_line = false;
};

IndentEvidence IndentsOf(const Wording& wording, const Alignment& alignment,
                         const Document& document);

// The lines that take the place of `alignment.file`. Fails with kConflict if the file differs from
// the search on or next to a line that changes, or where the replacement has no one place for it.
// Showing the file is left to the caller.
StatusOr<std::vector<std::string>> Rewrite(const Wording& wording, const Alignment& alignment,
                                           const Document& document);

}  // namespace tandem::editing
