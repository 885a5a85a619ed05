#include "editing/matching/contextual.h"

#include <algorithm>

#include "editing/matching/excerpt.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kMaxListed = 20;
constexpr size_t kMaxShown = 3;
constexpr uint32_t kMaxLinesShownOfEach = 6;
// A hint may be stale by this many lines, if every other match is `kLead` times as far from it.
constexpr uint32_t kReach = 50;
constexpr uint32_t kLead = 3;

std::vector<const Candidate*> NearestFirst(std::span<const Candidate> candidates, LineSpan hint) {
  std::vector<const Candidate*> sorted;
  for (const Candidate& candidate : candidates) sorted.push_back(&candidate);
  std::ranges::stable_sort(sorted, {},
                           [&](const Candidate* one) { return Distance(hint, one->lines.begin); });
  return sorted;
}

// "line 3" or "lines 3, 7".
std::string ListLines(std::span<const Candidate> candidates) {
  std::vector<std::string> lines;
  for (const Candidate& candidate : candidates.first(std::min(candidates.size(), kMaxListed))) {
    std::string line = std::to_string(candidate.lines.begin + 1);
    if (lines.empty() || lines.back() != line) lines.push_back(std::move(line));
  }
  return (lines.size() == 1 ? "line " : "lines ") + Join(lines, ", ");
}

}  // namespace

std::optional<LineSpan> HintOf(const Section& section) {
  if (!section.start_line) return std::nullopt;
  const int64_t first = std::clamp<int64_t>(*section.start_line, 1, INT32_MAX);
  const int64_t last = std::clamp<int64_t>(section.end_line.value_or(first), first, INT32_MAX);
  return LineSpan{static_cast<uint32_t>(first - 1), static_cast<uint32_t>(last)};
}

bool InScope(const Section& section, LineSpan lines) {
  if (!section.start_line || !section.end_line) return true;
  return int64_t{lines.begin} + 1 >= *section.start_line &&
         (*section.end_line == kEndOfFile || lines.end <= *section.end_line);
}

bool Shortlist::Wants(uint32_t line) const {
  if (candidates_.size() <= kMaxListed) return true;
  // Two on one line are as ambiguous as any number.
  return hint_ && Distance(*hint_, line) <= kReach * kLead &&
         candidates_[candidates_.size() - 2].lines.begin != line;
}

bool Shortlist::ClosedAt(uint32_t line) const {
  return candidates_.size() > kMaxListed && (!hint_ || line > hint_->begin + kReach * kLead);
}

void Shortlist::Offer(const Candidate& candidate) {
  if (Wants(candidate.lines.begin)) candidates_.push_back(candidate);
}

const Candidate* Choose(std::span<const Candidate> candidates, std::optional<LineSpan> hint) {
  if (candidates.size() == 1) return candidates.data();
  if (candidates.empty() || !hint) return nullptr;
  const std::vector<const Candidate*> sorted = NearestFirst(candidates, *hint);
  const uint32_t nearest = Distance(*hint, sorted[0]->lines.begin);
  const uint32_t next = Distance(*hint, sorted[1]->lines.begin);
  if (nearest == 0) return next > 0 ? sorted[0] : nullptr;

  // A range that is longer than the match, as that of a function is, says where to look.
  const auto inside = [&](const Candidate& one) {
    return hint->begin <= one.lines.begin && one.lines.end <= hint->end;
  };
  const auto enclosed = std::ranges::count_if(candidates, inside);
  const bool all_seen = candidates.size() <= kMaxListed || hint->size() <= kReach * kLead;
  if (enclosed == 1 && all_seen) return &*std::ranges::find_if(candidates, inside);
  return enclosed == 0 && nearest <= kReach && next >= nearest * kLead ? sorted[0] : nullptr;
}

Status Ambiguous(std::span<const Candidate> candidates, std::optional<LineSpan> hint,
                 const Document& document) {
  std::vector<const Candidate*> shown = NearestFirst(candidates, hint.value_or(LineSpan{}));
  shown.resize(std::min(shown.size(), kMaxShown));
  std::ranges::sort(shown, {}, &Candidate::range);
  std::string excerpts;
  uint32_t end = 0;
  for (const Candidate* candidate : shown) {
    const LineSpan lines = candidate->lines;
    const uint32_t begin = std::max(lines.begin - std::min(lines.begin, 2U), end);
    if (end != 0 && begin > end) excerpts += "\n   …";
    end = std::max(begin, std::min(lines.end, lines.begin + kMaxLinesShownOfEach) + 1);
    excerpts += Excerpt(document, {begin, end});
  }
  const bool cut = candidates.size() > kMaxListed;
  return MultilineError(
      ErrorCode::kAmbiguousMatch,
      "the search text occurs {}{} times, {}on {}{}; add text from around the place you "
      "mean, or give its startLine, or set replaceAll:{}",
      cut ? "more than " : "", std::min(candidates.size(), kMaxListed), cut ? "first " : "",
      ListLines(candidates), hint ? ", and the line numbers given single out none" : "", excerpts);
}

std::string NoteOthers(std::span<const Candidate> candidates, const Candidate& chosen) {
  std::vector<Candidate> others;
  for (const Candidate& candidate : candidates) {
    if (candidate.lines.begin != chosen.lines.begin) others.push_back(candidate);
  }
  if (others.empty()) return "";
  return fmt::format("other matches, on {}{}, were left alone", ListLines(others),
                     others.size() >= kMaxListed ? " and perhaps more" : "");
}

}  // namespace tandem::editing
