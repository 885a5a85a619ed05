#include "server/mcp/mcp_session.h"

#include <nlohmann/json.hpp>

#include "protocol/mcp/offer.h"
#include "protocol/mcp/resources.h"

namespace tandem {

McpSession::McpSession(const Services& services, HeldCalls& held, std::shared_ptr<Channel> channel,
                       Caller caller)
    : Session(services, std::move(channel), std::move(caller)),
      held_(held),
      resources_(std::make_shared<ResourceFeed>(
          services, caller_, [this](std::string message) { Send(std::move(message)); })) {}

void McpSession::Receive(std::string_view text) {
  const StatusOr<Json> message = ParseJson(text);
  if (!message.ok()) return Send(rpc::Unreadable(message.status()));
  switch (rpc::KindOf(*message)) {
    case rpc::Kind::kInvalid:
      return Send(rpc::Invalid(*message));
    case rpc::Kind::kResponse:
      return OnResponse(*message);
    case rpc::Kind::kNotification:
      return OnNotification(StringMember(*message, "method"), Member(*message, "params"));
    case rpc::Kind::kRequest:
      return OnRequest(*message);
  }
}

void McpSession::OnNotification(std::string_view method, const Json& params) {
  if (method == "notifications/cancelled") Cancel(Member(params, "requestId"));
  if (attachment_ != nullptr && method.starts_with("tandem/shells/"))
    attachment_->OnNotification(method, params);
  if (method == mcp::kWatchResources) {
    std::set<std::string> uris;
    for (const Json& uri : Member(params, "uris")) {
      if (uri.is_string()) uris.insert(uri.get<std::string>());
    }
    resources_->Watch(uris);
  }
}

void McpSession::OnRequest(const Json& request) {
  if (std::optional<std::string> refusal = mcp::Refusal(request)) return Send(*std::move(refusal));
  const std::string method = StringMember(request, "method");
  const Json& id = Member(request, "id");
  const Json& params = Member(request, "params");
  if (method == "initialize") terms_ = mcp::Terms::OfInitialize(params);
  const mcp::Terms terms = mcp::Terms::OfRequest(request, terms_);

  if (method == "tools/call") return CallTool(id, params, terms);
  if (method == "resources/read") return ReadResource(id, params, terms);
  if (method == "completion/complete") return Complete(id, params, terms);
  if (method == "logging/setLevel") return SetLevel(id, params);
  if (method == "ping") return Send(rpc::Result(id, Json::object()));
  if (ServePerson(id, method, params)) return;
  Send(mcp::AnswerFromOffer(request, terms, {caller_.rights, caller_.tools})
           .value_or(rpc::UnknownMethod(request)));
}

void McpSession::SetLevel(const Json& id, const Json& params) {
  const StatusOr<mcp::Level> level = mcp::ParseLevel(Member(params, "level"));
  if (!level.ok()) return Send(mcp::InvalidParams(id, MessageOf(level.status())));
  terms_.log_level = *level;
  Send(rpc::Result(id, Json::object()));
}

Caller McpSession::CallerUnder(const mcp::Terms& terms) const {
  Caller caller = caller_;
  if (caller.name.empty()) caller.name = terms.client_name;
  // Modern clients may share a connection, and must not undo each other's edits.
  if (terms.is_modern()) caller.seat += '/' + terms.client_name;
  return caller;
}

}  // namespace tandem
