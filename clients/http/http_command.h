#pragma once

#include <cstdint>

#include "clients/bridge/mcp_bridge.h"
#include "clients/daemon_link.h"

namespace tandem {

struct HttpOptions {
  uint16_t port = 3000;
  bool no_auth = false;
  uint32_t idle_seconds = 12 * 3600;
};

// Serves MCP over HTTP until it is interrupted, and returns the exit status.
int RunHttp(const Address& address, const HttpOptions& options, const McpOptions& mcp, bool json);

}  // namespace tandem
