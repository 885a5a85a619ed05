// The two eras of MCP. A legacy client states its terms once, in `initialize`. A modern one states
// them in each request's `_meta`, and nothing may be inferred from its connection.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/json.h"
#include "protocol/jsonrpc.h"
#include "protocol/mcp/wire.h"

namespace tandem::mcp {

inline constexpr std::string_view kModernRevision = "2026-07-28";

enum class Level { kDebug, kInfo, kNotice, kWarning, kError, kCritical, kAlert, kEmergency };

StatusOr<Level> ParseLevel(const Json& name);

// What holds for a request.
struct Terms {
  static Terms OfInitialize(const Json& params);
  // Its own if it is modern, and otherwise those of its session.
  static Terms OfRequest(const Json& request, const Terms& session);

  bool is_modern() const { return revision == kModernRevision; }

  std::string_view revision = kLatestRevision;
  std::string client_name;
  bool elicits = false;
  bool lists_roots = false;
  // Nothing if it wants no log.
  std::optional<Level> log_level;
};

// The response to a modern request that must not be served: its `_meta` is wrong, or its method is
// of the other era.
std::optional<std::string> Refusal(const Json& request);

// Each returns a message on one line, in the form of the era.
std::string Result(const Terms& terms, const Json& id, Json result);
std::string CacheableResult(const Terms& terms, const Json& id, Json result, int64_t ttl_ms);
std::string InvalidParams(const Json& id, std::string_view message);
std::string ResourceFailure(const Terms& terms, const Json& id, const std::string& uri,
                            bool is_missing, std::string_view message);
// Names the request that it is about, so that a transport can put it on that one's stream.
std::string LogMessage(const Json& request_id, Level level, std::string_view text);

}  // namespace tandem::mcp
