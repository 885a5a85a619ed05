#include "editing/matching/normalized.h"

#include <algorithm>
#include <numeric>

#include "editing/matching/exact.h"
#include "editing/matching/occurrences.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr int64_t kBaseBudget = 1 << 20;
// A part of a longer line has to be given exactly.
constexpr size_t kMaxLineWithParts = 2000;

// Whether the lines after the first stand at the file's own depth, as they do when a search is
// copied from the first word of a line on.
bool RestIsInPlace(const Wording& wording, const Alignment& alignment) {
  const auto depth = [](const Line& line) { return !line.indent.empty(); };
  for (size_t i = 1; i < wording.search.size(); ++i) {
    const std::string_view given = wording.search[i].indent;
    const std::string_view real = alignment.file[i].indent;
    const bool respelt = given.starts_with('\t') != real.starts_with('\t');
    if (depth(wording.search[i]) != depth(alignment.file[i])) return false;
    if (given != real && !respelt) return false;
  }
  return std::ranges::any_of(wording.search, depth);
}

}  // namespace

NormalizedSearch::NormalizedSearch(const Section& section, const Document& document)
    : section_(section),
      document_(document),
      wording_(Wording::Of(section)),
      budget_(kBaseBudget + 2 * std::ssize(document.text())) {}

std::vector<Candidate> NormalizedSearch::FindLines() {
  std::vector<Candidate> found = Shortlisted(/*parts=*/false);
  if (found.empty() && wording_ && wording_->TrimEdges(section_)) found = Shortlisted(false);
  return found;
}

std::vector<Candidate> NormalizedSearch::FindParts() { return Shortlisted(!section_.whole_lines); }

std::vector<Candidate> NormalizedSearch::FindAll(size_t limit) {
  std::vector<Candidate> all;
  const auto scan = [&] {
    Scan(
        !section_.whole_lines,
        [&](uint32_t line) { return all.empty() || line + 1 >= all.back().lines.end; },
        [&](const Candidate& one) {
          if (!InScope(section_, one.lines)) return true;
          if (all.empty() || one.range.begin >= all.back().range.end) all.push_back(one);
          return all.size() < limit;
        });
  };
  scan();
  if (all.empty() && wording_ && wording_->TrimEdges(section_)) scan();
  return all;
}

std::vector<Candidate> NormalizedSearch::Shortlisted(bool parts) {
  Shortlist list(section_);
  Scan(
      parts, [&](uint32_t line) { return list.Wants(line); },
      [&](const Candidate& one) {
        list.Offer(one);
        return !list.ClosedAt(one.lines.begin);
      });
  return list.candidates();
}

void NormalizedSearch::Scan(bool parts, const std::function<bool(uint32_t)>& wanted,
                            const std::function<bool(const Candidate&)>& visit) {
  if (!wording_) return;
  // Space at an edge of the search shows that the line has its edge there too.
  const Line& first = wording_->search.front();
  const Line& last = wording_->search.back();
  const bool from_start = !parts || first.blank() || !first.indent.empty();
  const bool to_end = !parts || wording_->closed || !last.trailing.empty();
  std::string needle = from_start ? "\n" : "";
  for (const Line& line : wording_->search) {
    AppendKey(line.body, needle);
    if (&line != &last || to_end) needle += '\n';
  }
  const LooseText& loose = document_.loose();
  ForEachOccurrence(loose.keys(), needle, [&](size_t at) {
    const ByteRange keys{static_cast<uint32_t>(at + (from_start ? 1 : 0)),
                         static_cast<uint32_t>(at + needle.size() - (to_end ? 1 : 0))};
    const uint32_t line = loose.LineAt(keys.begin);
    if (!wanted(line)) return true;
    if (const std::optional<Candidate> candidate = Examine(keys, parts)) return visit(*candidate);
    budget_ -= std::ssize(needle);
    return !exhausted();
  });
}

// Where a place in the middle of a line's key is in the file.
std::optional<uint32_t> NormalizedSearch::OffsetWithin(uint32_t line, uint32_t key_offset,
                                                       bool is_end) const {
  const std::string_view text = document_.lines().LineText(line);
  if (text.size() > kMaxLineWithParts || SplitsWord(document_.loose().keys(), key_offset)) {
    return std::nullopt;
  }
  std::string key;
  std::vector<ByteRange> sources;
  AppendKey(text, key, &sources);
  const uint32_t column = key_offset - document_.loose().KeyStart(line);
  const uint32_t offset = is_end ? sources[column - 1].end : sources[column].begin;
  // Within a string, spacing is not to be overlooked.
  const auto holds = [&](ByteRange literal) {
    return literal.begin < offset && offset < literal.end;
  };
  const Line& given = is_end ? wording_->search.back() : wording_->search.front();
  if (!is_end && SplitsKey(text, offset, given.body)) return std::nullopt;
  if (std::ranges::any_of(LiteralsIn(text), holds) &&
      WithPlainQuotes(text).find(WithPlainQuotes(given.body)) == std::string::npos) {
    return std::nullopt;
  }
  return document_.lines().LineStart(line) + offset;
}

std::optional<Candidate> NormalizedSearch::Examine(ByteRange keys, bool parts) const {
  const LooseText& loose = document_.loose();
  const LineIndex& index = document_.lines();
  const uint32_t first = loose.LineAt(keys.begin);
  const uint32_t last = first + wording_->search.size() - 1;
  if (EndsFile(section_) && last + 1 != index.line_count()) return std::nullopt;
  std::optional<uint32_t> begin = index.LineStart(first);
  std::optional<uint32_t> end = index.LineRange(last).end;
  if (keys.begin != loose.KeyStart(first)) begin = OffsetWithin(first, keys.begin, false);
  if (loose.keys()[keys.end] != '\n') end = OffsetWithin(last, keys.end, true);
  if (!begin || !end) return std::nullopt;

  Candidate candidate{Strategy::kNormalized, {*begin, *end}, {first, last + 1}};
  const Alignment alignment = Align(candidate);
  if (IndentsOf(*wording_, alignment, document_).Fit()) return candidate;
  if (!parts || !wording_->search[0].indent.empty() || !RestIsInPlace(*wording_, alignment)) {
    return std::nullopt;
  }
  candidate.range.begin += alignment.file[0].indent.size();
  if (IndentsOf(*wording_, Align(candidate), document_).Fit()) return candidate;
  return std::nullopt;
}

Alignment NormalizedSearch::Align(const Candidate& candidate) const {
  const uint32_t first = candidate.lines.begin;
  Alignment alignment{first, SplitLines(candidate.range.In(document_.text()))};
  alignment.partners.resize(alignment.file.size());
  std::iota(alignment.partners.begin(), alignment.partners.end(), 0);
  alignment.starts_within_line = candidate.range.begin != document_.lines().LineStart(first);
  return alignment;
}

StatusOr<Splice> NormalizedSearch::Replace(const Candidate& candidate) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> lines,
                   Rewrite(*wording_, Align(candidate), document_));
  return SpliceLines(lines, candidate.range, section_, document_);
}

Splice SpliceLines(const std::vector<std::string>& lines, ByteRange range, const Section& section,
                   const Document& document) {
  const LineIndex& index = document.lines();
  const uint32_t last = index.LineOf(range.end);
  const bool starts_line = range.begin == index.LineStart(index.LineOf(range.begin));
  const bool ends_line = range.end == index.LineRange(last).end;
  // A hunk says for itself whether the file ends with a line break.
  const bool sets_ending =
      EndsFile(section) && EndsLine(section.search) != EndsLine(section.replace);
  // Anywhere else a missing line break is an oversight, which would join two lines.
  const bool drops_ending = last + 1 == index.line_count() && ends_line &&
                            EndsLine(section.search) && !SplitLines(section.replace).back().blank();
  if ((lines.empty() && starts_line && ends_line) || sets_ending || drops_ending) {
    range.end = index.LineStart(last + 1);
  }
  return {range, Join(lines, "\n")};
}

}  // namespace tandem::editing
