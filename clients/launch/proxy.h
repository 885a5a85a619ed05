// A proxy on loopback that asks the Messages API for thinking summaries. It sees the user's key, so
// it writes no header and no body anywhere.
#pragma once

#include <cstdint>
#include <string>

namespace tandem::launch {

struct ProxyOptions {
  // 0 picks a free one.
  uint16_t port = 8788;
  std::string upstream = "https://api.anthropic.com";
};

// Until it is interrupted. Returns the exit status.
int RunProxy(const ProxyOptions& options);

}  // namespace tandem::launch
