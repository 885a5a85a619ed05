#include "index/store/letters.h"

#include <algorithm>
#include <array>

#include "index/store/block.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr int kAlphabet = 26;
constexpr Letters kFirstOccurrences = (Letters{1} << kAlphabet) - 1;

constexpr auto kBits = [] {
  std::array<Letters, 256> bits{};
  for (size_t byte = 0; byte < bits.size(); ++byte) {
    const char c = ToLower(static_cast<char>(byte));
    const int bit = IsLower(c)   ? c - 'a'
                    : IsDigit(c) ? 2 * kAlphabet + c - '0'
                    : c == '_'   ? 62
                                 : 63;
    bits[byte] = Letters{1} << bit;
  }
  return bits;
}();

constexpr size_t kRunSize = 3;
constexpr int kFilterWidth = 11;
constexpr size_t kFilterBytes = (1 << kFilterWidth) / 8;

// Of the run that starts at `at`.
uint32_t FilterBit(std::string_view text, size_t at) {
  uint32_t run = 0;
  for (const char c : text.substr(at, kRunSize)) run = run << 8 | static_cast<uint8_t>(ToLower(c));
  return run * 0x9e3779b1 >> (32 - kFilterWidth);
}

}  // namespace

Letters LettersOf(std::string_view name) {
  Letters once = 0;
  Letters again = 0;
  for (const unsigned char byte : name) {
    again |= once & kBits[byte];
    once |= kBits[byte];
  }
  return once | (again & kFirstOccurrences) << kAlphabet;
}

std::string BlockLetters::Encode(std::string_view block) {
  std::string encoded(kFilterBytes, '\0');
  for (BlockReader reader(block); reader.Next();) {
    const std::string_view name = reader.term();
    const size_t first_new = reader.shared() - std::min(reader.shared(), kRunSize - 1);
    for (size_t at = first_new; at + kRunSize <= name.size(); ++at) {
      const uint32_t bit = FilterBit(name, at);
      encoded[bit / 8] = static_cast<char>(encoded[bit / 8] | 1 << bit % 8);
    }
    const Letters letters = LettersOf(name);
    encoded.append(reinterpret_cast<const char*>(&letters), sizeof letters);
  }
  return encoded;
}

BlockLetters::BlockLetters(std::string_view encoded)
    : filter_(encoded.substr(0, kFilterBytes)), names_(encoded.substr(filter_.size())) {}

bool BlockLetters::MayHold(std::string_view run) const {
  if (size() == 0) return false;
  for (size_t at = 0; at + kRunSize <= run.size(); ++at) {
    const uint32_t bit = FilterBit(run, at);
    if ((filter_[bit / 8] >> bit % 8 & 1) == 0) return false;
  }
  return true;
}

}  // namespace tandem
