#include "protocol/api/vocabulary.h"

#include <algorithm>
#include <array>

#include "protocol/base/hash.h"

// A token a line, in order of rank: its bytes in base64, a space and its rank.
asm(".pushsection .rodata\n"
    "tandem_vocabulary:\n"
    ".incbin \"" TANDEM_VOCABULARY
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" const char tandem_vocabulary[];

namespace tandem::api {
namespace {

constexpr size_t kLongestToken = 128;
constexpr size_t kSlots = 1 << 19;
constexpr uint32_t kRankMask = (1 << 18) - 1;
// Above every rank. It also marks an empty slot.
constexpr uint32_t kNoRank = kRankMask;

uint32_t FingerprintOf(uint64_t hash) { return (hash >> 32) & ~kRankMask; }

// Decodes the base64 at `at` into `token`, and moves `at` to the next line.
std::string_view TakeToken(const char*& at, std::array<char, kLongestToken>& token) {
  static constexpr auto kValues = [] {
    constexpr std::string_view kDigits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (size_t i = 0; i < kDigits.size(); ++i) values[kDigits[i]] = static_cast<int8_t>(i);
    return values;
  }();
  size_t size = 0;
  uint32_t bits = 0;
  for (int held = 0; kValues[static_cast<uint8_t>(*at)] >= 0 && size < token.size(); ++at) {
    bits = bits << 6 | static_cast<uint8_t>(kValues[static_cast<uint8_t>(*at)]);
    held += 6;
    if (held < 8) continue;
    held -= 8;
    token[size++] = static_cast<char>(bits >> held);
  }
  while (*at != '\0' && *at++ != '\n') {
  }
  return {token.data(), size};
}

}  // namespace

const Vocabulary& Vocabulary::Get() {
  static const Vocabulary vocabulary;
  return vocabulary;
}

Vocabulary::Vocabulary() : slots_(kSlots, kNoRank) {
  std::array<char, kLongestToken> token{};
  uint32_t rank = 0;
  for (const char* at = tandem_vocabulary; *at != '\0'; ++rank) {
    const uint64_t hash = StableHash(TakeToken(at, token));
    size_t slot = hash % kSlots;
    while (slots_[slot] != kNoRank) slot = (slot + 1) % kSlots;
    slots_[slot] = FingerprintOf(hash) | rank;
  }
}

uint32_t Vocabulary::RankOf(std::string_view token) const {
  const uint64_t hash = StableHash(token);
  for (size_t slot = hash % kSlots; slots_[slot] != kNoRank; slot = (slot + 1) % kSlots) {
    if ((slots_[slot] & ~kRankMask) == FingerprintOf(hash)) return slots_[slot] & kRankMask;
  }
  return kNoRank;
}

int64_t Vocabulary::Merge(std::string_view piece) const {
  // Token i runs from starts[i] to starts[i + 1]; ranks[i] is that of it joined to the next.
  std::array<uint8_t, kLongestToken + 1> starts;
  std::array<uint32_t, kLongestToken> ranks;
  size_t count = piece.size();
  const auto rank_pair = [&](size_t i) {
    ranks[i] = i + 1 < count ? RankOf(piece.substr(starts[i], starts[i + 2] - starts[i])) : kNoRank;
  };
  for (size_t i = 0; i <= count; ++i) starts[i] = i;
  for (size_t i = 0; i < count; ++i) rank_pair(i);
  for (;;) {
    const size_t best = std::min_element(ranks.data(), ranks.data() + count) - ranks.data();
    if (ranks[best] == kNoRank) return static_cast<int64_t>(count);
    --count;
    for (size_t i = best + 1; i <= count; ++i) {
      starts[i] = starts[i + 1];
      ranks[i - 1] = ranks[i];
    }
    rank_pair(best);
    if (best > 0) rank_pair(best - 1);
  }
}

int64_t Vocabulary::CountTokens(std::string_view piece) const {
  int64_t tokens = 0;
  // Merging is quadratic, so a very long piece is taken in parts.
  for (size_t at = 0; at < piece.size(); at += kLongestToken) {
    const std::string_view part = piece.substr(at, kLongestToken);
    tokens += part.size() == 1 || RankOf(part) != kNoRank ? 1 : Merge(part);
  }
  return tokens;
}

}  // namespace tandem::api
