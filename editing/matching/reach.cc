#include "editing/matching/reach.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <vector>

#include "editing/matching/definition.h"

namespace tandem::editing {
namespace {

using Lines = std::span<const std::string>;

bool IsWellNested(Lines lines) {
  int64_t depth = 0;
  for (const std::string& line : lines) {
    const Brackets brackets = UnpairedBrackets(line);
    if (brackets.closing > depth) return false;
    depth += brackets.opening - brackets.closing;
  }
  return depth == 0;
}

// By how many lines a deletion can move up, or down, and leave the same text behind.
uint32_t Play(LineSpan own, Lines base, bool up) {
  // Whoever deletes a whole block does not mean the brace before it instead of its own.
  const bool whole = IsWellNested(base.subspan(own.begin, own.size()));
  uint32_t play = 0;
  int64_t depth = 0;
  for (uint32_t moved = 1; moved <= (up ? own.begin : base.size() - own.end); ++moved) {
    const std::string& taken = base[up ? own.begin - moved : own.end + moved - 1];
    if (taken != base[up ? own.end - moved : own.begin + moved - 1]) break;
    const Brackets brackets = UnpairedBrackets(taken);
    depth += brackets.opening - brackets.closing;
    if (!whole || depth == 0) play = moved;
  }
  return play;
}

// One side of a diff.
class Side {
 public:
  Side(Lines lines, std::span<const Hunk> changes, LineSpan Hunk::*side)
      : lines_(lines), changed_(lines.size()) {
    for (size_t i = 0; i < lines.size(); ++i) places_[lines[i]].push_back(i);
    for (const Hunk& change : changes) {
      std::fill_n(changed_.begin() + (change.*side).begin, (change.*side).size(), true);
    }
  }

  // Whether the lines of `run`, which are unchanged, also stand where some of them change.
  bool HasTwin(LineSpan run) const {
    const Lines wanted = lines_.subspan(run.begin, run.size());
    const auto rarest = std::ranges::min_element(
        wanted, {}, [&](const std::string& line) { return places_.at(line).size(); });
    const size_t above = rarest - wanted.begin();
    return std::ranges::any_of(places_.at(*rarest), [&](size_t place) {
      if (place < above || place - above + wanted.size() > lines_.size()) return false;
      const auto changed = changed_.begin() + (place - above);
      return std::ranges::equal(wanted, lines_.subspan(place - above, wanted.size())) &&
             std::any_of(changed, changed + wanted.size(), std::identity());
    });
  }

 private:
  Lines lines_;
  std::vector<bool> changed_;
  absl::flat_hash_map<std::string_view, std::vector<size_t>> places_;
};

}  // namespace

LineSpan Reach(const Hunk& change, Lines base) {
  const LineSpan own = change.before;
  const auto beyond = [&](bool up) {
    return std::max<uint32_t>(1, change.after.size() == 0 ? Play(own, base, up) : 0);
  };
  return {own.begin - std::min(own.begin, beyond(true)),
          std::min<uint32_t>(own.end + beyond(false), base.size())};
}

bool HasDoubtfulPlace(std::span<const Hunk> drift, std::span<const Hunk> changes, Lines search,
                      Lines replace) {
  const Side before(search, changes, &Hunk::before);
  const Side after(replace, changes, &Hunk::after);
  for (size_t i = 1; i < changes.size(); ++i) {
    const LineSpan run{changes[i - 1].before.end, changes[i].before.begin};
    const auto next = std::ranges::upper_bound(drift, run.begin, {},
                                               [](const Hunk& one) { return one.before.end; });
    if (next == drift.end() || next->before.begin >= run.end) continue;
    if (before.HasTwin(run) || after.HasTwin({changes[i - 1].after.end, changes[i].after.begin}))
      return true;
  }
  return false;
}

}  // namespace tandem::editing
