#include "clients/http/relay.h"

#include "protocol/jsonrpc.h"
#include "protocol/mcp/request.h"

namespace tandem::http {
namespace {

// The keys in `_meta` by which a message names its request.
constexpr const char* kRequestKeys[] = {"io.modelcontextprotocol/subscriptionId",
                                        "tandem/requestId"};
constexpr std::string_view kCancelled = "notifications/cancelled";
constexpr size_t kMostUnsent = 100;

Json Failure(const Json& id, std::string_view reason) {
  return Json::parse(rpc::Failure(id, rpc::Code::kInternalError, reason));
}

}  // namespace

StatusOr<std::unique_ptr<Relay>> Relay::Start(EventLoop& loop, Kind kind,
                                              std::vector<std::string> arguments,
                                              std::function<void()> on_end) {
  std::unique_ptr<Relay> relay(new Relay(kind));
  const auto on_message = [&self = *relay](Json message) { self.OnMessage(std::move(message)); };
  ASSIGN_OR_RETURN(relay->bridge_, BridgeProcess::Start(loop, std::move(arguments),
                                                        {on_message, std::move(on_end)}));
  return relay;
}

Relay::~Relay() {
  for (const auto& [number, call] : calls_)
    call.stream->Answer(Failure(call.id, "the session has ended; this may have been carried out"));
}

std::optional<Clock::time_point> Relay::IdleSince() const {
  return calls_.empty() && listeners_.empty() ? std::optional(last_used_) : std::nullopt;
}

void Relay::Ask(Json request, std::shared_ptr<Stream> stream) {
  // All who have no session share this bridge, where a level would hold for the others too.
  if (kind_ == Kind::kSessionless && request["method"] == "logging/setLevel" &&
      mcp::ParseLevel(MemberAtPath(request, "params.level")).ok())
    return stream->Answer(Json::parse(rpc::Result(request["id"], Json::object())));
  const int64_t number = ++last_number_;
  Call call{.id = std::exchange(request["id"], number),
            .progress_token = MemberAtPath(request, "params._meta.progressToken"),
            .may_ask = request["method"] == "tools/call",
            .stream = std::move(stream)};
  if (!call.progress_token.is_null()) request["params"]["_meta"]["progressToken"] = number;
  const std::string text = DumpJson(request);
  // The bridge could not say whose it was.
  if (text.size() > kMaxMessageBytes)
    return call.stream->Answer(Failure(call.id, "the request is too large"));
  if (kind_ == Kind::kModern) call.stream->OnGone([this, number] { Cancel(number); });
  calls_.emplace(number, std::move(call));
  bridge_->Send(text);
  Flush();
}

void Relay::Tell(const Json& message) {
  last_used_ = Clock::now();
  if (Member(message, "method") != kCancelled) return bridge_->Send(DumpJson(message));
  for (const auto& [number, call] : calls_) {
    if (call.id == MemberAtPath(message, "params.requestId")) return Cancel(number);
  }
}

void Relay::Listen(std::shared_ptr<Stream> stream) {
  stream->Open();
  stream->OnGone([this] {
    last_used_ = Clock::now();
    std::erase_if(listeners_, [](const auto& listener) { return !listener->can_send(); });
  });
  listeners_.push_back(std::move(stream));
  Flush();
}

void Relay::OnMessage(Json message) {
  const rpc::Kind kind = rpc::KindOf(message);
  const std::string method = StringMember(message, "method");
  const char* part = kind == rpc::Kind::kResponse ? "result" : "params";
  const Call* named = nullptr;
  for (const char* key : kRequestKeys) {
    if (const Call* call = Find(Member(Member(Member(message, part), "_meta"), key))) {
      message[part]["_meta"][key] = call->id;
      named = call;
    }
  }

  if (kind == rpc::Kind::kResponse) {
    if (const Call* call = Find(Member(message, "id"))) {
      const int64_t number = std::exchange(message["id"], call->id);
      Finish(number, message);
    }
  } else if (method == kCancelled && kind_ == Kind::kModern) {
    // How a server on stdio ends a subscription. Here the end of the stream says so.
    Finish(IntegerMember(Member(message, "params"), "requestId").value_or(0), std::nullopt);
  } else if (named != nullptr) {
    named->stream->Send(message);
  } else if (method == "notifications/progress") {
    if (const Call* call = Find(MemberAtPath(message, "params.progressToken"))) {
      message["params"]["progressToken"] = call->progress_token;
      call->stream->Send(message);
    }
  } else if (kind_ == Kind::kSession) {
    if (unsent_.size() == kMostUnsent) unsent_.pop_front();
    unsent_.push_back(std::move(message));
    Flush();
  }
}

Relay::Call* Relay::Find(const Json& number) {
  const auto call = number.is_number_integer() ? calls_.find(number.get<int64_t>()) : calls_.end();
  return call == calls_.end() ? nullptr : &call->second;
}

void Relay::Finish(int64_t number, const std::optional<Json>& response) {
  last_used_ = Clock::now();
  if (const auto call = calls_.extract(number)) call.mapped().stream->Answer(response);
}

void Relay::Cancel(int64_t number) {
  bridge_->Send(rpc::Notification(kCancelled, {{"requestId", number}}));
  Finish(number, std::nullopt);
}

void Relay::Flush() {
  for (Json& message : std::exchange(unsent_, {})) {
    Stream* stream = StreamFor(message);
    stream != nullptr ? stream->Send(message) : unsent_.push_back(std::move(message));
  }
}

Stream* Relay::StreamFor(const Json& message) const {
  // Of the server's messages, these come of a call, and a client need not have a listener open.
  if (message.contains("id") || Member(message, "method") == kCancelled) {
    for (auto at = calls_.rbegin(); at != calls_.rend(); ++at) {
      if (at->second.may_ask && at->second.stream->can_send()) return at->second.stream.get();
    }
  }
  return listeners_.empty() ? nullptr : listeners_.back().get();
}

}  // namespace tandem::http
