#include "editing/matching/comparison.h"

#include <algorithm>

#include "editing/matching/contextual.h"

namespace tandem::editing {
namespace {

constexpr size_t kLeastPercent = 70;

bool Overlap(LineSpan one, LineSpan other) {
  return one.begin < other.end && other.begin < one.end;
}

}  // namespace

Comparison::Comparison(const Section& section, const Document& document, const Wording& wording)
    : document_(document),
      search_(wording.search),
      hint_(HintOf(section)),
      filled_(search_.size() - std::ranges::count_if(search_, &Line::blank)),
      regions_(FindRegions(search_, document, hint_)) {
  // Where only blank lines differ, the text is as good as matched, and the hint may choose.
  const auto pointed_at = std::ranges::find_if(regions_, [&](const Region& region) {
    return region.pairs.size() == filled_ && region.gaps == 0 && StartsAtHint(region);
  });
  if (pointed_at != regions_.end()) regions_ = {*pointed_at};
  if (!regions_.empty() && best() == nullptr) PreferUniqueLines();
}

// Among records or tests of one pattern, any may score best by lines that are only nearly equal.
// One that has nothing but the pattern gives way to one with a line that stands nowhere else.
void Comparison::PreferUniqueLines() {
  const LooseText& file = document_.loose();
  const auto is_unique = [&](LinePair pair) {
    return file.RanksOf(file.ids_by_rank()[file.RankOfLine(pair.file)]).size() == 1;
  };
  const auto stands_out = [&](const Region& region) {
    return region.pairs.size() >= regions_[0].pairs.size() &&
           std::ranges::any_of(region.pairs, is_unique);
  };
  auto chosen = std::ranges::find_if(regions_, [&](const Region& one) { return IsClose(one); });
  if (chosen == regions_.end()) chosen = std::ranges::find_if(regions_, stands_out);
  if (chosen == regions_.end() || !stands_out(*chosen)) return;
  const auto has_own_claim = [&](const Region& region) {
    return std::ranges::any_of(region.pairs, [&](LinePair pair) {
      return is_unique(pair) && !std::ranges::binary_search(chosen->pairs, pair);
    });
  };
  if (std::none_of(regions_.begin(), chosen, has_own_claim))
    std::rotate(regions_.begin(), chosen, chosen + 1);
}

const Region* Comparison::best() const {
  return !regions_.empty() && IsClose(regions_[0]) ? regions_.data() : nullptr;
}

const Region* Comparison::Rival() const {
  const Region& best = regions_[0];
  for (const Region& other : regions_) {
    if (Coincide(best, other)) continue;
    if (IsHinted(other) && !IsHinted(best) && other.pairs.size() * 2 >= filled_) return &other;
    if (Overlap(CoreOf(best), CoreOf(other))) continue;
    // Any lead will do if the hint agrees, but a hint alone never picks among look-alikes.
    const bool confirmed = IsHinted(best) && !IsHinted(other);
    const size_t lead = confirmed ? 1 : std::max<size_t>(2, filled_ / 10);
    if (other.pairs.size() + lead <= best.pairs.size()) continue;
    if (IsClose(other) ? !IsScattered(other) : IsBetterPlaced(other)) return &other;
  }
  return nullptr;
}

// Whether `other` has less in common with the search than the best, and has it further apart.
bool Comparison::IsScattered(const Region& other) const {
  const Region& best = regions_[0];
  if (other.gaps < 2 || other.pairs.size() > best.pairs.size()) return false;
  return other.pairs.size() < best.pairs.size() ||
         (other.gaps > best.gaps && BytesIn(other) < BytesIn(best));
}

// Of a few lines, one that has drifted is enough to leave the right place short of being close.
bool Comparison::IsBetterPlaced(const Region& other) const {
  const Region& best = regions_[0];
  return other.score == best.score ||
         (other.score + kPairScore > best.score && IsAtDepth(other) && !IsAtDepth(best));
}

size_t Comparison::BytesIn(const Region& region) const {
  size_t bytes = 0;
  for (const LinePair pair : region.pairs) bytes += search_[pair.search].body.size();
  return bytes;
}

std::vector<const Region*> Comparison::Variants() const {
  const Region& best = regions_[0];
  std::vector<const Region*> variants;
  for (const Region& other : regions_) {
    if (other.pairs == best.pairs || !Overlap(CoreOf(best), CoreOf(other))) continue;
    if (other.score + (Coincide(best, other) ? 1 : kPairScore) > best.score)
      variants.push_back(&other);
  }
  return variants;
}

bool Comparison::Coincide(const Region& region, const Region& other) {
  const size_t shared = std::ranges::count_if(
      other.pairs, [&](LinePair pair) { return std::ranges::binary_search(region.pairs, pair); });
  return shared * 2 > other.pairs.size();
}

const Region* Comparison::Original(LineSpan found, bool by_depth) const {
  const auto original = std::ranges::find_if(regions_, [&](const Region& region) {
    if (Overlap(CoreOf(region), found)) return false;
    if (StartsAtHint(region) && region.pairs.size() * 2 >= filled_) return true;
    return IsClose(region) &&
           (IsHinted(region) || (by_depth && region.gaps <= 1 && IsAtDepth(region)));
  });
  return original == regions_.end() ? nullptr : &*original;
}

LineSpan Comparison::LinesOf(const Region& region) const {
  const auto [first, last] = std::pair(region.pairs.front(), region.pairs.back());
  const uint32_t end = last.file + (search_.size() - last.search);
  return {first.file - std::min(first.file, first.search),
          std::min(end, document_.lines().line_count())};
}

LineSpan Comparison::Nearest() const {
  // A brace or two in common says less than one line that is nearly the same.
  if (!regions_.empty()) {
    size_t all = 0;
    for (const Line& line : search_) all += line.body.size();
    if (BytesIn(regions_[0]) * 4 >= all) return LinesOf(regions_[0]);
  }
  const uint32_t fallback = hint_ ? hint_->begin : 0;
  const uint32_t start = std::min(StartBySpelling(search_, document_.loose()).value_or(fallback),
                                  document_.lines().line_count() - 1);
  return {start, static_cast<uint32_t>(start + search_.size())};
}

Alignment Comparison::Align(const Region& region) const {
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

bool Comparison::IsClose(const Region& region) const {
  return region.pairs.size() * 100 >= filled_ * kLeastPercent;
}

bool Comparison::IsHinted(const Region& region) const {
  return hint_ && Distance(*hint_, LinesOf(region).begin) <= kHintSlack;
}

bool Comparison::StartsAtHint(const Region& region) const {
  return hint_ && (LinesOf(region).begin == hint_->begin || region.pairs[0].file == hint_->begin);
}

bool Comparison::IsAtDepth(const Region& region) const {
  return std::ranges::all_of(region.pairs, [&](LinePair pair) {
    return search_[pair.search].indent == Line::Of(document_.lines().LineText(pair.file)).indent;
  });
}

LineSpan Comparison::CoreOf(const Region& region) {
  return {region.pairs.front().file, region.pairs.back().file + 1};
}

}  // namespace tandem::editing
