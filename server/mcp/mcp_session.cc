#include "server/mcp/mcp_session.h"

#include <nlohmann/json.hpp>

#include "protocol/api/catalogue.h"
#include "protocol/jsonrpc.h"

namespace tandem {

void McpSession::Receive(std::string_view text) {
  const StatusOr<Json> message = ParseJson(text);
  if (!message.ok()) return Send(rpc::Unreadable(message.status()));
  const rpc::Kind kind = rpc::KindOf(*message);
  const std::string method = StringMember(*message, "method");
  const Json& id = Member(*message, "id");
  const Json& params = Member(*message, "params");
  if (kind == rpc::Kind::kInvalid) return Send(rpc::Invalid(*message));
  if (kind != rpc::Kind::kRequest) {
    if (method == "notifications/cancelled") Cancel(Member(params, "requestId"));
    return;
  }
  if (method == "tools/call") return CallTool(id, params);
  if (method == "ping") return Send(rpc::Result(id, Json::object()));
  if (method == "initialize") {
    revision_ = mcp::NegotiateRevision(StringMember(params, "protocolVersion"));
    return Send(rpc::Result(id, mcp::InitializeResult(revision_)));
  }
  if (method != "tools/list") return Send(rpc::UnknownMethod(*message));
  if (!Member(params, "cursor").is_null()) {
    return Send(
        rpc::Failure(id, rpc::Code::kInvalidParams, "unknown cursor: the list has one page"));
  }
  Send(rpc::Result(id, mcp::ToolList(revision_, caller_.read_only)));
}

void McpSession::CallTool(const Json& id, const Json& params) {
  if (!Member(params, "name").is_string()) {
    return Send(rpc::Failure(id, rpc::Code::kInvalidParams, "tools/call needs the tool's name"));
  }
  const StatusOr<const api::Operation*> operation =
      api::FindOperation(StringMember(params, "name"));
  if (!operation.ok()) {
    return Send(rpc::Failure(id, rpc::Code::kInvalidParams, MessageOf(operation.status())));
  }

  Request request = Begin(id);
  if (const Json& token = MemberAtPath(params, "_meta.progressToken"); !token.is_null()) {
    // The figure must rise each time, though new work can set the index back.
    request.on_progress =
        WhileAlive([this, token, last = std::make_shared<int>(-1)](const IndexProgress& progress) {
          if (progress.percent <= *last) return;
          *last = progress.percent;
          Send(rpc::Notification("notifications/progress", {{"progressToken", token},
                                                            {"progress", progress.percent},
                                                            {"total", 100},
                                                            {"message", progress.Describe()}}));
        });
  }
  const Cancellation cancellation = request.cancellation;
  const bool writes = (*operation)->spec.permission != api::Permission::kRead;
  const auto respond = [=, this](api::Reply reply) {
    End(id);
    // An edit that was made is never asked for again, so its reply must go out.
    if (!cancellation.cancelled() || (abandoned() && writes && !reply.is_error))
      Send(rpc::Result(id, mcp::ToolResult(std::move(reply))));
  };
  services_.dispatcher.CallTool(**operation, std::move(request), Member(params, "arguments"),
                                WhileAlive(respond));
}

}  // namespace tandem
