#include "index/store/letters.h"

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

std::string LettersOfBlock(std::string_view block) {
  std::string all;
  for (BlockReader reader(block); reader.Next();) {
    const Letters letters = LettersOf(reader.term());
    all.append(reinterpret_cast<const char*>(&letters), sizeof letters);
  }
  return all;
}

}  // namespace tandem
