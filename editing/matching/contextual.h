// The third strategy: among several matches, the one that the line hint clearly points to.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "editing/diff.h"
#include "editing/document.h"
#include "editing/section.h"

namespace tandem::editing {

// A place where a search matches.
struct Candidate {
  Strategy strategy = Strategy::kExact;  // Or kNormalized.
  ByteRange range;
  LineSpan lines;
};

// A hint this near a place points at it.
inline constexpr uint32_t kHintSlack = 3;

// The lines that a section names, if it does.
std::optional<LineSpan> HintOf(const Section& section);

// Whether replaceAll may change `lines`: any, unless the section gives both ends of a range.
bool InScope(const Section& section, LineSpan lines);

// How many lines from the hint's start `line` is.
inline uint32_t Distance(LineSpan hint, uint32_t line) {
  return line > hint.begin ? line - hint.begin : hint.begin - line;
}

// Gathers matches in the order of the file. A repetitive file may have millions, so it keeps only
// those that bear on the choice: the first few, and those around the hint.
class Shortlist {
 public:
  explicit Shortlist(const Section& section) : hint_(HintOf(section)) {}

  bool Wants(uint32_t line) const;
  // Whether none from `line` on is wanted.
  bool ClosedAt(uint32_t line) const;
  void Offer(const Candidate& candidate);

  const std::vector<Candidate>& candidates() const { return candidates_; }

 private:
  std::optional<LineSpan> hint_;
  std::vector<Candidate> candidates_;
};

// The only one, or the one that the hint leaves no doubt about. Otherwise null.
const Candidate* Choose(std::span<const Candidate> candidates, std::optional<LineSpan> hint);

// kAmbiguousMatch, which lists the candidates and shows the likeliest in their surroundings.
Status Ambiguous(std::span<const Candidate> candidates, std::optional<LineSpan> hint,
                 const Document& document);

// Tells of the candidates that start on another line than `chosen`. Empty if there are none.
std::string NoteOthers(std::span<const Candidate> candidates, const Candidate& chosen);

}  // namespace tandem::editing
