// MCP's wire forms of revisions, tools and their results.
#pragma once

#include <string_view>

#include "protocol/api/reply.h"
#include "protocol/compat/tool_set.h"
#include "protocol/json.h"

namespace tandem::mcp {

// A revision is its date, so later ones compare greater. This is the last with `initialize`.
inline constexpr std::string_view kLatestRevision = "2025-11-25";

// The one asked for if it is known, and otherwise the latest.
std::string_view NegotiateRevision(std::string_view requested);

// Those of both eras, newest first.
Json SupportedRevisions();

// Whether a client of this revision may send a JSON-RPC batch of this many messages.
Status CheckBatchSize(std::string_view revision, size_t messages);

Json ServerInfo();
Json ToolList(std::string_view revision, api::Rights rights, ToolSet set);
Json ToolResult(api::Reply reply);

}  // namespace tandem::mcp
