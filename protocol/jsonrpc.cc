#include "protocol/jsonrpc.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::rpc {
namespace {

bool IsId(const Json& id) { return id.is_string() || id.is_number_integer(); }

}  // namespace

Kind KindOf(const Json& message) {
  if (!message.is_object()) return Kind::kInvalid;
  if (!message.contains("method")) {
    return message.contains("result") || message.contains("error") ? Kind::kResponse
                                                                   : Kind::kInvalid;
  }
  if (Member(message, "jsonrpc") != "2.0" || !Member(message, "method").is_string()) {
    return Kind::kInvalid;
  }
  if (!message.contains("id")) return Kind::kNotification;
  return IsId(Member(message, "id")) ? Kind::kRequest : Kind::kInvalid;
}

std::string KeyOfId(const Json& id) { return DumpJson(id); }

std::string Request(const Json& id, std::string_view method, const Json& params) {
  return fmt::format(R"({{"jsonrpc":"2.0","id":{},"method":{},"params":{}}})", DumpJson(id),
                     DumpJson(method), DumpJson(params));
}

std::string Notification(std::string_view method, const Json& params) {
  return fmt::format(R"({{"jsonrpc":"2.0","method":{},"params":{}}})", DumpJson(method),
                     DumpJson(params));
}

std::string Result(const Json& id, const Json& result) {
  return fmt::format(R"({{"jsonrpc":"2.0","id":{},"result":{}}})", DumpJson(id), DumpJson(result));
}

std::string Failure(const Json& id, Code code, std::string_view message) {
  return fmt::format(R"({{"jsonrpc":"2.0","id":{},"error":{{"code":{},"message":{}}}}})",
                     DumpJson(id), static_cast<int>(code), DumpJson(message));
}

std::string Unreadable(const Status& status) {
  return Failure(nullptr, Code::kParseError, MessageOf(status));
}

std::string Invalid(const Json& message) {
  const Json& id = Member(message, "id");
  return Failure(IsId(id) ? id : Json(), Code::kInvalidRequest,
                 R"(not a JSON-RPC request: it must be an object with "jsonrpc": "2.0", a )"
                 R"("method" and, unless it is a notification, a string or integer "id")");
}

std::string UnknownMethod(const Json& request) {
  return Failure(Member(request, "id"), Code::kMethodNotFound,
                 "unknown method " + Abbreviate(StringMember(request, "method"), 100));
}

}  // namespace tandem::rpc
