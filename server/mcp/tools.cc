// `tools/call`, with its progress, its log and its questions.
#include <nlohmann/json.hpp>

#include "protocol/api/catalogue.h"
#include "protocol/base/strings.h"
#include "protocol/compat/families.h"
#include "server/mcp/mcp_session.h"

namespace tandem {
namespace {

constexpr size_t kLongestLoggedFailure = 500;

// All that a repeated request must share with the first. The order of keys does not count.
std::string IdentityOf(const api::Spec& spec, const Json& arguments, const Caller& caller) {
  return nlohmann::json::array({spec.name, nlohmann::json::parse(DumpJson(arguments)), caller.name,
                                caller.tools, caller.rights.read_only, caller.rights.no_shell,
                                caller.is_kept})
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::vector<std::pair<mcp::Level, std::string>> LogOf(std::string_view tool,
                                                      const api::Reply& reply,
                                                      Clock::duration took) {
  std::vector<std::pair<mcp::Level, std::string>> log;
  const auto add = [&](mcp::Level level, std::string_view text) {
    log.emplace_back(level, fmt::format("{}: {}", tool, text));
  };
  for (const std::string& warning : reply.notes.warnings) add(mcp::Level::kWarning, warning);
  if (reply.is_error && !reply.is_report)
    add(mcp::Level::kError, Abbreviate(reply.text, kLongestLoggedFailure));
  if (reply.transaction) add(mcp::Level::kInfo, fmt::format("transaction {}", *reply.transaction));
  add(mcp::Level::kDebug,
      fmt::format("took {:.1f} ms", std::chrono::duration<double, std::milli>(took).count()));
  return log;
}

}  // namespace

void McpSession::CallTool(const Json& id, const Json& params, const mcp::Terms& terms) {
  if (!Member(params, "name").is_string())
    return Send(mcp::InvalidParams(id, "tools/call needs the tool's name"));
  const std::string name = StringMember(params, "name");
  const StatusOr<const api::Operation*> operation = api::FindOperation(name, caller_.tools);
  if (!operation.ok()) {
    std::optional<api::Reply> own = compat::OwnFailure(name, operation.status());
    return Send(own ? mcp::Result(terms, id, mcp::ToolResult(*std::move(own)))
                    : mcp::InvalidParams(id, MessageOf(operation.status())));
  }

  const api::Spec& spec = (*operation)->spec;
  const Json& arguments = Member(params, "arguments");
  const Caller caller = CallerUnder(terms);
  const bool is_retry = terms.is_modern() && !Member(params, "requestState").is_null();
  const bool may_be_held = is_retry || (terms.is_modern() && terms.elicits);
  const std::string identity = may_be_held ? IdentityOf(spec, arguments, caller) : "";
  const std::shared_ptr<ToolCall> call =
      is_retry ? held_.Take(StringMember(params, "requestState"), identity)
               : std::make_shared<ToolCall>(held_, identity);
  if (call == nullptr) {
    return Send(mcp::InvalidParams(
        id,
        "this requestState is unknown, used, expired or another request's, so nothing was run. "
        "The first call may have been approved elsewhere; look in history before you repeat it"));
  }
  Request request = Begin(id, call->cancellation());
  ToolCall::Listener listener = ListenerFor(id, params, terms, spec, request.cancellation);
  if (listener.on_progress || may_be_held)
    request.on_progress = [call](const Progress& progress) { call->OnProgress(progress); };
  call->Listen(std::move(listener), Member(params, "inputResponses"));
  if (is_retry) return;

  request.caller = caller;
  if (terms.elicits) {
    request.prompt = terms.is_modern()
                         ? call->MakePrompter()
                         : MakePrompter({"elicitation/create", Elicitation, VerdictOfElicitation,
                                         "notifications/cancelled", "requestId"});
  }
  services_.dispatcher.CallTool(**operation, std::move(request), arguments,
                                [call](api::Reply reply) { call->OnReply(std::move(reply)); });
}

ToolCall::Listener McpSession::ListenerFor(const Json& id, const Json& params,
                                           const mcp::Terms& terms, const api::Spec& spec,
                                           const Cancellation& cancellation) {
  ToolCall::Listener listener;
  listener.on_reply = WhileAlive([=, this, &spec, began = Clock::now()](api::Reply reply) {
    End(id);
    // An edit that was made is never asked for again, so its reply must go out.
    const bool wrote = spec.permission != api::Permission::kRead && !reply.is_error;
    if (cancellation.cancelled() && !(abandoned() && wrote)) return;
    if (terms.log_level) {
      for (const auto& [level, text] : LogOf(spec.name, reply, Clock::now() - began)) {
        if (level >= *terms.log_level) Send(mcp::LogMessage(id, level, text));
      }
    }
    Send(mcp::Result(terms, id, mcp::ToolResult(std::move(reply))));
  });
  if (terms.is_modern() && terms.elicits && !caller_.is_kept) {
    listener.on_input_required = WhileAlive([=, this](Json result) {
      End(id);
      Send(mcp::Result(terms, id, std::move(result)));
    });
  }
  if (const Json& token = MemberAtPath(params, "_meta.progressToken"); !token.is_null()) {
    // The figure must rise each time, though new work can set the index back.
    listener.on_progress = WhileAlive([this, token,
                                       last = std::make_shared<int>(-1)](const Progress& progress) {
      if (progress.total && progress.value <= *last) return;
      *last = std::max(progress.value, *last + 1);
      Json notice = {{"progressToken", token}, {"progress", *last}, {"message", progress.message}};
      if (progress.total) notice["total"] = *progress.total;
      Send(rpc::Notification("notifications/progress", notice));
    });
  }
  return listener;
}

}  // namespace tandem
