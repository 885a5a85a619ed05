#include "server/mcp/mcp_session.h"

#include <nlohmann/json.hpp>

#include "protocol/api/catalogue.h"
#include "protocol/approval.h"
#include "protocol/attach.h"
#include "protocol/base/strings.h"
#include "protocol/compat/families.h"
#include "protocol/jsonrpc.h"

namespace tandem {

namespace {

constexpr size_t kLongestElicitedDetail = 20'000;

Json Elicitation(const Question& question) {
  const bool fits = question.detail.size() <= kLongestElicitedDetail;
  return {{"message",
           fmt::format("{}\n\n{}{}", question.summary,
                       EscapeControls(Abbreviate(question.detail, kLongestElicitedDetail), true),
                       fits ? "" : "\n\nThere is more; `tandem approve` shows all of it.")},
          {"requestedSchema", {{"type", "object"}, {"properties", Json::object()}}}};
}

Verdict VerdictIn(const Json& result) {
  return Member(result, "action") == "accept" ? Verdict::kYes : Verdict::kNo;
}

}  // namespace

void McpSession::Receive(std::string_view text) {
  const StatusOr<Json> message = ParseJson(text);
  if (!message.ok()) return Send(rpc::Unreadable(message.status()));
  const rpc::Kind kind = rpc::KindOf(*message);
  const std::string method = StringMember(*message, "method");
  const Json& id = Member(*message, "id");
  const Json& params = Member(*message, "params");
  if (kind == rpc::Kind::kInvalid) return Send(rpc::Invalid(*message));
  if (kind == rpc::Kind::kResponse) return OnResponse(*message);
  if (kind == rpc::Kind::kNotification) {
    if (method == "notifications/cancelled") Cancel(Member(params, "requestId"));
    if (attachment_ != nullptr && method.starts_with("tandem/shells/"))
      attachment_->OnNotification(method, params);
    return;
  }
  if (method == "tools/call") return CallTool(id, params);
  if (method == "ping") return Send(rpc::Result(id, Json::object()));
  if (method == "initialize") {
    revision_ = mcp::NegotiateRevision(StringMember(params, "protocolVersion"));
    // An empty object offers forms.
    const Json& elicitation = MemberAtPath(params, "capabilities.elicitation");
    elicits_ = elicitation.is_object() && (elicitation.empty() || elicitation.contains("form"));
    return Send(rpc::Result(id, mcp::InitializeResult(revision_)));
  }
  const bool is_command = caller_.kind == Caller::Kind::kCommandLine;
  if (is_command && caller_.is_kept && (method == approval::kAnswer || method == attach::kJoin)) {
    return Send(rpc::Failure(
        id, rpc::Code::kInvalidRequest,
        "this is for a person to do, from a terminal of their own; this is one of tandem's"));
  }
  if (is_command && method == attach::kJoin) return Attach(id, params);
  if (const std::optional<Json> result = ServeApprovals(method, params))
    return Send(rpc::Result(id, *result));
  if (method != "tools/list") return Send(rpc::UnknownMethod(*message));
  if (!Member(params, "cursor").is_null()) {
    return Send(
        rpc::Failure(id, rpc::Code::kInvalidParams, "unknown cursor: the list has one page"));
  }
  Send(rpc::Result(id, mcp::ToolList(revision_, caller_.rights, caller_.tools)));
}

void McpSession::Attach(const Json& id, const Json& params) {
  const auto send = WhileAlive([this](const std::string& message) { Send(message); });
  StatusOr<std::unique_ptr<Attachment>> joined = Attachment::Join(
      services_.workspace, params, [&loop = services_.loop, send](std::string message) {
        loop.Post([send, message = std::move(message)] { send(message); });
      });
  if (!joined.ok())
    return Send(rpc::Failure(id, rpc::Code::kInvalidParams, MessageOf(joined.status())));
  attachment_ = *std::move(joined);
  Send(rpc::Result(id, Json::object()));
}

std::optional<Json> McpSession::ServeApprovals(std::string_view method, const Json& params) {
  // An agent must not answer its own questions.
  if (caller_.kind != Caller::Kind::kCommandLine) return std::nullopt;
  Approvals& approvals = services_.dispatcher.approvals();
  if (method == approval::kAnswer) {
    return Json{{"answered", approvals.Answer(IntegerMember(params, "id").value_or(0),
                                              Member(params, "approve") == true)}};
  }
  if (method != approval::kList) return std::nullopt;
  Json pending = Json::array();
  for (const auto& [number, question] : approvals.List()) {
    pending.push_back({{"id", number},
                       {"kind", question->kind},
                       {"summary", question->summary},
                       {"detail", question->detail}});
  }
  return Json{{"pending", std::move(pending)}};
}

void McpSession::CallTool(const Json& id, const Json& params) {
  if (!Member(params, "name").is_string()) {
    return Send(rpc::Failure(id, rpc::Code::kInvalidParams, "tools/call needs the tool's name"));
  }
  const StatusOr<const api::Operation*> operation =
      api::FindOperation(StringMember(params, "name"), caller_.tools);
  if (!operation.ok()) {
    if (auto own = compat::OwnFailure(StringMember(params, "name"), operation.status()))
      return Send(rpc::Result(id, mcp::ToolResult(*std::move(own))));
    return Send(rpc::Failure(id, rpc::Code::kInvalidParams, MessageOf(operation.status())));
  }

  Request request = Begin(id);
  if (const Json& token = MemberAtPath(params, "_meta.progressToken"); !token.is_null()) {
    // The figure must rise each time, though new work can set the index back.
    request.on_progress = WhileAlive([this, token,
                                      last = std::make_shared<int>(-1)](const Progress& progress) {
      if (progress.total && progress.value <= *last) return;
      *last = std::max(progress.value, *last + 1);
      Json notice = {{"progressToken", token}, {"progress", *last}, {"message", progress.message}};
      if (progress.total) notice["total"] = *progress.total;
      Send(rpc::Notification("notifications/progress", notice));
    });
  }
  if (elicits_) {
    request.prompt = MakePrompter(
        {"elicitation/create", Elicitation, VerdictIn, "notifications/cancelled", "requestId"});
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
