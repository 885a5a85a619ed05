#include "index/syntax/landmarks/finders.h"
#include "index/syntax/landmarks/route_table.h"
#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

constexpr size_t kMostMounts = 8;

class RouteFinder {
 public:
  explicit RouteFinder(const CallReader& source) : source_(source), tokens_(source.tokens()) {}

  void Find(std::vector<Landmark>& found) && {
    for (size_t call = 0; call < tokens_.size(); ++call) {
      if (!source_.IsCall(call)) continue;
      while (!mounts_.empty() && mounts_.back().end <= call) mounts_.pop_back();
      const size_t first = source_.StartOfName(call);
      const std::string_view name = tokens_.Word(call);
      if (tokens_.Is(first - 1, '@') && tokens_[first - 1].starts_line) {
        ReadRoute(call, name, source_.Around(tokens_[call].begin));
      } else if (source_.ReceiverOf(call) == "web" && name != "Application" &&
                 name != "RouteTableDef") {
        ReadRoute(call, name, nullptr);
      } else if (name == "Route" || name == "WebSocketRoute") {
        ReadRoute(call, name == "Route" ? "api_route" : "websocket", nullptr);
      } else if (name == "Mount") {
        const std::string prefix = source_.Evaluate(source_.ArgumentsAt(call + 1).Find(0, "path"));
        if (mounts_.size() < kMostMounts) mounts_.push_back({tokens_.Skip(call + 1), prefix});
      } else if (!ReadRouter(call) && first < call && name.starts_with("add_")) {
        ReadRoute(call, name.substr(4), nullptr);
      }
    }
    table_.AppendTo(found);
  }

 private:
  // Starlette's `Mount("/prefix", routes=[...])`.
  struct Mount {
    size_t end;
    std::string prefix;
  };

  // A function that hands on a path that it was given declares no route of its own.
  bool IsHandedOn(Expression path) const {
    const std::string_view word = path.size() == 1 ? tokens_.Word(path.first) : "";
    return std::ranges::any_of(word, IsLower) && !source_.StringOf(path) &&
           source_.Around(tokens_[path.first].begin) != nullptr;
  }

  std::string Mounted(const std::string& path) const {
    std::string whole;
    for (const Mount& mount : mounts_) {
      whole += mount.prefix;
      if (whole.ends_with('/')) whole.pop_back();
    }
    return whole + path;
  }

  std::string_view RouterOf(size_t call) const {
    const std::string_view receiver = source_.ReceiverOf(call);
    if (receiver == "web") return call < list_end_ ? list_router_ : "";
    const std::string_view owner = receiver == "router" ? source_.ReceiverOf(call - 2) : "";
    return owner.empty() || owner == "self" ? receiver : owner;
  }

  // `users.router` is another file's, whatever this one calls `router`.
  std::string_view VariableOf(Expression router) const {
    const bool is_own = router.size() == 1 || tokens_.Word(router.first) == "self";
    return router && is_own ? tokens_.Word(router.end - 1) : "";
  }

  // Whether the call makes or mounts a router.
  bool ReadRouter(size_t call) {
    const std::string_view name = tokens_.Word(call);
    const bool makes = IsOneOf(name, {"Flask", "Quart", "Blueprint", "FastAPI", "APIRouter",
                                      "Application", "RouteTableDef"});
    if (!makes && !IsOneOf(name, {"register_blueprint", "include_router", "add_subapp", "mount",
                                  "add_routes"})) {
      return false;
    }
    const Arguments arguments = source_.ArgumentsAt(call + 1);
    const Expression own_prefix = arguments.Named("url_prefix");
    const bool has_own = own_prefix && tokens_.Word(own_prefix.first) != "None";
    const std::string prefix = source_.Evaluate(has_own ? own_prefix : arguments.Named("prefix"));
    if (makes) {
      table_.Declare(source_.AssigneeOf(call), prefix);
    } else if (name == "add_subapp" || name == "mount") {
      table_.Mount(VariableOf(arguments.Find(1, "app")), RouterOf(call),
                   source_.Evaluate(arguments.At(0)));
    } else {
      // Flask's prefix takes the place of the blueprint's own; FastAPI's goes before the router's.
      const std::string_view mounted = VariableOf(arguments.At(0));
      if (has_own) table_.SetPrefix(mounted, "");
      table_.Mount(mounted, RouterOf(call), prefix);
      list_router_ = RouterOf(call);
      list_end_ = tokens_.Skip(call + 1);
    }
    return true;
  }

  std::vector<std::string> MethodsOf(std::string_view verb, const Arguments& arguments) const {
    if (IsHttpMethod(verb)) return {std::string(verb)};
    if (verb == "view") return {"*"};
    if (verb.find("websocket") != std::string_view::npos) return {"websocket"};
    std::vector<std::string> methods;
    for (const Expression method : source_.ItemsOf(arguments.Named("methods"))) {
      methods.push_back(source_.Evaluate(method));
    }
    if (methods.empty()) methods.emplace_back("get");
    return methods;
  }

  // `verb` is the name of the decorator, or of the function without its `add_`.
  void ReadRoute(size_t call, std::string_view verb, const Definition* decorated) {
    const bool is_general = IsOneOf(verb, {"route", "api_route", "url_rule"});
    if (!is_general && !IsHttpMethod(verb) &&
        !IsOneOf(verb, {"view", "websocket", "websocket_route", "api_websocket_route"})) {
      return;
    }
    Arguments arguments = source_.ArgumentsAt(call + 1);
    std::vector<std::string> methods = MethodsOf(verb, arguments);
    // aiohttp names the method first.
    if (verb == "route" && source_.Evaluate(arguments.At(1)).starts_with('/')) {
      methods = {source_.Evaluate(arguments.At(0))};
      arguments.positional.erase(arguments.positional.begin());
    }
    const Expression written =
        arguments.Named("rule") ? arguments.Named("rule") : arguments.Find(0, "path");
    const std::string path = source_.Evaluate(written);
    // This tells a route from `@mock.patch("os.getcwd")`.
    const std::string_view router = RouterOf(call);
    const bool is_router = table_.IsDeclared(router) || router.ends_with("router") ||
                           (is_general && decorated != nullptr && !router.empty());
    if (!written || (!path.starts_with('/') && !path.empty() && !is_router)) return;
    if (router == "mock" || (decorated == nullptr && IsHandedOn(written))) return;

    RouteTable::Route route{
        .router = router, .path = Mounted(path), .place = source_.RangeOf(written)};
    if (decorated != nullptr) {
      route.handler = source_.NameOf(decorated);
      route.extent = decorated->extent;
    } else {
      const Expression handler = HandlerOf(verb, arguments);
      if (!handler && verb != "url_rule") return;
      if (tokens_.Word(handler.first) != "lambda") route.handler = source_.Quote(handler);
      route.extent = source_.RangeOf({source_.StartOfName(call), tokens_.Skip(call + 1)});
    }
    for (std::string& method : methods) {
      route.method = std::move(method);
      table_.Add(route);
    }
  }

  static Expression HandlerOf(std::string_view verb, const Arguments& arguments) {
    if (verb == "url_rule") return arguments.Find(2, "view_func");
    return arguments.Named("endpoint") ? arguments.Named("endpoint") : arguments.Find(1, "handler");
  }

  const CallReader& source_;
  const Tokens& tokens_;
  RouteTable table_;
  // Those around the call that is being read.
  std::vector<Mount> mounts_;
  // Of the last `app.add_routes([...])`.
  std::string_view list_router_;
  size_t list_end_ = 0;
};

}  // namespace

void FindPythonRoutes(const CallReader& source, std::vector<Landmark>& found) {
  RouteFinder(source).Find(found);
}

}  // namespace tandem::syntax
