#include "editing/matching/step.h"

#include <algorithm>
#include <tuple>

#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

struct Claim {
  Step* step;
  Splice* splice;
};

Status Place(Step& step, const Document& document, Encoding encoding) {
  ASSIGN_OR_RETURN(step.match, Locate(*step.section, document));
  // Tried here, where the failure can name its section.
  for (const Splice& splice : step.match.splices) {
    RETURN_IF_ERROR(Encode(splice.text, encoding).status());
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
  for (Step* step : steps) {
    step->Fail(Place(*step, document, file.encoding));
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
