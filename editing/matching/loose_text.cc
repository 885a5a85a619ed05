#include "editing/matching/loose_text.h"

#include <algorithm>
#include <numeric>

namespace tandem::editing {
namespace {

constexpr uint32_t kLinesSampledForStyle = 5000;

}  // namespace

LooseText::LooseText(const LineIndex& lines) : keys_("\n") {
  const uint32_t count = lines.line_count();
  keys_.reserve(lines.LineStart(count) + 2);
  for (uint32_t line = 0; line < count; ++line) {
    const std::string_view text = lines.LineText(line);
    starts_.push_back(keys_.size());
    AppendKey(text, keys_);
    keys_ += '\n';
    if (line < kLinesSampledForStyle) style_.Observe(Line::Of(text));
  }
  starts_.push_back(keys_.size());

  for (uint32_t line = 0; line < count; ++line) {
    if (Key(line).empty()) continue;
    lines_.push_back(line);
    ids_.push_back(id_of_key_.try_emplace(Key(line), id_of_key_.size()).first->second);
  }
  // A counting sort, which leaves each entry of `groups_` at the start of its group.
  groups_.resize(id_of_key_.size() + 1);
  for (const Id id : ids_) ++groups_[id];
  std::partial_sum(groups_.begin(), groups_.end(), groups_.begin());
  ranks_.resize(ids_.size());
  for (uint32_t rank = ids_.size(); rank-- > 0;) ranks_[--groups_[ids_[rank]]] = rank;
}

std::string_view LooseText::Key(uint32_t line) const {
  return ByteRange{starts_[line], starts_[line + 1] - 1}.In(keys_);
}

uint32_t LooseText::LineAt(size_t offset_in_keys) const {
  return std::ranges::upper_bound(starts_, offset_in_keys) - starts_.begin() - 1;
}

uint32_t LooseText::RankOfLine(uint32_t line) const {
  return std::ranges::lower_bound(lines_, line) - lines_.begin();
}

LooseText::Id LooseText::IdOf(std::string_view key) const {
  const auto found = id_of_key_.find(key);
  return found == id_of_key_.end() ? kAbsent : found->second;
}

std::span<const uint32_t> LooseText::RanksOf(Id id) const {
  if (id == kAbsent) return {};
  return std::span(ranks_).subspan(groups_[id], groups_[id + 1] - groups_[id]);
}

}  // namespace tandem::editing
