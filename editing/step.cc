#include "editing/step.h"

#include <algorithm>
#include <tuple>

#include "editing/change.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::editing {
namespace {

constexpr std::string_view kMark = "\uFEFF";

struct Claim {
  Step* step;
  Splice* splice;
};

// In front, since a note may end with lines of the file.
void AddNote(Placement& placement, std::string_view note) {
  placement.note = fmt::format("{}{}{}", note, placement.note.empty() ? "" : "; ", placement.note);
}

// git and `cat` show a byte order mark as part of the first line, which in `document` lacks it.
StatusOr<Match> LocateAfterMark(Section section, const Document& document) {
  const bool quotes_mark = section.search.starts_with(kMark) && section.search != kMark &&
                           document.text().find(kMark) == std::string_view::npos;
  const size_t repeated = section.replace.find(kMark);
  const bool drops_mark = quotes_mark && repeated == std::string::npos;
  if (quotes_mark) {
    section.search.erase(0, kMark.size());
    if (!drops_mark) section.replace.erase(repeated, kMark.size());
    if (!section.replace_all) section.start_line = 1;
  }
  ASSIGN_OR_RETURN(Match match, Locate(section, document));
  if (drops_mark) AddNote(match.placement, "the file's byte order mark was kept");
  for (Splice& splice : match.splices) {
    const bool doubles_mark = splice.range.begin == 0 && splice.text.starts_with(kMark) &&
                              !document.text().starts_with(kMark);
    if (doubles_mark) splice.text.erase(0, kMark.size());
  }
  return match;
}

// Bytes that are not UTF-8 do not tell their encoding, so they are only taken for Windows-1252. A
// search that has matched some of them bears that out.
bool RestsOnGuess(const Section& section, Encoding encoding) {
  const auto is_ascii = [](std::string_view text) { return AsciiPrefix(text) == text.size(); };
  return encoding.charset == Charset::kWindows1252 && is_ascii(section.search) &&
         !is_ascii(section.replace);
}

Status Place(Step& step, const Document& document, Encoding encoding) {
  const Section& section = *step.section;
  ASSIGN_OR_RETURN(step.match, encoding.byte_order_mark ? LocateAfterMark(section, document)
                                                        : Locate(section, document));
  // Tried here, where the failure can name its section.
  for (const Splice& splice : step.match.splices) {
    RETURN_IF_ERROR(Encode(splice.text, encoding).status());
  }
  if (RestsOnGuess(section, encoding)) {
    AddNote(step.match.placement,
            "the file is not UTF-8, so the replacement was written in Windows-1252; if the file "
            "has another encoding, undo this and keep to ASCII");
  }
  return OkStatus();
}

// A deleted symbol takes blank lines with it: those below it, or those above if it ends its block.
// So a run of them that ends a block meets in the last gap, and would leave the first one behind.
void ShareGaps(std::span<const Claim> claims, const Document& document) {
  const auto deletes_symbol = [](const Claim& claim) {
    return claim.step->match.placement.strategy == Strategy::kSymbol && claim.splice->text.empty();
  };
  const LineIndex& lines = document.lines();
  for (size_t i = claims.size(); i-- > 1;) {
    if (!deletes_symbol(claims[i - 1]) || !deletes_symbol(claims[i])) continue;
    ByteRange& upper = claims[i - 1].splice->range;
    ByteRange& lower = claims[i].splice->range;
    if (lower.begin > upper.end || lower.end <= upper.end) continue;
    const bool took_gap_above = Line::Of(lines.LineText(lines.LineOf(lower.begin))).blank();
    if (!took_gap_above || !Trim(ByteRange{lower.begin, upper.end}.In(document.text())).empty())
      continue;
    lower.begin = upper.end;
    uint32_t first = lines.LineOf(upper.begin);
    while (first > 0 && Line::Of(lines.LineText(first - 1)).blank()) --first;
    upper.begin = lines.LineStart(first);
  }
}

// `claims` are sorted. Two insertions at one place overlap too: either could come first.
void FailOverlaps(std::span<const Claim> claims, const LineIndex& lines) {
  const Claim* furthest = nullptr;
  for (const Claim& claim : claims) {
    const ByteRange range = claim.splice->range;
    if (furthest != nullptr &&
        (range.begin < furthest->splice->range.end || range == furthest->splice->range)) {
      Clash(
          *furthest->step, *claim.step,
          fmt::format("overlap on line {}; make them one section", lines.LineOf(range.begin) + 1));
    }
    if (furthest == nullptr || range.end >= furthest->splice->range.end) furthest = &claim;
  }
}

}  // namespace

void Clash(Step& one, Step& other, std::string_view how) {
  const auto [first, second] = std::minmax(one.index, other.index);
  const std::string both =
      fmt::format("sections {} and {} ({})", first + 1, second + 1, one.section->path);
  for (Step* step : {&one, &other}) {
    if (!step->ok()) continue;
    step->clashes = true;
    step->Fail(Error(ErrorCode::kConflict, "{} {}", both, how));
  }
}

std::string ApplySteps(std::span<Step* const> steps, const DecodedText& file) {
  const std::string_view text = file.text;
  const Document document(text);
  std::vector<Claim> claims;
  // Checked as it grows, since each `replaceAll` alone may come close to the limit.
  uint64_t inserted = 0;
  for (Step* step : steps) {
    if (inserted <= kMaxFileBytes) step->Fail(Place(*step, document, file.encoding));
    if (!step->ok()) continue;
    for (const Splice& splice : step->match.splices) inserted += splice.text.size();
    step->Fail(CheckSize(step->section->path, inserted));
    if (!step->ok()) continue;
    for (Splice& splice : step->match.splices) claims.push_back({step, &splice});
  }
  std::ranges::sort(claims, {}, [](const Claim& claim) {
    const ByteRange range = claim.splice->range;
    return std::tuple(range.begin, range.end, claim.step->section->start_line, claim.step->index);
  });
  ShareGaps(claims, document);
  if (!text.empty()) FailOverlaps(claims, document.lines());

  std::string spliced;
  uint32_t copied = 0;
  for (const auto& [step, splice] : claims) {
    if (!step->ok()) continue;
    if (text.empty() && !spliced.empty() && !spliced.ends_with('\n')) spliced += '\n';
    spliced += ByteRange{copied, splice->range.begin}.In(text);
    spliced += splice->text;
    copied = splice->range.end;
  }
  spliced += text.substr(copied);
  return spliced;
}

}  // namespace tandem::editing
