#include "editing/match.h"

#include <algorithm>
#include <vector>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

constexpr size_t kMaxListedMatches = 20;

// What a strategy proposes. Its replacement may still have bare \n for line endings.
struct Candidate {
  Strategy strategy;
  ByteRange range;
  std::string replacement;
};

bool EndsLine(std::string_view text) { return text.ends_with('\n') || text.ends_with('\r'); }

Status Ambiguous(const std::vector<ByteRange>& found, const LineIndex& index) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < std::min(found.size(), kMaxListedMatches); ++i) {
    std::string line = std::to_string(index.LineOf(found[i].begin) + 1);
    if (lines.empty() || lines.back() != line) lines.push_back(std::move(line));
  }
  const bool cut = found.size() > kMaxListedMatches;
  return Error(ErrorCode::kAmbiguousMatch,
               "the search text occurs {}{} times, {}on {} {}; add text from around the place you "
               "mean until it occurs once",
               cut ? "more than " : "", std::min(found.size(), kMaxListedMatches),
               cut ? "first " : "", lines.size() == 1 ? "line" : "lines", Join(lines, ", "));
}

StatusOr<Candidate> ByText(const Section& section, const Document& document) {
  const std::vector<ByteRange> found = document.Find(section.search, kMaxListedMatches + 1);
  if (found.size() > 1) return Ambiguous(found, document.lines());
  if (found.size() == 1) return Candidate{Strategy::kExact, found[0], section.replace};
  return Error(ErrorCode::kNoMatch,
               "the search text was not found; read the file again and copy the text exactly, "
               "white space included");
}

// Works in whole lines, so the replacement never runs into a neighbour.
StatusOr<Candidate> ByLine(const Section& section, const Document& document) {
  const std::string_view text = document.text();
  if (text.empty()) return Candidate{Strategy::kFill, {}, section.replace};
  const bool to_end = section.end_line == kEndOfFile;
  if (!section.start_line || section.end_line > section.start_line) {
    return Error(ErrorCode::kInvalidInput,
                 "the search text is empty but the file is not; give the text to replace, or "
                 "startLine alone to insert before that line, or startLine with endLine -1 to "
                 "replace from there to the end");
  }
  const int64_t count = document.lines().line_count();
  if (*section.start_line < 1 || *section.start_line > count + 1) {
    return Error(ErrorCode::kInvalidInput,
                 "startLine is {} but the file has {}; use 1 to {}, or {} to append",
                 *section.start_line, Count(count, "line"), count, count + 1);
  }
  const uint32_t begin = document.lines().LineStart(*section.start_line - 1);
  const uint32_t end = to_end ? text.size() : begin;
  std::string lines = section.replace;
  if (!lines.empty()) {
    if (!EndsLine(lines) && (end < text.size() || EndsLine(text))) lines += '\n';
    if (begin == text.size() && !EndsLine(text)) lines.insert(lines.begin(), '\n');
  }
  return Candidate{to_end ? Strategy::kToEnd : Strategy::kInsert, {begin, end}, std::move(lines)};
}

}  // namespace

Status MatchWhole(std::string_view expected, const Document& document) {
  if (CollapseSpace(expected) == CollapseSpace(document.text())) return OkStatus();
  return Error(ErrorCode::kNoMatch, "the file holds other text than the one to delete");
}

StatusOr<Match> Locate(const Section& section, const Document& document) {
  ASSIGN_OR_RETURN(const Candidate found,
                   section.search.empty() ? ByLine(section, document) : ByText(section, document));
  const LineIndex& lines = document.lines();
  const bool appends = found.range.begin == document.text().size();
  const uint32_t first = appends ? lines.line_count() : lines.LineOf(found.range.begin);
  const uint32_t last = found.range.empty() ? first : lines.LineOf(found.range.end - 1);
  ASSIGN_OR_RETURN(std::string replacement,
                   document.WithLocalEndings(found.replacement, found.range));
  return Match{{found.strategy, first + 1, last + 1}, {{found.range, std::move(replacement)}}};
}

}  // namespace tandem::editing
