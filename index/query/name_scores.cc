#include "index/query/name_scores.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <utility>

#include "index/store/terms.h"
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

// Whether each character of `pattern` follows the one before it in `name`, or starts a word.
bool FollowsWordStarts(std::string_view pattern, std::string_view name) {
  // The places where the pattern so far can end, as bits.
  using Places = std::bitset<kMaxTermBytes + 1>;
  Places ends = 1;
  size_t earliest = 0;
  for (const char wanted : pattern) {
    Places next;
    const size_t from = std::exchange(earliest, name.size());
    for (size_t at = from; at < name.size(); ++at) {
      if (ToLower(name[at]) != wanted || !(ends[at] || StartsWord(name, at))) continue;
      next.set(at + 1);
      earliest = std::min(earliest, at + 1);
    }
    if (next.none()) return false;
    ends = next;
  }
  return true;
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

uint64_t LettersOf(std::string_view name) {
  uint64_t letters = 0;
  for (const char c : name) letters |= uint64_t{1} << (ToLower(c) & 63);
  return letters;
}

}  // namespace

FuzzyScorer::FuzzyScorer(std::string_view pattern)
    : pattern_(CutTerm(pattern)), lower_(ToLower(pattern_)) {}

std::optional<uint32_t> FuzzyScorer::operator()(std::string_view name, size_t shared) {
  name = CutTerm(name);
  size_t matched = matched_[shared];
  for (size_t at = shared; at < name.size(); ++at) {
    matched += matched < lower_.size() && ToLower(name[at]) == lower_[matched] ? 1 : 0;
    matched_[at + 1] = static_cast<uint8_t>(matched);
  }
  if (matched < lower_.size()) return std::nullopt;
  const uint32_t tier = Tier(name);
  if (tier == kNoFit) return std::nullopt;
  return tier * kTierWidth + name.size();
}

uint32_t FuzzyScorer::Tier(std::string_view name) const {
  if (name.size() == lower_.size()) return name == pattern_ ? kSame : kSameButCase;
  std::array<char, kMaxTermBytes> storage;
  std::transform(name.begin(), name.end(), storage.begin(), [](char c) { return ToLower(c); });
  const std::string_view lower(storage.data(), name.size());
  const size_t first = lower.find(lower_);
  if (first == 0) return kPrefix;
  for (size_t at = first; at != std::string_view::npos; at = lower.find(lower_, at + 1)) {
    if (StartsWord(name, at)) return kRunAtWord;
  }
  if (first != std::string_view::npos) return kRun;
  if (FollowsWordStarts(lower_, name)) return kWordStarts;
  return HoldsClosely(lower_, lower) ? kScattered : kNoFit;
}

NearScorer::NearScorer(std::string_view pattern)
    : pattern_(CutTerm(pattern)), letters_(LettersOf(pattern_)), fuzzy_(pattern) {}

std::optional<uint32_t> NearScorer::operator()(std::string_view name, size_t shared) {
  const std::optional<uint32_t> fuzzy = fuzzy_(name, shared);
  const size_t allowed = pattern_.size() <= 4 ? 1 : pattern_.size() <= 12 ? 2 : 3;
  const size_t size_gap =
      std::max(name.size(), pattern_.size()) - std::min(name.size(), pattern_.size());
  // An edit changes which letters occur by at most two, and counting those is far cheaper.
  if (size_gap <= allowed &&
      static_cast<size_t>(std::popcount(letters_ ^ LettersOf(name))) <= 2 * allowed) {
    if (const size_t distance = EditDistance(pattern_, name); distance <= allowed) return distance;
  }
  if (fuzzy && *fuzzy < kScattered * kTierWidth) return *fuzzy + kTierWidth;
  return std::nullopt;
}

}  // namespace tandem
