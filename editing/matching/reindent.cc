#include "editing/matching/reindent.h"

#include <algorithm>

#include "editing/matching/definition.h"

namespace tandem::editing {
namespace {

// How many times as often as another the file must take a step, for that to be its habit.
constexpr uint32_t kLeadOfBlocks = 3;
constexpr uint32_t kLeadOfContinuations = 8;

// A replacement as one reading indents it.
class Layout {
 public:
  Layout(const IndentMap& map, std::span<const Line> lines)
      : lines_(lines), indents_(map.Translate(lines)) {}

  bool operator==(const Layout& other) const { return indents_ == other.indents_; }
  bool possible() const { return std::ranges::count(indents_, std::optional<std::string>()) == 0; }

  // Whether any line looks right in this layout, and not in `other`. Both must be possible.
  bool HasEdgeOver(const Layout& other, const IndentStyle& file) const {
    for (size_t i = 1; i < lines_.size(); ++i) {
      const int64_t step = StepTo(i);
      const int64_t other_step = other.StepTo(i);
      if (step <= 0 || step == other_step) continue;
      const bool block = OpensBlock(lines_[i - 1].body);
      if (!block && LinesUp(i)) return true;
      if (!block && other.LinesUp(i)) continue;
      const uint32_t rival = file.TimesSeen(other_step, block);
      if (file.TimesSeen(step, block) >
          (block ? rival * kLeadOfBlocks : (rival + 1) * kLeadOfContinuations)) {
        return true;
      }
    }
    return false;
  }

 private:
  int64_t StepTo(size_t i) const { return std::ssize(*indents_[i]) - std::ssize(*indents_[i - 1]); }

  // With what follows a bracket on the line above, or with the star or the text of its comment.
  bool LinesUp(size_t i) const {
    const size_t step = StepTo(i);
    const std::string_view above = lines_[i - 1].body;
    if (step >= above.size()) return false;
    if (lines_[i].body.starts_with('*') && above[step] == '*') return true;
    const std::string_view before = above.substr(0, step);
    return before.ends_with("/* ") || ((before.ends_with('(') || before.ends_with('[')) &&
                                       LeavesBracketOpen(above.substr(step - 1)));
  }

  std::span<const Line> lines_;
  std::vector<std::optional<std::string>> indents_;
};

}  // namespace

Status IndentationInDoubt() {
  return Error(ErrorCode::kConflict,
               "the search text is indented differently than the file, and does not show how deep "
               "the new lines are to stand");
}

std::optional<IndentMap> IndentEvidence::Fit() const {
  if (std::optional<IndentMap> map = IndentMap::ByMargin(pairs)) return map;
  if (std::optional<IndentMap> map = IndentMap::ByFactor(pairs)) return map;
  return IndentMap::ByStyle(pairs, given, file);
}

StatusOr<IndentMap> IndentEvidence::Choose(std::span<const Line> replacement) const {
  const std::optional<IndentMap> margin = IndentMap::ByMargin(pairs);
  const auto shows_step = [&](const IndentPair& pair) {
    const int64_t step = std::ssize(pair.given) - std::ssize(pairs[0].given);
    return std::abs(step) > 1 || pair.given.ends_with('\t') != pairs[0].given.ends_with('\t');
  };
  if (!margin || pairs[0].given == pairs[0].file || std::ranges::any_of(pairs, shows_step)) {
    return Fit().value();
  }

  std::vector<Line> lines(replacement.begin(), replacement.end());
  std::erase_if(lines, [](const Line& line) { return line.blank(); });
  const Layout shifted(*margin, lines);
  if (const std::optional<IndentMap> factor = IndentMap::ByFactor(pairs);
      factor && !given.any_tabs()) {
    const Layout scaled(*factor, lines);
    if (scaled == shifted || !shifted.possible()) return *factor;
    const bool scales = scaled.HasEdgeOver(shifted, file);
    if (scales == shifted.HasEdgeOver(scaled, file)) return IndentationInDoubt();
    return scales ? *factor : *margin;
  }

  const std::optional<IndentMap> style = IndentMap::ByStyle(pairs, given, file);
  if (!style || (given.any_tabs() && file.tabs()) || Layout(*style, lines) == shifted)
    return *margin;
  // Text that is written from the left edge is in its author's style. Text that is indented too far
  // was copied from somewhere, and its style may be meant.
  if (pairs[0].given.size() > pairs[0].file.size()) return IndentationInDoubt();
  return *style;
}

}  // namespace tandem::editing
