// What Streamable HTTP asks of a request's headers, and the statuses of its errors.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "clients/http/server.h"
#include "protocol/json.h"

namespace tandem::http {

inline const std::string kSessionHeader = "mcp-session-id";
inline const std::string kVersionHeader = "mcp-protocol-version";

Response JsonResponse(int status, std::string body);
// With a JSON-RPC error that has no id.
Response Refusal(int status, std::string_view reason);
// The status for a response in the stateless revisions.
int StatusOf(const Json& response);

// Whether the Accept header admits a type such as "text/event-stream".
bool Accepts(const Request& request, std::string_view type);
// The checks that need no body: the path, the method and the media types.
std::optional<Response> CheckForm(const Request& request);

// Whether it belongs to the revisions that have no `initialize`. `message` may be null.
bool IsModern(const Request& request, const Json& message);
// Checks the version, a modern request's `_meta`, and that its headers say what its body does.
std::optional<Response> CheckHeaders(const Request& request, const Json& message);

}  // namespace tandem::http
