#include "editing/matching/similarity.h"

#include <algorithm>
#include <set>

#include "editing/matching/definition.h"
#include "editing/matching/exact.h"
#include "editing/matching/excerpt.h"
#include "editing/matching/normalized.h"
#include "editing/matching/regions.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kLeastPercent = 70;
constexpr size_t kMaxDriftsShown = 5;
constexpr uint32_t kMaxLinesShownOfDrift = 4;
// A hint this near a region points at it.
constexpr uint32_t kHintSlack = 3;
// One further than this from it means another place.
constexpr uint32_t kHintReach = 40;

// A search, and the regions that resemble it.
class Comparison {
 public:
  Comparison(const Section& section, const Document& document, const Wording& wording)
      : document_(document),
        search_(wording.search),
        hint_(HintOf(section)),
        filled_(search_.size() - std::ranges::count_if(search_, &Line::blank)),
        regions_(FindRegions(search_, document.loose(), hint_)) {}

  // Null if none is close enough.
  const Region* best() const {
    return !regions_.empty() && IsClose(regions_[0]) ? regions_.data() : nullptr;
  }

  // Another place that the search may as well have meant, if there is one.
  const Region* Rival() const {
    const Region& best = regions_[0];
    for (const Region& other : regions_) {
      const size_t shared = std::ranges::count_if(
          other.pairs, [&](LinePair pair) { return std::ranges::binary_search(best.pairs, pair); });
      if (shared * 2 > other.pairs.size()) continue;
      if (IsHinted(other) && !IsHinted(best) && other.pairs.size() * 2 >= filled_) return &other;
      // Any lead will do if the hint agrees, but a hint alone never picks among look-alikes.
      const size_t lead =
          IsHinted(best) && !IsHinted(other) ? 1 : std::max<size_t>(2, filled_ / 10);
      if (IsClose(other) && other.pairs.size() + lead > best.pairs.size()) return &other;
    }
    return nullptr;
  }

  // The other alignments that are as good as the best.
  std::span<const Region> Ties() const {
    const auto tied = std::ranges::count(regions_, regions_[0].score, &Region::score);
    return std::span(regions_).subspan(1, tied - 1);
  }

  // The lines that the search covers, if those at its edges have drifted one for one.
  LineSpan LinesOf(const Region& region) const {
    const auto [first, last] = std::pair(region.pairs.front(), region.pairs.back());
    const uint32_t end = last.file + (search_.size() - last.search);
    return {first.file - std::min(first.file, first.search),
            std::min(end, document_.lines().line_count())};
  }

  LineSpan Nearest() const {
    // A brace or two in common says less than one line that is nearly the same.
    if (!regions_.empty()) {
      size_t matched = 0;
      size_t all = 0;
      for (const LinePair pair : regions_[0].pairs) matched += search_[pair.search].body.size();
      for (const Line& line : search_) all += line.body.size();
      if (matched * 4 >= all) return LinesOf(regions_[0]);
    }
    const uint32_t fallback = hint_ ? hint_->begin : 0;
    const uint32_t start = std::min(StartBySpelling(search_, document_.loose()).value_or(fallback),
                                    document_.lines().line_count() - 1);
    return {start, static_cast<uint32_t>(start + search_.size())};
  }

  Alignment Align(const Region& region) const {
    const LineSpan lines = LinesOf(region);
    Alignment alignment{.first_line = lines.begin};
    for (uint32_t line = lines.begin; line < lines.end; ++line) {
      alignment.file.push_back(Line::Of(document_.lines().LineText(line)));
    }
    std::vector<int32_t>& partners = alignment.partners;
    partners.assign(search_.size(), Alignment::kDrifted);
    std::vector<bool> taken(lines.size());
    // Blank lines pair off outwards from the lines that have matched.
    for (const int step : {1, -1}) {
      for (const LinePair pair : region.pairs) {
        size_t i = pair.search;
        size_t j = pair.file - lines.begin;
        do {
          partners[i] = j;
          taken[j] = true;
          i += step;
          j += step;
        } while (i < search_.size() && j < lines.size() && search_[i].blank() &&
                 alignment.file[j].blank() && partners[i] == Alignment::kDrifted && !taken[j]);
      }
    }
    return alignment;
  }

 private:
  bool IsClose(const Region& region) const {
    return region.pairs.size() * 100 >= filled_ * kLeastPercent;
  }

  bool IsHinted(const Region& region) const {
    return hint_ && Distance(*hint_, LinesOf(region).begin) <= kHintSlack;
  }

  const Document& document_;
  std::span<const Line> search_;
  std::optional<LineSpan> hint_;
  size_t filled_;
  std::vector<Region> regions_;
};

// From lines of the search to indexes into `alignment.file`.
std::vector<Hunk> DriftOf(const Alignment& alignment) {
  std::vector<Hunk> drift;
  LinePair next{};
  const auto close = [&](uint32_t search, uint32_t file) {
    if (LinePair{search, file} != next) drift.push_back({{next.search, search}, {next.file, file}});
    next = {search + 1, file + 1};
  };
  for (uint32_t i = 0; i < alignment.partners.size(); ++i) {
    if (alignment.partners[i] != Alignment::kDrifted) close(i, alignment.partners[i]);
  }
  close(alignment.partners.size(), alignment.file.size());
  return drift;
}

std::set<std::string> NamesDefined(std::span<const Line> lines, LineSpan span) {
  std::set<std::string> names;
  for (const Line& line : lines.subspan(span.begin, span.size())) names.insert(NameDefinedBy(line));
  names.erase("");
  return names;
}

// Functions are often alike but for their names, so a name that differs marks another function.
Status CheckNames(const Wording& wording, const Alignment& alignment, const Document& document) {
  for (const auto& [before, after] : DriftOf(alignment)) {
    const bool at_top = before.begin == 0;
    const bool at_bottom = before.end == wording.search.size();
    const std::set<std::string> searched = NamesDefined(wording.search, before);
    std::set<std::string> real = NamesDefined(alignment.file, after);
    // A signature may have been wrapped onto more lines, and so start above the region.
    for (uint32_t line = alignment.first_line, more = kHintSlack;
         at_top && real.empty() && line > 0 && more > 0; --more) {
      std::string name = NameDefinedBy(Line::Of(document.lines().LineText(--line)));
      if (!name.empty()) real.insert(std::move(name));
    }
    for (const std::string& name : searched) {
      if (real.contains(name)) continue;
      return Error(ErrorCode::kConflict,
                   "the search text defines {}, but the closest text does not",
                   Abbreviate(name, 80));
    }
    if (!at_top && !at_bottom && real != searched) {
      return Error(ErrorCode::kConflict,
                   "the closest text has a definition that the search text lacks");
    }
  }
  return OkStatus();
}

// The lines of the search, and of the file, that enclose a change.
struct Enclosure {
  std::set<uint32_t> searched;
  std::set<uint32_t> real;
};

StatusOr<Enclosure> EnclosureOf(const Wording& wording, const Alignment& alignment) {
  std::string texts[2];
  for (const Line& line : wording.search) texts[0].append(line.indent).append(line.body) += '\n';
  for (const Line& line : wording.replace) texts[1].append(line.indent).append(line.body) += '\n';
  ASSIGN_OR_RETURN(const std::vector<Hunk> changes, DiffLines(texts[0], texts[1]));
  Enclosure enclosure;
  for (const auto& [before, after] : changes) {
    const bool inserts = before.size() == 0;
    const std::span<const Line> lines =
        inserts ? std::span(wording.replace).subspan(after.begin, after.size())
                : std::span(wording.search).subspan(before.begin, before.size());
    const auto first = std::ranges::find_if_not(lines, &Line::blank);
    if (first == lines.end()) continue;
    for (const uint32_t line : EnclosingLines(wording.search, before.begin, first->indent.size())) {
      enclosure.searched.insert(line);
    }
    const int32_t partner =
        inserts ? Alignment::kDrifted : alignment.partners[before.begin + (first - lines.begin())];
    if (partner == Alignment::kDrifted) continue;
    const size_t depth = alignment.file[partner].indent.size();
    for (const uint32_t line : EnclosingLines(alignment.file, partner, depth)) {
      enclosure.real.insert(line);
    }
  }
  return enclosure;
}

// Blocks of settings, tests and cases are as alike as functions, and differ in their first line.
Status CheckHeadings(const Wording& wording, const Alignment& alignment, const Document& document) {
  ASSIGN_OR_RETURN(const Enclosure enclosure, EnclosureOf(wording, alignment));
  for (const auto& [before, after] : DriftOf(alignment)) {
    std::vector<Heading> real;
    for (uint32_t i = after.begin; i < after.end; ++i) {
      real.push_back(Heading::Of(alignment.file[i]));
      if (before.size() == 0 && enclosure.real.contains(i) && !real.back().name.empty()) {
        return Error(ErrorCode::kConflict,
                     "the closest text is under `{}`, which the search text lacks",
                     Abbreviate(alignment.file[i].body, 80));
      }
    }
    // A heading may have been wrapped onto more lines, and so start above the region.
    const uint32_t top = alignment.first_line;
    const size_t depth = Line::Of(document.lines().LineText(top)).indent.size();
    for (uint32_t line = top - std::min(top, kHintSlack); before.begin == 0 && line < top; ++line) {
      const Line above = Line::Of(document.lines().LineText(line));
      const bool continued = above.indent.size() < depth || alignment.file[0].body.starts_with(')');
      if (continued && !above.blank()) real.push_back(Heading::Of(above));
    }
    for (uint32_t i = before.begin; i < before.end; ++i) {
      if (!enclosure.searched.contains(i)) continue;
      const Heading heading = Heading::Of(wording.search[i]);
      const auto admitted = [&](const Heading& one) { return heading.Admits(one); };
      if (admitted({}) || std::ranges::any_of(real, admitted)) continue;
      return Error(ErrorCode::kConflict,
                   "the search text has its change under `{}`, but the closest text does not",
                   Abbreviate(wording.search[i].body, 80));
    }
  }
  return OkStatus();
}

std::string NoteDrift(const Alignment& alignment, const Document& document) {
  const std::vector<Hunk> drift = DriftOf(alignment);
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
  if (FitIndentation(wording, alignment, document)) return alignment;
  const std::vector<int32_t> partners = alignment.partners;
  std::vector<size_t> brackets;
  for (size_t i = 0; i < partners.size(); ++i) {
    const Line& line = wording.search[i];
    if (partners[i] == Alignment::kDrifted || line.blank()) continue;
    if (std::ranges::any_of(line.body, IsWordByte)) continue;
    brackets.push_back(i);
    alignment.partners[i] = Alignment::kDrifted;
  }
  const std::optional<IndentMap> indents = FitIndentation(wording, alignment, document);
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
  RETURN_IF_ERROR(CheckNames(wording, alignment, document));
  RETURN_IF_ERROR(CheckHeadings(wording, alignment, document));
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
  return Error(ErrorCode::kAmbiguousMatch,
               "the search text was not found as given, and resembles both {} and {}; copy the "
               "text of the place you mean:{}\n   …{}",
               NameLines(one), NameLines(other), Excerpt(document, one), Excerpt(document, other));
}

Status NotFoundNear(LineSpan nearest, const Document& document) {
  return Error(ErrorCode::kNoMatch,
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

StatusOr<Match> MatchSimilar(const Section& section, const Document& document) {
  std::optional<Wording> wording = Wording::Of(section);
  if (!wording || document.text().empty()) return NotFound(section, document);
  wording->TrimEdges(section);
  const Comparison comparison(section, document, *wording);
  const Region* best = comparison.best();
  if (best == nullptr) return NotFoundNear(comparison.Nearest(), document);
  const LineSpan lines = comparison.LinesOf(*best);
  if (const Region* rival = comparison.Rival()) {
    return TwoRegions(lines, comparison.LinesOf(*rival), document);
  }
  if (const std::optional<LineSpan> hint = HintOf(section);
      hint && (lines.begin > hint->end + kHintReach || hint->begin > lines.end + kHintReach)) {
    return Error(ErrorCode::kNoMatch,
                 "the search text was not found as given, and the closest text is far from line "
                 "{}; if it is the place you mean, copy it from the file:{}",
                 hint->begin + 1, Excerpt(document, lines, 1));
  }

  const Alignment alignment = WithoutStrayBrackets(comparison.Align(*best), *wording, document);
  StatusOr<Splice> splice = Merge(section, *wording, alignment, document);
  if (!splice.ok()) {
    return Error(CodeOf(splice.status()), "{}; make the edit against the file's real text:{}",
                 MessageOf(splice.status()), Excerpt(document, lines, 1));
  }
  // Where lines repeat, the same region can be aligned in ways that put the change elsewhere.
  for (const Region& tie : comparison.Ties()) {
    if (tie.pairs == best->pairs) continue;
    const StatusOr<Splice> other = Merge(section, *wording, comparison.Align(tie), document);
    if (other.ok() && !SameOutcome(*splice, *other, document.text())) {
      return TwoRegions(lines, comparison.LinesOf(tie), document);
    }
  }
  return Match{
      {Strategy::kSimilarity, lines.begin + 1, lines.end, 1, NoteDrift(alignment, document)},
      {*std::move(splice)}};
}

}  // namespace tandem::editing
