// `x.get("/path", y)` may as well be a map's or an HTTP client's. It is taken for a route if `x` is
// made or named like a router and `y` could be a function, or if `y` plainly takes a request.
#include <absl/container/flat_hash_set.h>

#include "index/syntax/landmarks/finders.h"
#include "index/syntax/landmarks/route_table.h"

namespace tandem::syntax {
namespace {

// How far into an argument a function is looked for.
constexpr size_t kLongestHead = 48;

bool IsVerb(std::string_view word) { return IsHttpMethod(word) || word == "all"; }

class RouteFinder {
 public:
  explicit RouteFinder(const CallReader& source) : source_(source), tokens_(source.tokens()) {}

  void Find(std::vector<Landmark>& found) && {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const std::string_view word = tokens_.Word(i);
      if (IsOneOf(word, {"Router", "Express", "Application"}) && OpenerOf(i) == 0) {
        const size_t type = source_.StartOfName(i);
        if (tokens_.Is(type - 1, ':')) typed_.insert(tokens_.Word(type - 2));
      } else if (MakesRouter(i)) {
        table_.Declare(source_.AssigneeOf(i));
        others_.erase(source_.AssigneeOf(i));
        ReadChain(source_.AssigneeOf(i), true, tokens_.Skip(OpenerOf(i)) + 1);
      } else if (OpenerOf(i) != 0 && MakesLookalike(i)) {
        others_.insert(source_.AssigneeOf(i));
      } else if (!word.empty() && tokens_.Is(i + 1, '.') && !others_.contains(word)) {
        ReadChain(word, IsRouter(word), i + 2);
      }
    }
    table_.AppendTo(found);
  }

 private:
  // The bracket that opens the arguments of a call, after any type arguments; or 0.
  size_t OpenerOf(size_t name) const {
    if (!tokens_.IsWord(name)) return 0;
    size_t i = name + 1;
    for (int depth = 0; (depth > 0 || tokens_.Is(i, '<')) && i - name < kLongestHead;
         i = tokens_.Skip(i)) {
      depth += (tokens_.Is(i, '<') ? 1 : 0) - (tokens_.Is(i, '>') ? 1 : 0);
    }
    return tokens_.Is(i, '(') ? i : 0;
  }

  bool MakesRouter(size_t name) const {
    return IsOneOf(tokens_.Word(name), {"express", "Router"}) && OpenerOf(name) != 0;
  }

  bool MakesLookalike(size_t name) const {
    return IsOneOf(tokens_.Word(source_.StartOfName(name)),
                   {"Map", "axios", "got", "ky", "request", "supertest", "superagent"});
  }

  bool IsRouter(std::string_view name) const {
    return table_.IsDeclared(name) || typed_.contains(name) || name == "app" || name == "router" ||
           name.ends_with("Router") || name.ends_with("App");
  }

  // The `function` or `=>` near the start of an argument; 0 if there is none.
  size_t FunctionIn(Expression handler) const {
    for (size_t i = handler.first; i < std::min(handler.end, handler.first + kLongestHead); ++i) {
      if (tokens_.Word(i) == "function" || tokens_.Is(i, Token::kFatArrow)) return i;
    }
    return 0;
  }

  bool TakesRequest(Expression handler) const {
    if (FunctionIn(handler) == 0) return false;
    size_t i = handler.first;
    while (i < handler.end && tokens_.IsWord(i)) ++i;
    return tokens_.Is(i, '(') && IsOneOf(tokens_.Word(i + 1), {"req", "_req", "request", "ctx"});
  }

  // Of a list of middleware, the last one handles the request.
  std::string NameOfHandler(Expression handler) const {
    if (tokens_.Is(handler.first, '[') && !source_.ItemsOf(handler).empty()) {
      handler = source_.ItemsOf(handler).back();
    }
    const size_t function = FunctionIn(handler);
    if (function == 0) return source_.Quote(handler);
    return std::string(tokens_.IsWord(function) ? tokens_.Word(function + 1) : "");
  }

  // Follows `.route(path).get(handler).post(handler)` or `.use(...).get(path, handler)`.
  void ReadChain(std::string_view router, bool is_router, size_t call) {
    Expression shared_path;
    for (size_t first = source_.StartOfName(call); tokens_.Is(call - 1, '.') && OpenerOf(call) != 0;
         first = call = tokens_.Skip(OpenerOf(call)) + 1) {
      const std::string_view name = tokens_.Word(call);
      if (!IsVerb(name) && name != "route" && name != "use") return;
      const std::vector<Expression> arguments = source_.ArgumentsAt(OpenerOf(call)).positional;
      if (arguments.empty()) return;
      if (name == "route") {
        shared_path = arguments.front();
      } else if (name == "use") {
        ReadMount(router, arguments);
      } else if (shared_path || arguments.size() > 1) {
        const ByteRange extent = source_.RangeOf({first, tokens_.Skip(OpenerOf(call))});
        const Expression path = shared_path ? shared_path : arguments.front();
        if (is_router || shared_path || TakesRequest(arguments.back())) {
          AddRoutes({.router = router, .method = std::string(name), .extent = extent}, path,
                    arguments.back());
        }
      }
    }
  }

  void ReadMount(std::string_view parent, const std::vector<Expression>& arguments) {
    const std::string first = source_.Evaluate(arguments.front());
    for (const Expression argument : arguments) {
      if (argument.size() == 1 && IsRouter(tokens_.Word(argument.first))) {
        table_.Mount(tokens_.Word(argument.first), parent, first.starts_with('/') ? first : "");
      }
    }
  }

  void AddRoutes(RouteTable::Route route, Expression paths, Expression handler) {
    const bool is_value = tokens_.IsAny(handler.first, "{snf") ||
                          IsOneOf(tokens_.Word(handler.first), {"null", "true", "false"});
    if (is_value) return;
    route.handler = NameOfHandler(handler);
    for (const Expression path : source_.ItemsOf(paths)) {
      route.path = source_.Evaluate(path);
      route.place = source_.RangeOf(path);
      const bool is_path = route.path.starts_with('/') || route.path.starts_with('*');
      if (is_path || table_.IsDeclared(route.router) ||
          (IsRouter(route.router) && TakesRequest(handler))) {
        table_.Add(route);
      }
    }
  }

  const CallReader& source_;
  const Tokens& tokens_;
  RouteTable table_;
  // The names that are declared with a router's type, and those that are known to hold none.
  absl::flat_hash_set<std::string_view> typed_;
  absl::flat_hash_set<std::string_view> others_;
};

}  // namespace

void FindExpressRoutes(const CallReader& source, std::vector<Landmark>& found) {
  RouteFinder(source).Find(found);
}

}  // namespace tandem::syntax
