#pragma once

#include <string>

#include "protocol/api/operation.h"
#include "protocol/base/path.h"
#include "protocol/compat/tool_set.h"

namespace tandem {

struct McpOptions {
  // The author shown in the history; by default, the name that the client gives.
  std::string name;
  api::Rights rights;
  ToolSet tools = ToolSet::kNative;
  // The root was taken from the working directory, so the client's own roots may replace it.
  bool root_is_guess = false;
};

// Serves MCP on the standard streams, and returns the exit status. If there is no root, each
// request is told why: agents show an error in a reply, but seldom one from a server that exits.
int RunMcpBridge(StatusOr<Root> root, McpOptions options);

}  // namespace tandem
