#include "protocol/jsonrpc.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::rpc {
namespace {

bool IsId(const Json& id) { return id.is_string() || id.is_number_integer(); }

// The id of a message that is sound JSON to its sender, but that could not be parsed here.
Json SalvageId(std::string_view text) {
  // Only the top level is kept, which leaves out whatever was wrong with the rest.
  std::string top;
  size_t depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view token = text.substr(at, in_string && text[at] == '\\' ? 2 : 1);
    at += token.size() - 1;
    if (token == "\"") in_string = !in_string;
    if (!in_string && (token == "]" || token == "}") && depth > 0) --depth;
    if (depth <= 1) top += token;
    if (!in_string && (token == "[" || token == "{")) ++depth;
  }
  const Json id = Member(ParseJson(top).value_or(Json()), "id");
  return IsId(id) ? id : Json();
}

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
  if (params.is_null()) return DumpJson({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}});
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

std::string Unreadable(const Status& status, std::string_view text) {
  return Failure(SalvageId(text), Code::kParseError, MessageOf(status));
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
