// A search, and the regions of a file that resemble it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "editing/matching/regions.h"
#include "editing/matching/rewrite.h"

namespace tandem::editing {

class Comparison {
 public:
  // The document and the wording must outlive it.
  Comparison(const Section& section, const Document& document, const Wording& wording);

  // Null if none is close enough.
  const Region* best() const;
  // Another place that the search may as well have meant, if there is one.
  const Region* Rival() const;
  // Other alignments with the lines of the best, or with some of them, that are about as good.
  std::vector<const Region*> Variants() const;
  // Whether the two have most of their pairs in common.
  static bool Coincide(const Region& region, const Region& other);

  // For a search that matches at `found` without drift: a region elsewhere that it may have been
  // copied from before that changed, as the hint says or, if `by_depth`, as its indentation does.
  const Region* Original(LineSpan found, bool by_depth) const;

  // The lines that the search covers, if those at its edges have drifted one for one.
  LineSpan LinesOf(const Region& region) const;
  // What to show when nothing is close.
  LineSpan Nearest() const;
  Alignment Align(const Region& region) const;

 private:
  void PreferUniqueLines();
  bool IsClose(const Region& region) const;
  bool IsHinted(const Region& region) const;
  bool StartsAtHint(const Region& region) const;
  bool IsAtDepth(const Region& region) const;
  bool IsScattered(const Region& other) const;
  bool IsBetterPlaced(const Region& other) const;
  size_t BytesIn(const Region& region) const;
  // From its first pair to its last.
  static LineSpan CoreOf(const Region& region);

  const Document& document_;
  std::span<const Line> search_;
  std::optional<LineSpan> hint_;
  size_t filled_;
  std::vector<Region> regions_;
};

}  // namespace tandem::editing
