// Translates the indentation of a section into that of the file.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "editing/matching/line.h"

namespace tandem::editing {

// Whether the lines after `body` are a block of their own.
bool OpensBlock(std::string_view body);

// How a text is indented, learnt from its lines in order.
class IndentStyle {
 public:
  void Observe(const Line& line);
  // Adds what the replacement shows to what the search did, whose steps count for more.
  void FillIn(const IndentStyle& replacement);

  bool tabs() const { return tabbed_ > spaced_; }
  bool any_tabs() const { return tabbed_ > 0; }
  // Whether tabs are eked out with spaces, as when they stand for a fixed width and not a level.
  bool mixed() const { return tabbed_ > 0 && spaced_ + padded_ > 0; }
  // The spaces by which a block is indented; 0 if no block was seen.
  int unit() const { return Commonest(block_steps_); }
  // How often a line stands `step` spaces deeper than one that opens a block, or than any other.
  uint32_t TimesSeen(size_t step, bool block) const;
  // Failing that, the commonest step of any kind, which may be that of a continued line.
  int likely_unit() const { return unit() != 0 ? unit() : Commonest(steps_); }

 private:
  using Tally = std::array<uint32_t, 9>;
  static int Commonest(const Tally& tally);

  Line previous_;
  uint32_t tabbed_ = 0;
  uint32_t spaced_ = 0;
  uint32_t padded_ = 0;  // Of `tabbed_`, those that end with a space.
  Tally block_steps_{};
  Tally steps_{};
};

// The indentation of a line of the search, and of the line of the file that it matches.
struct IndentPair {
  std::string_view given;
  std::string_view file;
};

class IndentMap {
 public:
  // Each gives nothing unless it explains every pair.

  // The same text is added to the start of every line, or taken from it; or none is.
  static std::optional<IndentMap> ByMargin(std::span<const IndentPair> pairs);
  // Every line has twice the spaces, or half of them.
  static std::optional<IndentMap> ByFactor(std::span<const IndentPair> pairs);
  // One shift, and the change from one style to the other.
  static std::optional<IndentMap> ByStyle(std::span<const IndentPair> pairs,
                                          const IndentStyle& given, const IndentStyle& file);

  // Nothing if the line would start left of the margin.
  std::optional<std::string> Translate(std::string_view indent) const;
  // The same for each, keeping the stars of a comment lined up under its first.
  std::vector<std::optional<std::string>> Translate(std::span<const Line> lines) const;

  // One way to read the section's indentation: `from` of its columns are `to` of the file's.
  struct Reading {
    int tab_width = 4;
    int from = 1;
    int to = 1;
    // For a reading that nothing suggests, which is believed only if it needs no shift.
    bool unshifted = false;
  };

 private:
  bool Adopt(const Reading& reading, std::span<const IndentPair> pairs);
  int64_t Width(std::string_view indent) const;
  int64_t Scaled(std::string_view indent) const;

  Reading reading_;
  int64_t shift_ = 0;
  // What a line starts with in the section and in the file, if the rest of it stays as it is.
  std::optional<IndentPair> margin_;
  bool given_tabs_ = false;
  bool file_tabs_ = false;
  // The file's own spelling of each level that the search has, by width there.
  std::map<int64_t, std::string_view> levels_;
};

}  // namespace tandem::editing
