// What only a person may do, from the command line: answer questions and join shells.
#include <nlohmann/json.hpp>

#include "protocol/approval.h"
#include "protocol/attach.h"
#include "server/mcp/mcp_session.h"

namespace tandem {
namespace {

Json Pending(const Approvals& approvals) {
  Json pending = Json::array();
  for (const auto& [number, question] : approvals.List()) {
    pending.push_back({{"id", number},
                       {"kind", question->kind},
                       {"summary", question->summary},
                       {"detail", question->detail}});
  }
  return {{"pending", std::move(pending)}};
}

}  // namespace

bool McpSession::ServePerson(const Json& id, std::string_view method, const Json& params) {
  // An agent must not answer its own questions.
  if (caller_.kind != Caller::Kind::kCommandLine) return false;
  Approvals& approvals = services_.dispatcher.approvals();
  if (method == approval::kList) {
    Send(rpc::Result(id, Pending(approvals)));
  } else if (method != approval::kAnswer && method != attach::kJoin) {
    return false;
  } else if (caller_.is_kept) {
    Send(rpc::Failure(
        id, rpc::Code::kInvalidRequest,
        "this is for a person to do, from a terminal of their own; this is one of tandem's"));
  } else if (method == attach::kJoin) {
    Attach(id, params);
  } else {
    Send(rpc::Result(id, {{"answered", approvals.Answer(IntegerMember(params, "id").value_or(0),
                                                        Member(params, "approve") == true)}}));
  }
  return true;
}

void McpSession::Attach(const Json& id, const Json& params) {
  const auto send = WhileAlive([this](const std::string& message) { Send(message); });
  StatusOr<std::unique_ptr<Attachment>> joined = Attachment::Join(
      services_.workspace, params, [&loop = services_.loop, send](std::string message) {
        loop.Post([send, message = std::move(message)] { send(message); });
      });
  if (!joined.ok()) return Send(mcp::InvalidParams(id, MessageOf(joined.status())));
  attachment_ = *std::move(joined);
  Send(rpc::Result(id, Json::object()));
}

}  // namespace tandem
