#include "clients/bridge/lsp_bridge.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clients/bridge/bridge.h"
#include "clients/find_root.h"
#include "protocol/jsonrpc.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

class LspBridge final : public Bridge {
 public:
  explicit LspBridge(std::optional<Root> root)
      : Bridge(Framer::Style::kHeaders), fixed_root_(std::move(root)) {}

 private:
  // A copy of what the editor has open, for the next daemon.
  struct OpenDocument {
    Route* route;
    Json item;
  };

  void OnClientMessage(std::string text) override {
    const StatusOr<Json> message = ParseJson(text, BrokenText::kRepair);
    if (!message.ok()) return SendToClient(rpc::Unreadable(message.status()));
    // In valid JSON a line break is only ever spacing, and the socket takes a message a line.
    std::replace(text.begin(), text.end(), '\n', ' ');
    const std::string method = StringMember(*message, "method");
    switch (rpc::KindOf(*message)) {
      case rpc::Kind::kRequest:
        return OnRequest(method, *message, std::move(text));
      case rpc::Kind::kNotification:
        return OnNotification(method, Member(*message, "params"), text);
      case rpc::Kind::kResponse:
        // Each daemon knows the ids of its own requests.
        return SendToAll(text);
      case rpc::Kind::kInvalid:
        return SendToClient(rpc::Invalid(*message));
    }
  }

  void OnRequest(const std::string& method, const Json& request, std::string text) {
    const Json& id = Member(request, "id");
    const bool initializes = method == "initialize";
    if (shut_down_ || (initializes && accepted_)) {
      return SendToClient(
          rpc::Failure(id, rpc::Code::kInvalidRequest,
                       shut_down_ ? "the server has been shut down" : "initialize came twice"));
    }
    if (initializes) return Initialize(id, Member(request, "params"), std::move(text));
    if (!accepted_) {
      return SendToClient(
          rpc::Failure(id, rpc::Code::kServerNotInitialized, "initialize must come first"));
    }
    if (method == "shutdown") {
      shut_down_ = true;
      return SendToClient(rpc::Result(id, nullptr));
    }
    if (method == "workspace/symbol" && routes_.size() > 1) return AskAll(id, text);
    Ask(RouteOf(Member(request, "params")), id, std::move(text), true, Relay(id));
  }

  void Initialize(const Json& id, const Json& params, std::string text) {
    std::vector<std::string> folders = lsp::FoldersOf(params);
    if (folders.empty()) folders.push_back(StartingFolder());
    Status outcome;
    for (const std::string& folder : folders) outcome.Update(AddFolder(folder));
    if (!routes_.empty()) outcome = EnsureConnected(routes_.front());
    if (!outcome.ok()) return Relay(id)(outcome, Json());

    Ask(routes_.front(), id, std::move(text), false, Relay(id));
    initialize_ = params;
    accepted_ = true;
    if (const std::optional<int64_t> editor = IntegerMember(params, "processId"))
      EndWithProcess(*editor);
  }

  Status AddFolder(const std::string& folder) {
    ASSIGN_OR_RETURN(const UserLocations user, UserLocations::FromEnvironment());
    ASSIGN_OR_RETURN(const Root root, fixed_root_ ? *fixed_root_ : FindRoot(folder, user.home));
    return RouteTo(root).status();
  }

  OnResponse Relay(const Json& id) {
    return [this, id](const StatusOr<std::string>& response, const Json& /*parsed*/) {
      SendToClient(response.ok()
                       ? *response
                       : rpc::Failure(id, rpc::Code::kRequestFailed, MessageOf(response.status())));
    };
  }

  // Joins the lists that the daemons answer with.
  void AskAll(const Json& id, const std::string& text) {
    const auto awaited = std::make_shared<size_t>(routes_.size());
    const auto joined = std::make_shared<Json>(Json::array());
    for (Route& route : routes_) {
      Ask(route, id, text, true,
          [=, this](const StatusOr<std::string>& /*text*/, const Json& response) {
            for (const Json& item : Member(response, "result")) joined->push_back(item);
            if (--*awaited == 0) SendToClient(rpc::Result(id, *joined));
          });
    }
  }

  // The innermost root that holds the document; the first if none does.
  Route& RouteOf(const Json& params) {
    const std::string uri = StringMember(Member(params, "textDocument"), "uri");
    if (const auto open = documents_.find(uri); open != documents_.end())
      return *open->second.route;
    const std::string path = RealPath(lsp::PathOfUri(uri).value_or("/")).value_or("/");
    Route* best = &routes_.front();
    size_t depth = 0;
    for (Route& route : routes_) {
      const std::string& root = route.address.root.path();
      if (!IsWithin(path, root) || root.size() <= depth) continue;
      best = &route;
      depth = root.size();
    }
    return *best;
  }

  void OnNotification(const std::string& method, const Json& params, const std::string& text) {
    if (method == "exit") return Finish(shut_down_ ? 0 : 1);
    if (!accepted_ || shut_down_) return;
    if (method.starts_with("textDocument/")) {
      Route& route = RouteOf(params);
      if (EnsureConnected(route).ok()) route.link->Send(text);
      return Mirror(method, params, route);
    }
    SendToAll(text);
    if (method == "initialized") initialized_ = true;
    if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : MemberAtPath(params, "event.added")) {
        // Like any file outside the roots, one in a folder that cannot be served gets empty
        // answers.
        AddFolder(lsp::PathOfUri(StringMember(folder, "uri")).value_or("/")).IgnoreError();
      }
    }
  }

  void Mirror(const std::string& method, const Json& params, Route& route) {
    const Json& document = Member(params, "textDocument");
    const std::string uri = StringMember(document, "uri");
    if (method == "textDocument/didOpen") documents_[uri] = {&route, document};
    if (method == "textDocument/didClose") documents_.erase(uri);
    const auto open = documents_.find(uri);
    if (method != "textDocument/didChange" || open == documents_.end()) return;
    Json& item = open->second.item;
    StatusOr<std::string> text =
        lsp::ApplyChanges(StringMember(item, "text"), Member(params, "contentChanges"),
                          lsp::NegotiateColumnUnit(initialize_));
    if (!text.ok()) {
      documents_.erase(open);
      return;
    }
    item["text"] = *std::move(text);
    item["version"] = Member(document, "version");
  }

  void SendToAll(const std::string& text) {
    for (Route& route : routes_) {
      if (route.link) route.link->Send(text);
    }
  }

  void OnDaemonMessage(Route& /*route*/, const std::string& text, const Json& /*parsed*/) override {
    if (!shut_down_) SendToClient(text);
  }

  StatusOr<Seat> TakeSeat(const Locations& locations) override {
    return Seat::ForEditor(locations);
  }

  Hello MakeHello() const override { return {.purpose = Purpose::kLsp}; }

  void CatchUp(Route& route) override {
    if (accepted_) Replay(route, "initialize", initialize_);
    if (initialized_) route.link->Send(rpc::Notification("initialized", Json::object()));
    for (const auto& [uri, document] : documents_) {
      if (document.route == &route) {
        route.link->Send(
            rpc::Notification("textDocument/didOpen", {{"textDocument", document.item}}));
      }
    }
    route.link->Send(rpc::Notification(kBuffersSent, Json::object()));
  }

  bool WatchesForDaemon() const override { return true; }

  const std::optional<Root> fixed_root_;
  Json initialize_;
  bool accepted_ = false;
  bool initialized_ = false;
  bool shut_down_ = false;
  // By URI.
  std::map<std::string, OpenDocument> documents_;
};

}  // namespace

int RunLspBridge(std::optional<Root> root) { return LspBridge(std::move(root)).Run(); }

}  // namespace tandem
