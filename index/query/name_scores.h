// How well a defined name fits what someone typed. Less is better; nothing means no fit.
//
// Both scorers are built to be shown millions of sorted names: `shared` is how many bytes a name
// has in common with the one shown before it, or 0 if that is unknown.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tandem {

// Accepts a name that holds the pattern's characters in order, ignoring case. Best first: the
// pattern itself, a prefix, a whole run, the starts of words (`pc` for `parseConfig`), and
// last any that holds them close together.
class FuzzyScorer {
 public:
  explicit FuzzyScorer(std::string_view pattern);
  std::optional<uint32_t> operator()(std::string_view name, size_t shared = 0);

 private:
  uint32_t Tier(std::string_view name) const;

  std::string pattern_;
  std::string lower_;
  // How much of the pattern the first N bytes of the last name hold.
  std::array<uint8_t, 257> matched_{};
};

// Accepts a name that the pattern may be a misspelling, or a part, of.
class NearScorer {
 public:
  explicit NearScorer(std::string_view pattern);
  std::optional<uint32_t> operator()(std::string_view name, size_t shared = 0);

 private:
  std::string pattern_;
  uint64_t letters_;
  FuzzyScorer fuzzy_;
};

}  // namespace tandem
