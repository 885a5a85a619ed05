#include "clients/launch/proxy.h"

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "clients/cli/terminal.h"
#include "clients/http/server.h"
#include "clients/launch/switches.h"
#include "clients/remote/http.h"
#include "protocol/base/strings.h"
#include "protocol/json.h"

namespace tandem::launch {
namespace {

constexpr size_t kMostBodyBytes = 512 << 20;
constexpr size_t kMostRequests = 256;

// These are about one connection, or are made anew for the next.
constexpr std::string_view kOwnHeaders[] = {
    "connection", "content-length",      "expect",           "host",
    "keep-alive", "proxy-authorization", "proxy-connection", "te",
    "trailer",    "transfer-encoding",   "upgrade"};

bool IsPassedOn(std::string_view header) {
  return std::ranges::count(kOwnHeaders, ToLower(header)) == 0;
}

// Just inside the object that is the last value of `key` in the outermost object of valid JSON.
size_t InsideMember(std::string_view json, std::string_view key) {
  size_t inside = 0;
  std::string_view last_string;
  for (size_t at = 0, depth = 0; at < json.size(); ++at) {
    if (json[at] == '"') {
      const size_t start = at;
      while (json[++at] != '"') at += json[at] == '\\' ? 1 : 0;
      last_string = json.substr(start, at + 1 - start);
    } else if (json[at] == '{' || json[at] == '[') {
      if (++depth == 2 && Json::parse(last_string) == key) inside = at + 1;
    } else if (json[at] == '}' || json[at] == ']') {
      --depth;
    }
  }
  return inside;
}

// By an insertion, so that every other byte stays as it was, unless there is a null to replace.
void FillDisplay(std::string& body, std::string_view display) {
  Json request = ParseJson(body, BrokenText::kRepair).value_or(Json());
  const Json& thinking = Member(request, "thinking");
  const std::string type = StringMember(thinking, "type");
  if ((type != "adaptive" && type != "enabled") || !Member(thinking, "display").is_null()) return;
  if (!thinking.contains("display")) {
    body.insert(InsideMember(body, "thinking"), fmt::format(R"("display":"{}",)", display));
  } else {
    request["thinking"]["display"] = display;
    body = DumpJson(request);
  }
}

// In the API's own form, which its clients can show.
http::Response Refusal(int status, std::string_view reason) {
  const Json error = {{"type", "api_error"}, {"message", fmt::format("tandem proxy: {}", reason)}};
  return {status,
          {{"Content-Type", "application/json"}},
          DumpJson({{"type", "error"}, {"error", error}})};
}

// Each request has a thread, since libcurl blocks. Its exchange is used on the loop's thread alone.
class Proxy {
 public:
  Proxy(EventLoop& loop, std::string upstream) : loop_(loop), upstream_(std::move(upstream)) {}
  ~Proxy() {
    for (auto& [number, call] : calls_) call.stop.Cancel();
    for (auto& [number, call] : calls_) call.thread.join();
  }

  void Serve(http::Request request, const std::shared_ptr<http::Exchange>& exchange) {
    // Anything else could name another host once it is put after the upstream's.
    if (!request.target.starts_with('/'))
      return exchange->Respond(Refusal(400, "the target must be a path"));
    if (calls_.size() >= kMostRequests)
      return exchange->Respond(Refusal(503, "too many requests are under way"));
    const uint64_t number = ++last_number_;
    Call& call = calls_[number];
    call.exchange = exchange;
    exchange->OnGone([stop = call.stop] { stop.Cancel(); });
    call.thread =
        std::thread([this, number, request = std::move(request), stop = call.stop]() mutable {
          const Status outcome = Forward(number, std::move(request), stop);
          loop_.Post([this, number, outcome] { Finish(number, outcome); });
        });
  }

 private:
  struct Call {
    std::shared_ptr<http::Exchange> exchange;
    Cancellation stop;
    std::thread thread;
    bool has_begun = false;
  };

  Status Forward(uint64_t number, http::Request request, const Cancellation& stop) {
    if (request.method == "POST" && request.path == "/v1/messages")
      FillDisplay(request.body, display_);
    HttpRequest outgoing{.url = upstream_ + request.target,
                         .body = std::move(request.body),
                         .method = request.method};
    for (const auto& [name, value] : request.headers) {
      if (IsPassedOn(name))
        outgoing.headers.push_back(value.empty() ? name + ';' : fmt::format("{}: {}", name, value));
    }
    const auto on_head = [this, number, has_body = request.method != "HEAD"](
                             int status, http::Headers headers) {
      std::erase_if(headers, [](const auto& header) { return !IsPassedOn(header.first); });
      loop_.Post([this, number, status, headers, has_body] {
        if (!has_body) return calls_.at(number).exchange->Respond({status, headers});
        calls_.at(number).has_begun = true;
        calls_.at(number).exchange->Begin(status, headers);
      });
    };
    const auto on_body = [this, number](std::string_view bytes) {
      loop_.Post(
          [this, number, copy = std::string(bytes)] { calls_.at(number).exchange->Write(copy); });
      return true;
    };
    return HttpStream(outgoing, environment_, stop, {on_head, on_body});
  }

  void Finish(uint64_t number, const Status& outcome) {
    auto entry = calls_.extract(number);
    Call& call = entry.mapped();
    call.thread.join();
    if (outcome.ok()) return call.exchange->End();
    if (call.stop.cancelled()) return;
    const std::string reason = fmt::format(
        "the upstream failed{}: {}", call.has_begun ? " in mid-stream" : "", MessageOf(outcome));
    Complain(reason);
    // A response that was cut short must not look whole.
    call.has_begun ? call.exchange->BreakOff() : call.exchange->Respond(Refusal(502, reason));
  }

  EventLoop& loop_;
  const std::string upstream_;
  const std::string display_ = ThinkingDisplay();
  const Environment environment_ = OwnEnvironment();
  std::map<uint64_t, Call> calls_;
  uint64_t last_number_ = 0;
};

}  // namespace

int RunProxy(const ProxyOptions& options) {
  const std::string& upstream = options.upstream;
  if ((!upstream.starts_with("http://") && !upstream.starts_with("https://")) ||
      upstream.find_first_of("?# ") != std::string::npos) {
    return Fail(Error(ErrorCode::kInvalidInput,
                      "--upstream must be an http:// or https:// address with no query"),
                /*json=*/false, kWrongUsage);
  }
  std::signal(SIGPIPE, SIG_IGN);
  EventLoop loop;
  Proxy proxy(loop, upstream.substr(0, upstream.find_last_not_of('/') + 1));
  const StatusOr<std::unique_ptr<http::Server>> server = http::Server::Listen(
      loop, {.port = options.port,
             .most_body_bytes = kMostBodyBytes,
             .refuse = Refusal,
             .screen = [](const http::Request& /*request*/) { return std::nullopt; },
             .serve = std::bind_front(&Proxy::Serve, &proxy)});
  if (!server.ok()) return Fail(server.status(), /*json=*/false);
  loop.OnTermination([&] { loop.Stop(); });
  Print(fmt::format("http://127.0.0.1:{}", (*server)->port()));
  Complain("set ANTHROPIC_BASE_URL to that address for the client");
  loop.Run();
  return kDone;
}

}  // namespace tandem::launch
