#include "clients/http/endpoint.h"

#include <algorithm>

#include "clients/http/rules.h"
#include "clients/http/token.h"
#include "protocol/jsonrpc.h"
#include "protocol/mcp/request.h"

namespace tandem::http {
namespace {

using Kind = Relay::Kind;

constexpr size_t kMostClients = 64;
constexpr Clock::duration kExpiryInterval = std::chrono::minutes(5);
// Of a request that names none.
constexpr std::string_view kAssumedRevision = "2025-03-26";

bool IsRequest(const Json& message) { return rpc::KindOf(message) == rpc::Kind::kRequest; }

bool IsInitialize(const Json& message) {
  return IsRequest(message) && message["method"] == "initialize";
}

// Scripts written for vscode-mcp-server have no session, and look for a line that starts `data:`.
bool ExpectsEvents(const Request& request, Kind kind) {
  return !Accepts(request, "application/json") ||
         (kind == Kind::kSessionless &&
          request.Header("accept").find("text/event-stream") != std::string::npos);
}

Response NoSuchSession() {
  return Refusal(404, "this session has ended; send initialize to start another");
}

Response SessionNeeded() {
  return Refusal(400, "this needs the Mcp-Session-Id header that initialize returned");
}

std::optional<Response> CheckBatch(const Json& batch, std::string_view revision) {
  if (const Status size = mcp::CheckBatchSize(revision, batch.size()); !size.ok())
    return Refusal(400, MessageOf(size));
  for (const Json& message : batch) {
    if (IsInitialize(message) || IsModern({}, message))
      return Refusal(400, "initialize and stateless requests cannot be part of a batch");
  }
  return std::nullopt;
}

}  // namespace

Endpoint::Endpoint(EventLoop& loop, std::vector<std::string> bridge_arguments,
                   Clock::duration longest_idle)
    : loop_(loop), bridge_arguments_(std::move(bridge_arguments)), longest_idle_(longest_idle) {
  ExpireLater();
}

void Endpoint::Serve(const Request& request, const std::shared_ptr<Exchange>& exchange) {
  if (std::optional<Response> response = Route(request, exchange))
    exchange->Respond(*std::move(response));
}

std::optional<Response> Endpoint::Route(const Request& request,
                                        const std::shared_ptr<Exchange>& exchange) {
  const bool is_post = request.method == "POST";
  StatusOr<Json> body = is_post ? ParseJson(request.body) : Json();
  if (!body.ok()) return JsonResponse(400, rpc::Unreadable(body.status(), request.body));
  if (std::optional<Response> refusal = CheckHeaders(request, *body)) return refusal;
  return is_post ? Post(request, *std::move(body), exchange) : ServeSession(request, exchange);
}

std::optional<Response> Endpoint::ServeSession(const Request& request,
                                               const std::shared_ptr<Exchange>& exchange) {
  const auto session = clients_.find(KeyFor(request, Json()));
  if (session == clients_.end()) return NoSuchSession();
  if (request.method == "DELETE") {
    clients_.erase(session);
    return Response{200};
  }
  session->second.relay->Listen(
      std::make_shared<Stream>(loop_, exchange, Stream::Options{.awaited = 0}));
  return std::nullopt;
}

std::optional<Response> Endpoint::Post(const Request& request, Json body,
                                       const std::shared_ptr<Exchange>& exchange) {
  const Key key = KeyFor(request, body);
  const bool in_session = key.first == Kind::kSession;
  const bool opens = in_session && IsInitialize(body);
  if (in_session && !opens && !clients_.contains(key)) return NoSuchSession();

  const bool is_batch = body.is_array();
  if (is_batch) {
    std::string revision = in_session ? clients_.at(key).revision : request.Header(kVersionHeader);
    if (revision.empty()) revision = kAssumedRevision;
    if (std::optional<Response> refusal = CheckBatch(body, revision)) return refusal;
  }
  Json messages = Json::array();
  is_batch ? void(messages = std::move(body)) : messages.push_back(std::move(body));
  for (const Json& message : messages) {
    const rpc::Kind kind = rpc::KindOf(message);
    if (kind == rpc::Kind::kInvalid) return JsonResponse(400, rpc::Invalid(message));
    if (kind == rpc::Kind::kResponse && !in_session) return SessionNeeded();
  }
  const size_t requests = std::ranges::count_if(messages, IsRequest);
  // Without a session, nothing tells whose request a notification is about.
  if (requests == 0 && !in_session) return Response{202};

  const StatusOr<Client*> client = FindOrStart(key);
  if (!client.ok()) return Refusal(503, MessageOf(client.status()));
  Stream::Options options{.accepts_events = Accepts(request, "text/event-stream"),
                          .maps_errors = key.first == Kind::kModern,
                          .is_batch = is_batch,
                          .awaited = requests};
  if (opens) {
    (*client)->revision =
        mcp::NegotiateRevision(StringMember(Member(messages[0], "params"), "protocolVersion"));
    options.headers.emplace_back("Mcp-Session-Id", key.second);
  }
  const auto stream = requests == 0 ? nullptr : std::make_shared<Stream>(loop_, exchange, options);
  if (stream != nullptr && ExpectsEvents(request, key.first)) stream->Open();
  for (Json& message : messages) {
    if (IsRequest(message))
      (*client)->relay->Ask(std::move(message), stream);
    else if (in_session)
      (*client)->relay->Tell(message);
  }
  return requests == 0 ? std::optional(Response{202}) : std::nullopt;
}

Endpoint::Key Endpoint::KeyFor(const Request& request, const Json& body) {
  if (IsModern(request, body)) return {Kind::kModern, mcp::Terms::OfRequest(body, {}).client_name};
  if (IsInitialize(body)) return {Kind::kSession, NewSecret()};
  const std::string session = request.Header(kSessionHeader);
  return {session.empty() ? Kind::kSessionless : Kind::kSession, session};
}

StatusOr<Endpoint::Client*> Endpoint::FindOrStart(const Key& key) {
  if (const auto found = clients_.find(key); found != clients_.end()) return &found->second;
  if (clients_.size() == kMostClients) {
    const auto idlest = LongestIdle();
    if (idlest == clients_.end()) {
      return Error(ErrorCode::kLimitExceeded, "{} clients are busy or listening; close one",
                   kMostClients);
    }
    clients_.erase(idlest);
  }
  std::vector<std::string> arguments = bridge_arguments_;
  if (key.first == Kind::kSessionless) arguments.emplace_back("--name=http");
  ASSIGN_OR_RETURN(
      std::unique_ptr<Relay> relay,
      Relay::Start(loop_, key.first, std::move(arguments), [this, key] { clients_.erase(key); }));
  return &(clients_[key] = {std::move(relay)});
}

std::map<Endpoint::Key, Endpoint::Client>::iterator Endpoint::LongestIdle() {
  const auto idlest = std::ranges::min_element(clients_, {}, [](const auto& client) {
    return client.second.relay->IdleSince().value_or(Clock::time_point::max());
  });
  return idlest != clients_.end() && idlest->second.relay->IdleSince() ? idlest : clients_.end();
}

void Endpoint::ExpireLater() {
  expiry_ = loop_.After(std::min(kExpiryInterval, longest_idle_ / 4), [this] {
    std::erase_if(clients_, [this, now = Clock::now()](const auto& client) {
      return now - client.second.relay->IdleSince().value_or(now) > longest_idle_;
    });
    ExpireLater();
  });
}

}  // namespace tandem::http
