// A document reduced to the keys of its lines, and indexed by them. It is built in one pass, when
// the first section needs it, and serves all the others.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "editing/matching/indentation.h"
#include "protocol/base/text.h"

namespace tandem::editing {

class LooseText {
 public:
  // Lines with equal keys have equal ids.
  using Id = uint32_t;
  static constexpr Id kAbsent = UINT32_MAX;

  explicit LooseText(const LineIndex& lines);
  LooseText(const LooseText&) = delete;
  LooseText& operator=(const LooseText&) = delete;

  // Every key, with a \n before and after each.
  std::string_view keys() const { return keys_; }
  uint32_t KeyStart(uint32_t line) const { return starts_[line]; }
  std::string_view Key(uint32_t line) const;
  uint32_t LineAt(size_t offset_in_keys) const;

  // A rank counts only the lines that are not blank.
  std::span<const Id> ids_by_rank() const { return ids_; }
  uint32_t LineOfRank(uint32_t rank) const { return lines_[rank]; }
  // That of `line`, or of the next line that has one.
  uint32_t RankOfLine(uint32_t line) const;
  Id IdOf(std::string_view key) const;
  std::span<const uint32_t> RanksOf(Id id) const;

  const IndentStyle& style() const { return style_; }

 private:
  std::string keys_;
  std::vector<uint32_t> starts_;  // With one more for the end.
  std::vector<uint32_t> lines_;
  std::vector<Id> ids_;
  absl::flat_hash_map<std::string_view, Id> id_of_key_;
  // The ranks, grouped by id, and where each group starts.
  std::vector<uint32_t> ranks_;
  std::vector<uint32_t> groups_;
  IndentStyle style_;
};

}  // namespace tandem::editing
