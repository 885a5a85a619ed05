#include "clients/bridge/mcp_bridge.h"

#include <nlohmann/json.hpp>

#include "clients/bridge/bridge.h"
#include "clients/bridge/mcp_roots.h"
#include "clients/bridge/mcp_router.h"
#include "clients/bridge/mcp_subscriptions.h"
#include "protocol/api/catalogue.h"
#include "protocol/base/strings.h"
#include "protocol/compat/families.h"
#include "protocol/mcp/offer.h"
#include "protocol/mcp/resources.h"

namespace tandem {
namespace {

constexpr auto kRootsTimeout = std::chrono::seconds(5);

// What a tool's caller is told when no daemon has answered.
Json ToolFailure(const api::Spec& spec, const Status& failure, bool wants_json) {
  const Status doubt = WithOutcomeInDoubt(failure, spec.permission);
  return mcp::ToolResult(compat::OwnFailure(spec.name, doubt)
                             .value_or(api::FailureReply(
                                 doubt, wants_json ? api::Format::kJson : api::Format::kText)));
}

// Answers by itself whatever needs no daemon. An agent drops a server whose handshake fails or is
// slow, and its model never hears why. This way it hears from the first tool that it calls.
class McpBridge final : public Bridge {
 public:
  McpBridge(StatusOr<Root> root, McpOptions options)
      : Bridge(Framer::Style::kLines),
        options_(std::move(options)),
        roots_(std::move(root), options_.root_is_guess) {}

 private:
  // Takes the response to one message; nothing if it has none.
  using Respond = std::function<void(std::optional<std::string>)>;

  void OnClientMessage(std::string text) override {
    const StatusOr<Json> message = ParseJson(text);
    if (!message.ok()) return SendToClient(rpc::Unreadable(message.status(), text));
    if (message->is_array()) return ServeBatch(*message);
    Serve(*message, std::move(text), [this](const std::optional<std::string>& response) {
      if (response) SendToClient(*response);
    });
  }

  // Taken apart here, since its calls may be for different daemons.
  void ServeBatch(const Json& batch) {
    if (const Status size = mcp::CheckBatchSize(terms_.revision, batch.size()); !size.ok())
      return SendToClient(rpc::Failure(nullptr, rpc::Code::kInvalidRequest, MessageOf(size)));
    const auto awaited = std::make_shared<size_t>(batch.size());
    const auto responses = std::make_shared<std::vector<std::string>>();
    for (const Json& message : batch) {
      Serve(message, DumpJson(message), [=, this](std::optional<std::string> response) {
        if (response) responses->push_back(*std::move(response));
        if (--*awaited == 0 && !responses->empty()) SendToClient('[' + Join(*responses, ",") + ']');
      });
    }
  }

  void Serve(const Json& message, std::string text, const Respond& respond) {
    const rpc::Kind kind = rpc::KindOf(message);
    if (kind == rpc::Kind::kInvalid) return respond(rpc::Invalid(message));
    if (kind != rpc::Kind::kRequest) {
      PassOn(message, text);
      return respond(std::nullopt);
    }
    if (std::optional<std::string> refusal = mcp::Refusal(message)) return respond(refusal);

    const std::string method = StringMember(message, "method");
    if (method == "initialize") {
      initialize_ = Member(message, "params");
      terms_ = mcp::Terms::OfInitialize(initialize_);
      ReplayToAll(method, initialize_);
    }
    const mcp::Terms terms = mcp::Terms::OfRequest(message, terms_);
    if (seat_name_.empty()) seat_name_ = options_.name.empty() ? terms.client_name : options_.name;
    if (auto response = mcp::AnswerFromOffer(message, terms, {options_.rights, options_.tools})) {
      respond(response);
      return method == "server/discover" ? StartDaemon() : WarmUp();
    }
    if (method == "logging/setLevel") return respond(SetLevel(message));
    if (method == "resources/subscribe" || method == "resources/unsubscribe" ||
        method == "subscriptions/listen") {
      const std::string response =
          terms.is_modern() ? subscriptions_.Listen(message) : subscriptions_.Change(message);
      Watch();
      return respond(response);
    }
    if (!roots_.awaited()) return Forward(message, std::move(text), terms, respond);
    held_.push_back({rpc::KeyOfId(Member(message, "id")), std::move(text), respond});
  }

  // Takes a notification or a response.
  void PassOn(const Json& message, const std::string& text) {
    const Json& method = Member(message, "method");
    if (method.is_null() && roots_.OnResponse(message)) return OnRootKnown();
    if (method == "notifications/cancelled") Cancel(MemberAtPath(message, "params.requestId"));
    if (TakesRootFromClient() &&
        (method == "notifications/initialized" || method == "notifications/roots/list_changed")) {
      SendToClient(roots_.Ask());
      SetAlarm(kRootsTimeout, [this] { OnRootKnown(); });
    }
    for (Route& route : routes_) {
      if (route.link) route.link->Send(text);
    }
  }

  void Cancel(const Json& id) {
    const std::string key = rpc::KeyOfId(id);
    if (subscriptions_.Cancel(id)) Watch();
    if (const auto held = std::ranges::find(held_, key, &Held::key); held != held_.end()) {
      held->respond(std::nullopt);
      held_.erase(held);
    }
    for (Route& route : routes_) {
      if (auto pending = route.pending.extract(key))
        pending.mapped().on_response(Error(ErrorCode::kCancelled, "cancelled"), Json());
    }
  }

  void Forward(const Json& request, std::string text, const mcp::Terms& terms,
               const Respond& respond) {
    const Json& id = Member(request, "id");
    const Json& params = Member(request, "params");
    const std::string method = StringMember(request, "method");
    const api::Operation* operation =
        method == "tools/call"
            ? api::FindOperation(StringMember(params, "name"), options_.tools).value_or(nullptr)
            : nullptr;
    const bool wants_json = MemberAtPath(params, "arguments.format") == "json";
    const auto on_response = [=](const StatusOr<std::string>& response) {
      if (response.ok()) return respond(*response);
      const Status& failure = response.status();
      if (CodeOf(failure) == ErrorCode::kCancelled) return respond(std::nullopt);
      if (method == "ping") return respond(rpc::Result(id, Json::object()));
      respond(operation == nullptr
                  ? rpc::Failure(id, rpc::Code::kInternalError, MessageOf(failure))
                  : mcp::Result(terms, id, ToolFailure(operation->spec, failure, wants_json)));
    };
    if (!roots_.root().ok()) return on_response(roots_.root().status());

    const McpRouter::Call call = operation == nullptr
                                     ? McpRouter::Call()
                                     : McpRouter::Call::Of(*operation, Member(params, "arguments"));
    const Root root = routers_[terms.client_name].RootFor(*roots_.root(), call);
    const StatusOr<Route*> route = RouteTo(root);
    if (!route.ok()) return on_response(route.status());
    const bool reads = operation == nullptr || operation->spec.permission == api::Permission::kRead;
    Ask(**route, id, std::move(text), reads,
        [=, this](const StatusOr<std::string>& response, const Json& parsed) {
          routers_[terms.client_name].NoteResult(root, call, Member(parsed, "result"));
          on_response(response);
        });
  }

  std::string SetLevel(const Json& request) {
    const Json& id = Member(request, "id");
    const Status known = mcp::ParseLevel(MemberAtPath(request, "params.level")).status();
    if (!known.ok()) return mcp::InvalidParams(id, MessageOf(known));
    set_level_ = Member(request, "params");
    ReplayToAll("logging/setLevel", set_level_);
    return rpc::Result(id, Json::object());
  }

  void ReplayToAll(std::string_view method, const Json& params) {
    for (Route& route : routes_) {
      if (route.link) Replay(route, method, params);
    }
  }

  bool TakesRootFromClient() const { return roots_.is_open() && terms_.lists_roots; }

  // Null if there is no root, or none yet.
  Route* OwnRoute() {
    return roots_.root().ok() && !roots_.awaited() ? RouteTo(*roots_.root()).value_or(nullptr)
                                                   : nullptr;
  }

  void OnRootKnown() {
    roots_.StopWaiting();
    SetAlarm({}, nullptr);
    if (Route* route = OwnRoute(); route != nullptr && route != watching_) {
      routers_.clear();
      if (watching_ != nullptr) NotifyAll();
      watching_ = route;
      ConnectInBackground(*route);
      Watch();
    }
    for (Held& held : std::exchange(held_, {})) {
      const Json request = Json::parse(held.text);
      Forward(request, std::move(held.text), mcp::Terms::OfRequest(request, terms_), held.respond);
    }
  }

  // So that indexing begins before the first call.
  void WarmUp() {
    if (Route* route = TakesRootFromClient() ? nullptr : OwnRoute()) ConnectInBackground(*route);
  }

  // A client may ask this of a process that it throws away, which must not take the real one's
  // seat.
  void StartDaemon() {
    const Route* route = OwnRoute();
    if (route == nullptr || starting_.valid()) return;
    starting_ = std::async(std::launch::async, [address = route->address] {
      return DaemonLink::ConnectOrStart(address, {.purpose = Purpose::kStatus}).status();
    });
  }

  void Watch() {
    Route* own = subscriptions_.Uris().empty() ? nullptr : OwnRoute();
    if (own != nullptr) {
      watching_ = own;
      // If it fails, the daemon that a later call starts is told.
      EnsureConnected(*own).IgnoreError();
    }
    for (Route& route : routes_) {
      if (route.link) SendWatches(route);
    }
  }

  void SendWatches(Route& route) {
    const auto uris = &route == watching_ ? subscriptions_.Uris() : std::set<std::string>();
    route.link->Send(rpc::Notification(mcp::kWatchResources, {{"uris", uris}}));
  }

  void Notify(const std::string& uri) {
    for (const std::string& update : subscriptions_.Updates(uri)) SendToClient(update);
  }

  void NotifyAll() {
    for (const std::string& uri : subscriptions_.Uris()) Notify(uri);
  }

  void OnDaemonMessage(Route& /*route*/, const std::string& text, const Json& parsed) override {
    if (StringMember(parsed, "method") == mcp::kResourceUpdated)
      return Notify(StringMember(Member(parsed, "params"), "uri"));
    // A response gets here only if its request was cancelled.
    if (rpc::KindOf(parsed) != rpc::Kind::kResponse) SendToClient(text);
  }

  // Nobody sees changes now. A subscriber that reads again starts the next daemon.
  void OnDaemonLost(Route& route) override {
    if (&route == watching_) NotifyAll();
  }

  StatusOr<Seat> TakeSeat(const Locations& locations) override {
    return Seat::ForAgent(locations, seat_name_);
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
    if (!set_level_.is_null()) Replay(route, "logging/setLevel", set_level_);
    if (&route != watching_) return;
    SendWatches(route);
    if (route.greeted) NotifyAll();
  }

  bool WatchesForDaemon() const override { return !subscriptions_.Uris().empty(); }

  // A request that waits for the client's roots.
  struct Held {
    std::string key;
    std::string text;
    Respond respond;
  };

  const McpOptions options_;
  McpRoots roots_;
  std::vector<Held> held_;
  // What a legacy client has said, which each daemon is told.
  Json initialize_;
  Json set_level_;
  mcp::Terms terms_;
  std::string seat_name_;
  // By the client's name, since modern clients may share a bridge.
  std::map<std::string, McpRouter> routers_;
  McpSubscriptions subscriptions_;
  // Where the subscriptions apply.
  Route* watching_ = nullptr;
  std::future<Status> starting_;
};

}  // namespace

int RunMcpBridge(StatusOr<Root> root, McpOptions options) {
  return McpBridge(std::move(root), std::move(options)).Run();
}

}  // namespace tandem
