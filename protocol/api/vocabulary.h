// The o200k_base byte-pair vocabulary, which the build embeds from its npm package.
//
// Counting by the shapes of words alone was rejected: how many tokens a name makes depends on
// which name it is, and so whole files come out more than 10% wrong.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tandem::api {

class Vocabulary {
 public:
  // Loaded on first use.
  static const Vocabulary& Get();

  // How many tokens remain of `piece` once its bytes are merged, commonest pair first.
  int64_t CountTokens(std::string_view piece) const;

 private:
  Vocabulary();
  uint32_t RankOf(std::string_view token) const;
  int64_t Merge(std::string_view piece) const;

  // An open hash table. A slot holds a rank, and some bits of the hash in place of the token.
  std::vector<uint32_t> slots_;
};

}  // namespace tandem::api
