// JSON-RPC 2.0, as both MCP and LSP use it.
#pragma once

#include <string>
#include <string_view>

#include "protocol/json.h"

namespace tandem::rpc {

enum class Code {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  // LSP only.
  kServerNotInitialized = -32002,
  kRequestCancelled = -32800,
  kRequestFailed = -32803,
};

enum class Kind { kRequest, kNotification, kResponse, kInvalid };

Kind KindOf(const Json& message);

// Tells requests apart; 1 and "1" are different ids.
std::string KeyOfId(const Json& id);

// Each returns a message on one line.
std::string Request(const Json& id, std::string_view method, const Json& params);
std::string Notification(std::string_view method, const Json& params);
std::string Result(const Json& id, const Json& result);
std::string Failure(const Json& id, Code code, std::string_view message);
// The answer to a frame or a text that could not be read.
// It has the id in `text`, if that can be told, so that the sender is not left waiting.
std::string Unreadable(const Status& status, std::string_view text = {});
// The answer to a message of Kind::kInvalid.
std::string Invalid(const Json& message);
std::string UnknownMethod(const Json& request);

}  // namespace tandem::rpc
