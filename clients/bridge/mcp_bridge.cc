#include "clients/bridge/mcp_bridge.h"

#include <nlohmann/json.hpp>

#include "clients/bridge/bridge.h"
#include "clients/find_root.h"
#include "protocol/api/catalogue.h"
#include "protocol/base/strings.h"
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
      path = AbsolutePathIn(list.front(), items->append());
    }
    if (path.starts_with('/')) return path;
  }
  return "";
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
    if (!message.ok()) return SendToClient(rpc::Unreadable(message.status()));
    if (message->is_array()) return ForwardBatch(*message);
    Forward(*message, std::move(text), [this](const std::optional<std::string>& response) {
      if (response) SendToClient(*response);
    });
  }

  // Taken apart here, since its calls may be for different daemons.
  void ForwardBatch(const Json& batch) {
    const std::string_view revision =
        mcp::NegotiateRevision(StringMember(initialize_, "protocolVersion"));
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
    const auto on_response = [=](const StatusOr<std::string>& response, const Json& /*parsed*/) {
      if (response.ok()) return respond(*response);
      const Status& failure = response.status();
      if (CodeOf(failure) == ErrorCode::kCancelled) return respond(std::nullopt);
      if (operation == nullptr)
        return respond(rpc::Failure(id, rpc::Code::kInternalError, MessageOf(failure)));
      respond(rpc::Result(id, mcp::ToolResult(api::FailureReply(
                                  writes ? WithEditInDoubt(failure) : failure,
                                  wants_json ? api::Format::kJson : api::Format::kText))));
    };
    const StatusOr<Route*> route = RouteFor(operation, Member(params, "arguments"));
    if (!route.ok()) return on_response(route.status(), Json());
    Ask(**route, id, std::move(text), !writes, on_response);
  }

  static void Forget(Route& route, const Json& id) {
    auto pending = route.pending.extract(rpc::KeyOfId(id));
    if (pending) pending.mapped().on_response(Error(ErrorCode::kCancelled, "cancelled"), Json());
  }

  StatusOr<Route*> RouteFor(const api::Operation* operation, const Json& arguments) {
    RETURN_IF_ERROR(root_.status());
    const std::string path =
        operation == nullptr ? "" : AbsolutePathIn(arguments, operation->make_form()->fields);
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
    return {.purpose = Purpose::kMcp, .name = options_.name, .read_only = options_.read_only};
  }

  void CatchUp(Route& route) override {
    if (!initialize_.is_null()) Replay(route, "initialize", initialize_);
  }

  bool WatchesForDaemon() const override { return false; }

  const StatusOr<Root> root_;
  McpOptions options_;
  Json initialize_;
};

}  // namespace

int RunMcpBridge(StatusOr<Root> root, McpOptions options) {
  return McpBridge(std::move(root), std::move(options)).Run();
}

}  // namespace tandem
