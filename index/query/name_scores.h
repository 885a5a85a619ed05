// How well a defined name fits what someone typed. Less is better; nothing means no fit.
//
// Both scorers are built to be shown millions of sorted names: `shared` is how many bytes a name
// has in common with the one shown before it, or 0 if that is unknown. A fit that is worse than
// `worst` may be reported as none. A name need not be shown unless its letters MayFit.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "index/store/letters.h"
#include "index/store/terms.h"

namespace tandem {

// Accepts a name that holds the pattern's characters in order, ignoring case. Best first: the
// pattern itself, a prefix, a whole run, the starts of words (`pc` for `parseConfig`), and
// last any that holds them close together.
class FuzzyScorer {
 public:
  explicit FuzzyScorer(std::string_view pattern);
  bool MayFit(Letters letters) const { return (letters_ & ~letters) == 0; }
  std::optional<uint32_t> operator()(std::string_view name, size_t shared = 0,
                                     uint32_t worst = UINT32_MAX);

  const std::string& pattern() const { return pattern_; }
  // Whether a name that sorts between these two may start with the pattern.
  bool MayLeadBetween(std::string_view low, std::string_view high) const;

  // A name scores at least its size more than these, if it does not start with the pattern and if
  // it does not hold it as a run.
  static const uint32_t kBestUnled;
  static const uint32_t kBestWithoutRun;

 private:
  // Bit N stands for the pattern's first N characters. A longer pattern is judged by other means.
  using Lengths = uint64_t;
  static constexpr size_t kMostTracked = 63;

  // What a name holds up to some place.
  struct Shapes {
    // As a run that ends there. The bit of the whole pattern stays, once it is set.
    Lengths run = 1;
    // With each character following the one before or starting a word: ending there, or anywhere.
    Lengths words_here = 0;
    Lengths words = 1;
  };

  bool HoldsInOrder(std::string_view name);
  const Shapes& ShapesIn(std::string_view name);
  uint32_t Tier(std::string_view name, uint32_t worst_tier);

  std::string pattern_;
  std::string lower_;
  Letters letters_;
  Lengths whole_;
  // For each byte, the lengths that it carries on from.
  std::array<Lengths, 256> continued_by_{};
  // For each place in the last name, as far as it is known.
  std::array<Lengths, kMaxTermBytes + 1> in_order_{1};
  size_t in_order_known_ = 0;
  std::array<Shapes, kMaxTermBytes + 1> shapes_;
  size_t shapes_known_ = 0;
};

// Accepts a name that the pattern may be a misspelling, or a part, of.
class NearScorer {
 public:
  explicit NearScorer(std::string_view pattern);
  bool MayFit(Letters letters) const { return fuzzy_.MayFit(letters) || MayBeMisspelt(letters); }
  std::optional<uint32_t> operator()(std::string_view name, size_t shared = 0,
                                     uint32_t worst = UINT32_MAX);

 private:
  // An edit takes away at most one bit and adds at most one.
  bool MayBeMisspelt(Letters letters) const {
    Letters lacking = letters_ & ~letters;
    Letters extra = letters & ~letters_;
    for (size_t edit = 0; edit < most_edits_; ++edit) {
      lacking &= lacking - 1;
      extra &= extra - 1;
    }
    return (lacking | extra) == 0;
  }

  std::string pattern_;
  Letters letters_;
  size_t most_edits_;
  FuzzyScorer fuzzy_;
};

}  // namespace tandem
