#include "clients/bridge/mcp_bridge.h"

#include <nlohmann/json.hpp>

#include "clients/bridge/bridge.h"
#include "clients/find_root.h"
#include "protocol/api/catalogue.h"
#include "protocol/base/strings.h"
#include "protocol/compat/families.h"
#include "protocol/jsonrpc.h"
#include "protocol/mcp.h"

namespace tandem {
namespace {

constexpr size_t kMostBatchedMessages = 100;

// The first absolute path among a call's arguments.
std::string AbsolutePathIn(const Json& arguments, const api::Fields& fields) {
  for (const api::Field& field : fields) {
    std::string path = field.is_path ? StringMember(arguments, field.name) : "";
    const Json& list = Member(arguments, field.name);
    if (const auto* items = std::get_if<api::Items>(&field.slot);
        items != nullptr && list.is_array() && !list.empty()) {
      // In a batch, the item is a call.
      const StatusOr<const api::Operation*> called =
          api::FindOperation(StringMember(list.front(), "op"));
      path = items->take && called.ok()
                 ? AbsolutePathIn(list.front(), (*called)->make_form()->fields)
                 : AbsolutePathIn(list.front(), items->append());
    }
    if (path.starts_with('/')) return path;
  }
  return "";
}

// Whether a tool's result reports a transaction, which a failure or a dry run does not.
bool MadeTransaction(const Json& result) {
  return Member(Member(result, "_meta"), "tandem/transaction").is_number();
}

// The parameters of an `undo`; nothing for any other call.
std::optional<api::Undo::Params> AsUndo(const api::Operation* operation, const Json& arguments) {
  api::FormOf<api::Undo> form;
  if (operation == nullptr || operation->spec.name != api::Undo::kSpec.name ||
      !form.Fill(arguments).ok())
    return std::nullopt;
  return form.params;
}

class McpBridge final : public Bridge {
 public:
  McpBridge(StatusOr<Root> root, McpOptions options)
      : Bridge(Framer::Style::kLines), root_(std::move(root)), options_(std::move(options)) {}

 private:
  // Takes the response to one message; nothing if it has none.
  using Respond = std::function<void(std::optional<std::string>)>;

  void OnClientMessage(std::string text) override {
    const StatusOr<Json> message = ParseJson(text);
    if (!message.ok()) return SendToClient(rpc::Unreadable(message.status(), text));
    if (message->is_array()) return ForwardBatch(*message);
    Forward(*message, std::move(text), [this](const std::optional<std::string>& response) {
      if (response) SendToClient(*response);
    });
  }

  // Taken apart here, since its calls may be for different daemons.
  void ForwardBatch(const Json& batch) {
    const std::string_view revision = Revision();
    if (!mcp::AllowsBatches(revision) || batch.empty() || batch.size() > kMostBatchedMessages) {
      return SendToClient(
          rpc::Failure(nullptr, rpc::Code::kInvalidRequest,
                       mcp::AllowsBatches(revision)
                           ? fmt::format("a batch must hold 1 to {} messages", kMostBatchedMessages)
                           : fmt::format("MCP {} has no batches", revision)));
    }
    const auto awaited = std::make_shared<size_t>(batch.size());
    const auto responses = std::make_shared<std::vector<std::string>>();
    for (const Json& message : batch) {
      Forward(message, DumpJson(message), [=, this](std::optional<std::string> response) {
        if (response) responses->push_back(*std::move(response));
        if (--*awaited == 0 && !responses->empty()) SendToClient('[' + Join(*responses, ",") + ']');
      });
    }
  }

  void Forward(const Json& message, std::string text, const Respond& respond) {
    const std::string method = StringMember(message, "method");
    const Json& params = Member(message, "params");
    const rpc::Kind kind = rpc::KindOf(message);
    if (kind == rpc::Kind::kInvalid) return respond(rpc::Invalid(message));
    if (kind != rpc::Kind::kRequest) {
      for (Route& route : routes_) {
        if (route.link) route.link->Send(text);
        if (method == "notifications/cancelled") Forget(route, Member(params, "requestId"));
      }
      return respond(std::nullopt);
    }

    if (method == "initialize") {
      initialize_ = params;
      if (options_.name.empty())
        options_.name = Abbreviate(StringMember(Member(params, "clientInfo"), "name"), 100);
    }
    const api::Operation* operation =
        method == "tools/call" ? api::FindOperation(StringMember(params, "name")).value_or(nullptr)
                               : nullptr;
    const bool writes =
        operation != nullptr && operation->spec.permission != api::Permission::kRead;
    const bool wants_json = MemberAtPath(params, "arguments.format") == "json";
    const Json& id = Member(message, "id");
    const auto on_response = [=, this](const StatusOr<std::string>& response) {
      if (response.ok()) return respond(*response);
      const Status& failure = response.status();
      if (CodeOf(failure) == ErrorCode::kCancelled) return respond(std::nullopt);
      if (operation == nullptr) return respond(AnswerWithoutDaemon(id, method, failure));
      const Status doubt = WithOutcomeInDoubt(failure, operation->spec.permission);
      const api::Reply plain =
          api::FailureReply(doubt, wants_json ? api::Format::kJson : api::Format::kText);
      respond(rpc::Result(
          id, mcp::ToolResult(compat::OwnFailure(operation->spec.name, doubt).value_or(plain))));
    };
    const std::optional<api::Undo::Params> undo = AsUndo(operation, Member(params, "arguments"));
    const StatusOr<Route*> route = RouteFor(operation, Member(params, "arguments"), undo);
    if (!route.ok()) return on_response(route.status());
    Ask(**route, id, std::move(text), !writes,
        [=, this](const StatusOr<std::string>& response, const Json& parsed) {
          if (writes && MadeTransaction(Member(parsed, "result"))) NoteTransaction(*route, undo);
          on_response(response);
        });
  }

  std::string_view Revision() const {
    return mcp::NegotiateRevision(StringMember(initialize_, "protocolVersion"));
  }

  // An agent drops a server whose handshake fails, and its model never hears why. This way it
  // hears from the first tool that it calls, and the next one works once the cause is mended.
  std::string AnswerWithoutDaemon(const Json& id, const std::string& method,
                                  const Status& failure) const {
    if (method == "initialize") return rpc::Result(id, mcp::InitializeResult(Revision()));
    if (method == "tools/list")
      return rpc::Result(id, mcp::ToolList(Revision(), options_.rights, options_.tools));
    if (method == "ping") return rpc::Result(id, Json::object());
    return rpc::Failure(id, rpc::Code::kInternalError, MessageOf(failure));
  }

  void NoteTransaction(Route* route, const std::optional<api::Undo::Params>& undo) {
    last_written_ = route;
    const bool reverts = undo && !undo->redo;
    std::vector<Route*>& from = reverts ? edited_ : undone_;
    if (undo && !from.empty() && from.back() == route) from.pop_back();
    (reverts ? undone_ : edited_).push_back(route);
  }

  static void Forget(Route& route, const Json& id) {
    auto pending = route.pending.extract(rpc::KeyOfId(id));
    if (pending) pending.mapped().on_response(Error(ErrorCode::kCancelled, "cancelled"), Json());
  }

  StatusOr<Route*> RouteFor(const api::Operation* operation, const Json& arguments,
                            const std::optional<api::Undo::Params>& undo) {
    RETURN_IF_ERROR(root_.status());
    const std::string path =
        operation == nullptr ? "" : AbsolutePathIn(arguments, operation->make_form()->fields);
    // Each worktree numbers its own transactions, so a number means the one written to last.
    if (path.empty() && last_written_ != nullptr && !Member(arguments, "transaction").is_null())
      return last_written_;
    if (undo) {
      const std::vector<Route*>& steps = undo->redo ? undone_ : edited_;
      if (!steps.empty()) return steps.back();
    }
    const std::optional<Root> sibling =
        path.empty() ? std::nullopt : SiblingWorktreeOf(*root_, path);
    return RouteTo(sibling.value_or(*root_));
  }

  void OnDaemonMessage(Route& /*route*/, const std::string& text, const Json& parsed) override {
    // A response gets here only if its request was cancelled.
    if (rpc::KindOf(parsed) != rpc::Kind::kResponse) SendToClient(text);
  }

  StatusOr<Seat> TakeSeat(const Locations& locations) override {
    return Seat::ForAgent(locations, options_.name);
  }

  Hello MakeHello() const override {
    return {.purpose = Purpose::kMcp,
            .name = options_.name,
            .read_only = options_.rights.read_only,
            .no_shell = options_.rights.no_shell,
            .tools = options_.tools};
  }

  void CatchUp(Route& route) override {
    if (!initialize_.is_null()) Replay(route, "initialize", initialize_);
  }

  bool WatchesForDaemon() const override { return false; }

  const StatusOr<Root> root_;
  McpOptions options_;
  Json initialize_;
  // Where this client's edits went, oldest first, so that `undo` can follow them.
  std::vector<Route*> edited_;
  std::vector<Route*> undone_;
  Route* last_written_ = nullptr;
};

}  // namespace

int RunMcpBridge(StatusOr<Root> root, McpOptions options) {
  return McpBridge(std::move(root), std::move(options)).Run();
}

}  // namespace tandem
