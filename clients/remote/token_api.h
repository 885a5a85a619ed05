// Anthropic's token counting API: the only thing for which the daemon uses the network.
#pragma once

#include <string>
#include <string_view>

#include "clients/remote/http.h"

namespace tandem {

struct TokenApi {
  // Even with every byte escaped, a request for this much is within the API's 32 MB.
  static constexpr size_t kMostBytes = 4 << 20;

  // Tries up to three times, and blocks meanwhile. No failure's message holds the key.
  StatusOr<int64_t> Count(std::string_view text, const Cancellation& stop) const;

  std::string key;
  std::string model;
  // Of one try.
  std::chrono::milliseconds timeout{};
  // The caller's, which may name another address or a proxy.
  Environment environment;
};

}  // namespace tandem
