#include "editing/matching/similarity.h"

#include <algorithm>

#include "editing/matching/comparison.h"
#include "editing/matching/exact.h"
#include "editing/matching/excerpt.h"
#include "editing/matching/normalized.h"
#include "editing/matching/same_block.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kMaxDriftsShown = 5;
constexpr uint32_t kMaxLinesShownOfDrift = 4;
// A hint further than this from a region means another place.
constexpr uint32_t kHintReach = 40;

std::string NoteDrift(const Alignment& alignment, const Document& document) {
  const std::vector<Hunk> drift = alignment.Drift();
  std::string note = "the file differs from the search text, and its own lines were kept:";
  for (const auto& [before, after] :
       std::span(drift).first(std::min(drift.size(), kMaxDriftsShown))) {
    const uint32_t first = alignment.first_line + after.begin;
    const uint32_t shown = std::min(after.size(), kMaxLinesShownOfDrift);
    note += Excerpt(document, {first, first + shown});
    if (shown < after.size()) note += fmt::format("\n(and {} more)", after.size() - shown);
    if (shown == 0) {
      note +=
          fmt::format("\n(it lacks {} before line {})", Count(before.size(), "line"), first + 1);
    }
  }
  if (drift.size() > kMaxDriftsShown) {
    note += fmt::format("\n(and in {})", Count(drift.size() - kMaxDriftsShown, "more place"));
  }
  return note;
}

// Keys have no indentation, so a bracket that drifted may have been paired with one at another
// depth.
Alignment WithoutStrayBrackets(Alignment alignment, const Wording& wording,
                               const Document& document) {
  const bool all_fit = IndentsOf(wording, alignment, document).Fit().has_value();
  const std::vector<int32_t> partners = alignment.partners;
  std::vector<size_t> brackets;
  for (size_t i = 0; i < partners.size(); ++i) {
    const Line& line = wording.search[i];
    if (partners[i] == Alignment::kDrifted || line.blank()) continue;
    if (std::ranges::any_of(line.body, IsWordByte)) continue;
    brackets.push_back(i);
    alignment.partners[i] = Alignment::kDrifted;
  }
  const IndentEvidence evidence = IndentsOf(wording, alignment, document);
  // If the other lines are out of place, the brackets may be all that shows how.
  const auto in_place = [](const IndentPair& pair) { return pair.given == pair.file; };
  const bool settled = !evidence.pairs.empty() && std::ranges::all_of(evidence.pairs, in_place);
  const std::optional<IndentMap> indents = settled || !all_fit ? evidence.Fit() : std::nullopt;
  for (const size_t i : brackets) {
    if (!indents ||
        indents->Translate(wording.search[i].indent) == alignment.file[partners[i]].indent) {
      alignment.partners[i] = partners[i];
    }
  }
  return alignment;
}

StatusOr<Splice> Merge(const Section& section, const Wording& wording, const Alignment& alignment,
                       const Document& document) {
  const LineIndex& index = document.lines();
  const uint32_t last = alignment.first_line + alignment.file.size() - 1;
  if (EndsFile(section) && last + 1 != index.line_count()) {
    return Error(ErrorCode::kConflict, "the hunk is for the end of the file, but the file goes on");
  }
  RETURN_IF_ERROR(CheckSameBlock(wording, alignment, document));
  ASSIGN_OR_RETURN(const std::vector<std::string> lines, Rewrite(wording, alignment, document));
  return SpliceLines(lines, {index.LineStart(alignment.first_line), index.LineRange(last).end},
                     section, document);
}

// Whether the two leave the same text behind.
bool SameOutcome(const Splice& one, const Splice& other, std::string_view text) {
  const uint32_t begin = std::min(one.range.begin, other.range.begin);
  const uint32_t end = std::max(one.range.end, other.range.end);
  const auto outcome = [&](const Splice& splice) {
    return CollapseSpace(fmt::format("{}{}{}", ByteRange{begin, splice.range.begin}.In(text),
                                     splice.text, ByteRange{splice.range.end, end}.In(text)));
  };
  return outcome(one) == outcome(other);
}

Status TwoRegions(LineSpan one, LineSpan other, const Document& document) {
  if (other.begin < one.begin) std::swap(one, other);
  return MultilineError(
      ErrorCode::kAmbiguousMatch,
      "the search text was not found as given, and resembles both {} and {}; copy the "
      "text of the place you mean:{}\n   …{}",
      NameLines(one), NameLines(other), Excerpt(document, one), Excerpt(document, other));
}

Status NotFoundNear(LineSpan nearest, const Document& document) {
  return MultilineError(
      ErrorCode::kNoMatch,
      "the search text was not found; copy it from the file, whose nearest text is:{}",
      Excerpt(document, nearest, 2));
}

}  // namespace

Status NotFound(const Section& section, const Document& document) {
  if (document.text().empty()) {
    return Error(ErrorCode::kNoMatch,
                 "the search text was not found, as the file is empty; leave it out to fill it");
  }
  const std::optional<Wording> wording = Wording::Of(section);
  if (!wording) return NotFoundNear({0, 1}, document);
  return NotFoundNear(Comparison(section, document, *wording).Nearest(), document);
}

Status CheckNoOriginal(const Section& section, const Candidate& found, const Document& document) {
  const std::optional<LineSpan> hint = HintOf(section);
  if (hint && (Distance(*hint, found.lines.begin) == 0 ||
               (hint->begin <= found.lines.begin && found.lines.end <= hint->end))) {
    return OkStatus();
  }
  if (found.lines.size() < 2 || (!hint && found.strategy == Strategy::kExact)) return OkStatus();
  const std::optional<Wording> wording = Wording::Of(section);
  if (!wording) return OkStatus();
  const std::vector<Line> real = SplitLines(found.range.In(document.text()));
  const auto deepest = [](std::span<const Line> lines) {
    return std::ranges::max(lines, {}, [](const Line& line) { return line.indent.size(); }).indent;
  };
  const bool by_depth = deepest(wording->search) != deepest(real);
  if (!hint && !by_depth) return OkStatus();
  const Comparison comparison(section, document, *wording);
  const Region* original = comparison.Original(found.lines, by_depth);
  if (original == nullptr) return OkStatus();
  const LineSpan lines = comparison.LinesOf(*original);
  return MultilineError(
      ErrorCode::kAmbiguousMatch,
      "the search text matches {}, but may be an older form of {}; give startLine {} for "
      "the first, or copy the text of the second:{}",
      NameLines(found.lines), NameLines(lines), found.lines.begin + 1, Excerpt(document, lines));
}

StatusOr<Match> MatchSimilar(const Section& section, const Document& document) {
  std::optional<Wording> wording = Wording::Of(section);
  if (!wording || document.text().empty()) return NotFound(section, document);
  wording->TrimEdges(section, /*strict=*/true);
  const Comparison comparison(section, document, *wording);
  const Region* best = comparison.best();
  if (best == nullptr) return NotFoundNear(comparison.Nearest(), document);
  const LineSpan lines = comparison.LinesOf(*best);
  if (const Region* rival = comparison.Rival()) {
    return TwoRegions(lines, comparison.LinesOf(*rival), document);
  }
  if (const std::optional<LineSpan> hint = HintOf(section);
      hint && (lines.begin > hint->end + kHintReach || hint->begin > lines.end + kHintReach)) {
    return MultilineError(
        ErrorCode::kNoMatch,
        "the search text was not found as given, and the closest text is far from line "
        "{}; if it is the place you mean, copy it from the file:{}",
        hint->begin + 1, Excerpt(document, lines, 1));
  }

  const Alignment alignment = WithoutStrayBrackets(comparison.Align(*best), *wording, document);
  StatusOr<Splice> splice = Merge(section, *wording, alignment, document);
  if (!splice.ok()) {
    return MultilineError(CodeOf(splice.status()),
                          "{}; make the edit against the file's real text:{}",
                          MessageOf(splice.status()), Excerpt(document, lines, 1));
  }
  // Where lines repeat, the same region can be aligned in ways that put the change elsewhere.
  for (const Region* variant : comparison.Variants()) {
    const StatusOr<Splice> other = Merge(section, *wording, comparison.Align(*variant), document);
    if (other.ok() ? !SameOutcome(*splice, *other, document.text())
                   : !Comparison::Coincide(*best, *variant)) {
      return TwoRegions(lines, comparison.LinesOf(*variant), document);
    }
  }
  return Match{
      {Strategy::kSimilarity, lines.begin + 1, lines.end, 1, NoteDrift(alignment, document)},
      {*std::move(splice)}};
}

}  // namespace tandem::editing
