#include "protocol/mcp/request.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::mcp {
namespace {

constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view kClientKey = "io.modelcontextprotocol/clientInfo";
constexpr std::string_view kLevelKey = "io.modelcontextprotocol/logLevel";
constexpr std::string_view kServerKey = "io.modelcontextprotocol/serverInfo";

constexpr int kLegacyResourceNotFound = -32002;
constexpr int kUnsupportedVersion = -32022;
constexpr size_t kLongestName = 100;

constexpr std::array<std::string_view, 8> kLevels = {"debug", "info",     "notice", "warning",
                                                     "error", "critical", "alert",  "emergency"};
constexpr std::array<std::string_view, 5> kRemovedMethods = {
    "initialize", "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe"};

bool IsModern(const Json& request) {
  const Json& meta = MemberAtPath(request, "params._meta");
  const Json& method = Member(request, "method");
  return !Member(meta, kVersionKey).is_null() || !Member(meta, kCapabilitiesKey).is_null() ||
         method == "server/discover" || method == "subscriptions/listen";
}

Terms TermsOf(std::string_view revision, const Json& client, const Json& capabilities) {
  // An empty object offers forms.
  const Json& elicitation = Member(capabilities, "elicitation");
  return {
      .revision = revision,
      .client_name = Abbreviate(StringMember(client, "name"), kLongestName),
      .elicits = elicitation.is_object() && (elicitation.empty() || elicitation.contains("form")),
      .lists_roots = Member(capabilities, "roots").is_object()};
}

std::string Failure(const Json& id, int code, std::string_view message, Json data) {
  return DumpJson({{"jsonrpc", "2.0"},
                   {"id", id},
                   {"error", {{"code", code}, {"message", message}, {"data", std::move(data)}}}});
}

}  // namespace

StatusOr<Level> ParseLevel(const Json& name) {
  const auto* known = std::ranges::find(kLevels, name.is_string() ? name.get<std::string>() : "");
  if (known != kLevels.end()) return static_cast<Level>(known - kLevels.begin());
  return Error(ErrorCode::kInvalidInput, "the log level must be one of {}",
               Join(std::vector<std::string>(kLevels.begin(), kLevels.end()), ", "));
}

Terms Terms::OfInitialize(const Json& params) {
  return TermsOf(NegotiateRevision(StringMember(params, "protocolVersion")),
                 Member(params, "clientInfo"), Member(params, "capabilities"));
}

Terms Terms::OfRequest(const Json& request, const Terms& session) {
  if (!IsModern(request)) return session;
  const Json& meta = MemberAtPath(request, "params._meta");
  Terms terms = TermsOf(kModernRevision, Member(meta, kClientKey), Member(meta, kCapabilitiesKey));
  if (const Json& level = Member(meta, kLevelKey); !level.is_null())
    terms.log_level = ParseLevel(level).value_or(Level::kEmergency);
  return terms;
}

std::optional<std::string> Refusal(const Json& request) {
  if (!IsModern(request)) return std::nullopt;
  const Json& id = Member(request, "id");
  const Json& meta = MemberAtPath(request, "params._meta");
  if (!Member(meta, kVersionKey).is_string())
    return InvalidParams(id, fmt::format("params._meta needs the string {}", kVersionKey));
  if (const std::string version = StringMember(meta, kVersionKey); version != kModernRevision) {
    // An older one cannot be named in `_meta`, and a client that saw it listed might try for ever.
    Json supported = SupportedRevisions();
    supported.erase(std::remove(supported.begin(), supported.end(), version), supported.end());
    return Failure(id, kUnsupportedVersion,
                   fmt::format("unsupported protocol version; use {}, or start with initialize",
                               kModernRevision),
                   {{"supported", std::move(supported)}, {"requested", version}});
  }
  if (!Member(meta, kCapabilitiesKey).is_object())
    return InvalidParams(id, fmt::format("params._meta needs the object {}", kCapabilitiesKey));
  if (const Json& name = Member(meta, kLevelKey); !name.is_null() && !ParseLevel(name).ok())
    return InvalidParams(id, MessageOf(ParseLevel(name).status()));
  const std::string method = StringMember(request, "method");
  if (std::ranges::find(kRemovedMethods, method) == kRemovedMethods.end()) return std::nullopt;
  return rpc::Failure(id, rpc::Code::kMethodNotFound,
                      fmt::format("MCP {} has no {}", kModernRevision, method));
}

std::string Result(const Terms& terms, const Json& id, Json result) {
  if (terms.is_modern()) {
    result.emplace("resultType", "complete");
    result["_meta"][kServerKey] = ServerInfo();
  }
  return rpc::Result(id, result);
}

std::string CacheableResult(const Terms& terms, const Json& id, Json result, int64_t ttl_ms) {
  if (terms.is_modern()) {
    result["ttlMs"] = ttl_ms;
    result["cacheScope"] = "private";
  }
  return Result(terms, id, std::move(result));
}

std::string InvalidParams(const Json& id, std::string_view message) {
  return rpc::Failure(id, rpc::Code::kInvalidParams, message);
}

std::string ResourceFailure(const Terms& terms, const Json& id, const std::string& uri,
                            bool is_missing, std::string_view message) {
  const int missing =
      terms.is_modern() ? static_cast<int>(rpc::Code::kInvalidParams) : kLegacyResourceNotFound;
  return Failure(id, is_missing ? missing : static_cast<int>(rpc::Code::kInternalError), message,
                 {{"uri", uri}});
}

std::string LogMessage(const Json& request_id, Level level, std::string_view text) {
  return rpc::Notification("notifications/message",
                           {{"level", kLevels[static_cast<size_t>(level)]},
                            {"logger", "tandem"},
                            {"data", text},
                            {"_meta", {{"tandem/requestId", request_id}}}});
}

}  // namespace tandem::mcp
