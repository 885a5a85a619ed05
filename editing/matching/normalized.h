// The second strategy: lines match if their keys do, and if they are nested alike. That overlooks
// line endings, the depth and the kind of indentation, spacing, and the style of quotes.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "editing/match.h"
#include "editing/matching/contextual.h"
#include "editing/matching/rewrite.h"

namespace tandem::editing {

class NormalizedSearch {
 public:
  // Both must outlive it.
  NormalizedSearch(const Section& section, const Document& document);

  // Matches of whole lines.
  std::vector<Candidate> FindLines();
  // Also those that start or end within a line. Call it after FindLines.
  std::vector<Candidate> FindParts();
  // Both kinds from the top, leaving out any that overlaps the one before. At most `limit`.
  std::vector<Candidate> FindAll(size_t limit);

  // Whether the search was given up, having too many near misses. Its matches may not be all.
  bool exhausted() const { return budget_ < 0; }

  // For a candidate of the last search. Its text has \n for line endings.
  StatusOr<Splice> Replace(const Candidate& candidate) const;

 private:
  std::vector<Candidate> Shortlisted(bool parts);
  // Calls `visit` for each match that starts on a line which is `wanted`, until it returns false.
  void Scan(bool parts, const std::function<bool(uint32_t)>& wanted,
            const std::function<bool(const Candidate&)>& visit);
  std::optional<Candidate> Examine(ByteRange keys, bool parts) const;
  std::optional<uint32_t> OffsetWithin(uint32_t line, uint32_t key_offset, bool is_end) const;
  Alignment Align(const Candidate& candidate) const;

  const Section& section_;
  const Document& document_;
  std::optional<Wording> wording_;
  int64_t budget_;  // In bytes of matches that are examined in vain.
};

// Puts `lines` in the place of `range`, which stops short of its last line's ending.
Splice SpliceLines(const std::vector<std::string>& lines, ByteRange range, const Section& section,
                   const Document& document);

}  // namespace tandem::editing
