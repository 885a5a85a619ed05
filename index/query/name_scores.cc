#include "index/query/name_scores.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem {
namespace {

enum Tier : uint32_t {
  kSame,
  kSameButCase,
  kPrefix,
  kRunAtWord,
  kRun,
  kWordStarts,
  kScattered,
  kNoFit
};

// Within a tier, the shorter name wins.
constexpr uint32_t kTierWidth = 256;

bool StartsWord(std::string_view name, size_t at) {
  if (at == 0) return true;
  const char before = name[at - 1];
  const bool ends_acronym = at + 1 < name.size() && IsLower(name[at + 1]);
  return (!IsLetter(before) && before != name[at]) ||
         (IsUpper(name[at]) && (IsLower(before) || ends_acronym));
}

// Whether the pattern's characters lie close together. Almost any long name holds them somewhere.
bool HoldsClosely(std::string_view pattern, std::string_view lower_name) {
  for (size_t start = 0; (start = lower_name.find(pattern[0], start)) != std::string_view::npos;
       ++start) {
    size_t matched = 0;
    for (const char c : lower_name.substr(start, 3 * pattern.size())) {
      matched += matched < pattern.size() && c == pattern[matched] ? 1 : 0;
    }
    if (matched == pattern.size()) return true;
  }
  return false;
}

}  // namespace

const uint32_t FuzzyScorer::kBestUnled = kRunAtWord * kTierWidth;
const uint32_t FuzzyScorer::kBestWithoutRun = kWordStarts * kTierWidth;

FuzzyScorer::FuzzyScorer(std::string_view pattern)
    : pattern_(CutTerm(pattern)),
      lower_(ToLower(pattern_)),
      letters_(LettersOf(pattern_)),
      whole_(Lengths{1} << std::min(lower_.size(), kMostTracked)) {
  for (size_t i = 0; i < lower_.size() && i < kMostTracked; ++i) {
    const auto byte = static_cast<unsigned char>(lower_[i]);
    continued_by_[byte] |= Lengths{1} << i;
    if (IsLower(lower_[i])) continued_by_[byte - 'a' + 'A'] |= Lengths{1} << i;
  }
}

std::optional<uint32_t> FuzzyScorer::operator()(std::string_view name, size_t shared,
                                                uint32_t worst) {
  name = CutTerm(name);
  in_order_known_ = std::min(in_order_known_, shared);
  // Whether a word starts at a place depends on the character after it.
  shapes_known_ = std::min(shapes_known_, std::max<size_t>(shared, 1) - 1);
  if (name.size() > worst || name.size() < lower_.size()) return std::nullopt;
  const uint32_t tier = Tier(name, (worst - name.size()) / kTierWidth);
  if (tier == kNoFit) return std::nullopt;
  return tier * kTierWidth + name.size();
}

bool FuzzyScorer::MayLeadBetween(std::string_view low, std::string_view high) const {
  size_t at = 0;
  for (; at < lower_.size() && at < low.size() && at < high.size() && low[at] == high[at]; ++at) {
    if (ToLower(low[at]) != lower_[at]) return false;
  }
  if (at == lower_.size()) return true;
  const auto lies_between = [&](char c) {
    return low.substr(at, 1) <= std::string_view(&c, 1) &&
           std::string_view(&c, 1) <= high.substr(at, 1);
  };
  return lies_between(lower_[at]) ||
         (IsLower(lower_[at]) && lies_between(static_cast<char>(lower_[at] - 'a' + 'A')));
}

bool FuzzyScorer::HoldsInOrder(std::string_view name) {
  Lengths held = in_order_[in_order_known_];
  for (size_t at = in_order_known_; at < name.size(); ++at) {
    // Only one bit is set, which adding to itself moves on.
    held += held & continued_by_[static_cast<unsigned char>(name[at])];
    in_order_[at + 1] = held;
  }
  in_order_known_ = name.size();
  return held == whole_;
}

const FuzzyScorer::Shapes& FuzzyScorer::ShapesIn(std::string_view name) {
  Shapes now = shapes_[shapes_known_];
  for (size_t at = shapes_known_; at < name.size(); ++at) {
    const Lengths continued = continued_by_[static_cast<unsigned char>(name[at])];
    now.run = (now.run & continued) << 1 | (now.run & whole_) | 1;
    const bool may_jump = (now.words & continued) != 0 && StartsWord(name, at);
    now.words_here = ((may_jump ? now.words : now.words_here) & continued) << 1;
    now.words |= now.words_here;
    shapes_[at + 1] = now;
  }
  shapes_known_ = name.size();
  return shapes_[name.size()];
}

uint32_t FuzzyScorer::Tier(std::string_view name, uint32_t worst_tier) {
  const auto is_same = [](char lower, char c) { return lower == ToLower(c); };
  if (std::equal(lower_.begin(), lower_.end(), name.begin(), is_same)) {
    return name.size() > lower_.size() ? kPrefix : name == pattern_ ? kSame : kSameButCase;
  }
  if (worst_tier < kRunAtWord || !HoldsInOrder(name)) return kNoFit;
  const Shapes& shapes = ShapesIn(name);
  const bool follows_words = (shapes.words & whole_) != 0 && lower_.size() <= kMostTracked;
  if ((shapes.run & whole_) == 0) {
    if (follows_words) return kWordStarts;
    if (worst_tier < kScattered) return kNoFit;
  }

  std::array<char, kMaxTermBytes> storage;
  std::transform(name.begin(), name.end(), storage.begin(), [](char c) { return ToLower(c); });
  const std::string_view lower(storage.data(), name.size());
  const size_t first = (shapes.run & whole_) != 0 ? lower.find(lower_) : std::string_view::npos;
  for (size_t at = first; at != std::string_view::npos; at = lower.find(lower_, at + 1)) {
    if (StartsWord(name, at)) return kRunAtWord;
  }
  if (first != std::string_view::npos) return kRun;
  return HoldsClosely(lower_, lower) ? kScattered : kNoFit;
}

NearScorer::NearScorer(std::string_view pattern)
    : pattern_(CutTerm(pattern)),
      letters_(LettersOf(pattern_)),
      most_edits_(pattern_.size() <= 4    ? 1
                  : pattern_.size() <= 12 ? 2
                                          : 3),
      fuzzy_(pattern) {}

std::optional<uint32_t> NearScorer::operator()(std::string_view name, size_t shared,
                                               uint32_t worst) {
  // Any misspelling beats any part, and a scattered fit is too far off to suggest.
  const uint32_t worst_part =
      std::min(std::max(worst, kTierWidth) - kTierWidth, kScattered * kTierWidth - 1);
  const std::optional<uint32_t> part = fuzzy_(name, shared, worst_part);
  const size_t size_gap =
      std::max(name.size(), pattern_.size()) - std::min(name.size(), pattern_.size());
  if (size_gap <= most_edits_ && MayBeMisspelt(LettersOf(name))) {
    if (const size_t edits = EditDistance(pattern_, name); edits <= most_edits_) return edits;
  }
  if (part && *part <= worst_part) return *part + kTierWidth;
  return std::nullopt;
}

}  // namespace tandem
