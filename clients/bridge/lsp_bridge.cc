#include "clients/bridge/lsp_bridge.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "clients/bridge/bridge.h"
#include "clients/bridge/open_document.h"
#include "clients/find_root.h"
#include "protocol/jsonrpc.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

constexpr std::string_view kHandedDiagnostics = "tandem/publishDiagnostics";

// What every spelling of the document's URI has in common; `/` if it is not a local file.
std::string PathIn(const Json& params) {
  std::string uri = StringMember(Member(params, "textDocument"), "uri");
  if (uri.empty()) uri = StringMember(Member(params, "item"), "uri");
  if (uri.empty()) uri = StringMember(params, "uri");
  return RealPath(lsp::PathOfUri(uri).value_or("/")).value_or("/");
}

class LspBridge final : public Bridge {
 public:
  explicit LspBridge(std::optional<Root> root)
      : Bridge(Framer::Style::kHeaders), fixed_root_(std::move(root)) {}

 private:
  struct RoutedDocument {
    Route* route;
    OpenDocument copy;
    // The last `tandem/publishDiagnostics` about its present text.
    std::string handed;
  };

  void OnClientMessage(std::string text) override {
    const StatusOr<Json> message = ParseJson(text, BrokenText::kRepair);
    if (!message.ok()) return SendToClient(rpc::Unreadable(message.status(), text));
    // In valid JSON a line break is only ever spacing, and the socket takes a message a line.
    std::replace(text.begin(), text.end(), '\n', ' ');
    const std::string method = StringMember(*message, "method");
    switch (rpc::KindOf(*message)) {
      case rpc::Kind::kRequest:
        return OnRequest(method, *message, std::move(text));
      case rpc::Kind::kNotification:
        return OnNotification(method, Member(*message, "params"), text);
      case rpc::Kind::kResponse:
        // Neovim must respond at once, so its verdict follows as `tandem/reviewed`.
        if (MemberAtPath(*message, "result.deferred") == true) return;
        reviews_.erase(StringMember(*message, "id"));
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
    const Json& params = Member(request, "params");
    if (method == "workspace/executeCommand") {
      const bool repeatable = Member(params, "command") == "tandem.history";
      const StatusOr<Route*> route = RouteOfCommand(Member(params, "arguments"));
      if (!route.ok()) return Relay(id)(route.status(), Json());
      return Ask(**route, id, std::move(text), repeatable, Relay(id));
    }
    Ask(RouteOf(PathIn(params)), id, std::move(text), true, Relay(id));
  }

  // That of the absolute path or URI that it names; else of the file last opened or changed.
  StatusOr<Route*> RouteOfCommand(const Json& arguments) {
    const std::string written =
        arguments.is_array() && !arguments.empty() ? StringMember(arguments.front(), "path") : "";
    const std::string path = lsp::PathOfUri(written).value_or(written);
    if (!path.starts_with('/')) return &RouteOf(last_touched_);
    const std::string real = RealPath(path).value_or("/");
    if (Route& route = RouteOf(real); IsWithin(real, route.address.root.path())) return &route;
    return Error(ErrorCode::kPathOutsideRoot, "{} is in none of the editor's folders", path);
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
    ASSIGN_OR_RETURN(Route * route, RouteTo(root));
    folders_[folder] = route;
    return OkStatus();
  }

  // A removed folder keeps its route, since files in it may still be open.
  void ChangeFolders(const Json& event) {
    const auto path_of = [](const Json& folder) {
      return lsp::PathOfUri(StringMember(folder, "uri")).value_or("/");
    };
    for (const Json& folder : Member(event, "removed")) folders_.erase(path_of(folder));
    // Like any file outside the roots, one in a folder that cannot be served gets empty answers.
    for (const Json& folder : Member(event, "added")) AddFolder(path_of(folder)).IgnoreError();
    for (auto& [path, document] : documents_) {
      Route& route = RouteOf(path);
      if (&route == document.route) continue;
      if (document.route->link) {
        document.route->link->Send(rpc::Notification(
            "textDocument/didClose", {{"textDocument", {{"uri", document.copy.uri()}}}}));
      }
      if (EnsureConnected(route).ok()) SendCopy(document, route);
      document.route = &route;
    }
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
    std::set<const Route*> wanted;
    for (const auto& [folder, route] : folders_) wanted.insert(route);
    if (wanted.empty()) return SendToClient(rpc::Result(id, Json::array()));
    const auto awaited = std::make_shared<size_t>(wanted.size());
    const auto joined = std::make_shared<Json>(Json::array());
    for (Route& route : routes_) {
      if (!wanted.contains(&route)) continue;
      Ask(route, id, text, true,
          [=, this](const StatusOr<std::string>& /*text*/, const Json& response) {
            for (const Json& item : Member(response, "result")) joined->push_back(item);
            if (--*awaited == 0) SendToClient(rpc::Result(id, *joined));
          });
    }
  }

  // The innermost root that holds the path; the first if none does.
  Route& RouteOf(const std::string& path) {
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
    if (method.starts_with("textDocument/") || method == kHandedDiagnostics) {
      const std::string path = PathIn(params);
      Route& route = RouteOf(path);
      if (EnsureConnected(route).ok()) route.link->Send(text);
      return Mirror(method, params, path, route);
    }
    if (method == "tandem/reviewed") {
      const std::string id = StringMember(params, "id");
      if (reviews_.erase(id) > 0) SendToAll(rpc::Result(id, params));
      return;
    }
    SendToAll(text);
    if (method == "initialized") initialized_ = true;
    if (method == "tandem/configure") {
      std::erase(configurations_, text);
      configurations_.push_back(text);
    }
    if (method == "workspace/didChangeWorkspaceFolders") ChangeFolders(Member(params, "event"));
  }

  void Mirror(const std::string& method, const Json& params, const std::string& path,
              Route& route) {
    const Json& item = Member(params, "textDocument");
    if (method == "textDocument/didOpen" && Member(item, "text").is_string())
      documents_.insert_or_assign(path, RoutedDocument{&route, {path, item}});
    const auto open = documents_.find(path);
    if (open == documents_.end()) return;
    OpenDocument& copy = open->second.copy;
    if ((method == "textDocument/didOpen" || method == "textDocument/didChange") &&
        IsWithin(path, route.address.root.path())) {
      last_touched_ = path;
    }
    if (method == "textDocument/didChange") open->second.handed.clear();
    const int64_t version = IntegerMember(params, "version").value_or(copy.version());
    if (method == kHandedDiagnostics && version == copy.version() &&
        Member(params, "diagnostics").is_array()) {
      open->second.handed = rpc::Notification(method, params);
    }
    if (method == "textDocument/didSave") copy.Save();
    const bool lost = method == "textDocument/didChange" &&
                      !copy.Change(params, lsp::NegotiateColumnUnit(initialize_)).ok();
    if (lost || method == "textDocument/didClose") documents_.erase(open);
  }

  static void SendCopy(const RoutedDocument& document, Route& route) {
    for (const std::string& message : document.copy.Replay()) route.link->Send(message);
    if (!document.handed.empty()) route.link->Send(document.handed);
  }

  void SendToAll(const std::string& text) {
    for (Route& route : routes_) {
      if (route.link) route.link->Send(text);
    }
  }

  void OnDaemonMessage(Route& route, const std::string& text, const Json& parsed) override {
    if (shut_down_) return;
    const std::string method = StringMember(parsed, "method");
    if (method == "$/cancelRequest") reviews_.erase(StringMember(Member(parsed, "params"), "id"));
    if (method != "tandem/review") return SendToClient(text);
    // Not every editor shows its plugins a request's id.
    const std::string id = StringMember(parsed, "id");
    Json params = Member(parsed, "params");
    params["id"] = id;
    reviews_[id] = &route;
    SendToClient(rpc::Request(id, method, params));
  }

  // It can no longer take its questions back.
  void OnDaemonLost(Route& route) override {
    std::erase_if(reviews_, [&](const auto& review) {
      if (review.second != &route) return false;
      SendToClient(rpc::Notification("$/cancelRequest", {{"id", review.first}}));
      return true;
    });
  }

  StatusOr<Seat> TakeSeat(const Locations& locations) override {
    return Seat::ForEditor(locations);
  }

  Hello MakeHello() const override { return {.purpose = Purpose::kLsp}; }

  void CatchUp(Route& route) override {
    if (accepted_) Replay(route, "initialize", initialize_);
    for (const std::string& configuration : configurations_) route.link->Send(configuration);
    if (initialized_) route.link->Send(rpc::Notification("initialized", Json::object()));
    for (const auto& [path, document] : documents_) {
      if (document.route == &route) SendCopy(document, route);
    }
    route.link->Send(rpc::Notification(kBuffersSent, Json::object()));
  }

  bool WatchesForDaemon() const override { return true; }

  const std::optional<Root> fixed_root_;
  Json initialize_;
  bool accepted_ = false;
  bool initialized_ = false;
  bool shut_down_ = false;
  std::string last_touched_ = "/";
  // Each distinct `tandem/configure`, the latest last, since one may set only a part.
  std::vector<std::string> configurations_;
  // Those that the editor has yet to answer, by id.
  std::map<std::string, const Route*> reviews_;
  // Both by absolute path.
  std::map<std::string, Route*> folders_;
  std::map<std::string, RoutedDocument> documents_;
};

}  // namespace

int RunLspBridge(std::optional<Root> root) { return LspBridge(std::move(root)).Run(); }

}  // namespace tandem
