// What is kept beside each block of names, so that a fuzzy search can pass over most of them
// unread.
//
// An index of trigrams was rejected: it is several times larger, and finds only runs of a pattern,
// not abbreviations.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tandem {

// A bit for each letter that occurs, ignoring case, and another for each that occurs again; one
// for each digit, one for `_` and one for anything else.
//
// Guarantee: adding a character to a name clears no bit, and sets at most one.
using Letters = uint64_t;

Letters LettersOf(std::string_view name);

// A Bloom filter of the runs of three characters in a block's names, then the Letters of each name
// in the machine's byte order.
class BlockLetters {
 public:
  static std::string Encode(std::string_view block);
  explicit BlockLetters(std::string_view encoded);

  // False only if no name holds `run`, ignoring case.
  bool MayHold(std::string_view run) const;

  size_t size() const { return names_.size() / sizeof(Letters); }
  Letters operator[](size_t place) const {
    Letters letters = 0;
    std::memcpy(&letters, names_.data() + place * sizeof letters, sizeof letters);
    return letters;
  }

 private:
  std::string_view filter_;
  std::string_view names_;
};

}  // namespace tandem
