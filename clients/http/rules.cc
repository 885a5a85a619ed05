#include "clients/http/rules.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/base/base64.h"
#include "protocol/base/strings.h"
#include "protocol/jsonrpc.h"
#include "protocol/mcp/request.h"

namespace tandem::http {
namespace {

constexpr int kHeaderMismatch = -32020;
constexpr int kMissingCapability = -32021;
constexpr int kUnsupportedVersion = -32022;

const Json& VersionIn(const Json& message) {
  return Member(MemberAtPath(message, "params._meta"), "io.modelcontextprotocol/protocolVersion");
}

Response BadRequest(const Json& message, int code, std::string_view reason, Json data = {}) {
  Json response = {{"jsonrpc", "2.0"}, {"error", {{"code", code}, {"message", reason}}}};
  if (rpc::KindOf(message) == rpc::Kind::kRequest) response["id"] = message["id"];
  if (!data.is_null()) response["error"]["data"] = std::move(data);
  return JsonResponse(400, DumpJson(response));
}

// "text/plain", of "Text/Plain; charset=utf-8".
std::string MediaType(std::string_view value) {
  return ToLower(Trim(value.substr(0, value.find(';'))));
}

// Nothing if it is malformed.
std::optional<std::string> Decoded(std::string_view value) {
  constexpr std::string_view kOpening = "=?base64?";
  constexpr std::string_view kClosing = "?=";
  if (!std::ranges::all_of(value, [](char c) { return c == '\t' || (c >= ' ' && c <= '~'); }))
    return std::nullopt;
  if (!value.starts_with(kOpening) || !value.substr(kOpening.size()).ends_with(kClosing))
    return std::string(value);
  value = value.substr(kOpening.size(), value.size() - kOpening.size() - kClosing.size());
  // The decoder would forgive missing padding, and spaces.
  const std::optional<std::string> bytes = FromBase64(value);
  return bytes && ToBase64(*bytes) == value ? bytes : std::nullopt;
}

std::optional<Response> CheckMirrors(const Request& request, const Json& message) {
  const std::string method = StringMember(message, "method");
  std::vector<std::pair<std::string_view, Json>> mirrors = {
      {"MCP-Protocol-Version", VersionIn(message)}, {"Mcp-Method", method}};
  if (method == "tools/call" || method == "prompts/get")
    mirrors.emplace_back("Mcp-Name", MemberAtPath(message, "params.name"));
  if (method == "resources/read")
    mirrors.emplace_back("Mcp-Name", MemberAtPath(message, "params.uri"));
  for (const auto& [name, expected] : mirrors) {
    const auto header = request.headers.find(ToLower(name));
    // With neither, the fault is the body's.
    if (header == request.headers.end() && !expected.is_string()) continue;
    const bool is_there = header != request.headers.end();
    const std::optional<std::string> given = !is_there            ? std::nullopt
                                             : name == "Mcp-Name" ? Decoded(header->second)
                                                                  : header->second;
    if (given && expected == *given) continue;
    return BadRequest(message, kHeaderMismatch,
                      fmt::format("the {} header is {}; it must be {}, as in the body", name,
                                  is_there ? DumpJson(Abbreviate(header->second, 100)) : "missing",
                                  Abbreviate(DumpJson(expected), 100)));
  }
  return std::nullopt;
}

}  // namespace

Response JsonResponse(int status, std::string body) {
  return {status, {{"Content-Type", "application/json"}}, std::move(body)};
}

Response Refusal(int status, std::string_view reason) {
  Response response = BadRequest(
      Json(),
      static_cast<int>(status < 500 ? rpc::Code::kInvalidRequest : rpc::Code::kInternalError),
      reason);
  response.status = status;
  return response;
}

int StatusOf(const Json& response) {
  const int64_t code = IntegerMember(Member(response, "error"), "code").value_or(0);
  if (code == static_cast<int>(rpc::Code::kMethodNotFound)) return 404;
  return code == kMissingCapability || code == kUnsupportedVersion ? 400 : 200;
}

bool Accepts(const Request& request, std::string_view type) {
  const std::string accept = request.Header("accept");
  const std::string family = fmt::format("{}/*", type.substr(0, type.find('/')));
  return accept.empty() || std::ranges::any_of(Split(accept, ','), [&](std::string_view item) {
           const std::string range = MediaType(item);
           return range == type || range == family || range == "*/*";
         });
}

std::optional<Response> CheckForm(const Request& request) {
  if (request.path != "/mcp" && request.path != "/mcp/") return Refusal(404, "MCP is at /mcp");
  const bool is_post = request.method == "POST";
  const bool needs_session = request.method == "GET" || request.method == "DELETE";
  const bool only_posts =
      IsModern(request, Json()) || (needs_session && request.Header(kSessionHeader).empty());
  if (!is_post && (only_posts || !needs_session)) {
    Response response = Refusal(405, "send messages by POST; GET and DELETE are for a session");
    response.headers.emplace_back("Allow", only_posts ? "POST" : "GET, POST, DELETE");
    return response;
  }
  if (is_post && MediaType(request.Header("content-type")) != "application/json")
    return Refusal(415, "the Content-Type header must be application/json");
  if (request.method != "DELETE" && !Accepts(request, "text/event-stream") &&
      !(is_post && Accepts(request, "application/json")))
    return Refusal(406, "the Accept header must list application/json and text/event-stream");
  return std::nullopt;
}

bool IsModern(const Request& request, const Json& message) {
  if (mcp::Terms::OfRequest(message, {}).is_modern()) return true;
  return request.Header(kVersionHeader) == mcp::kModernRevision &&
         Member(message, "method") != "initialize";
}

std::optional<Response> CheckHeaders(const Request& request, const Json& message) {
  if (IsModern(request, message) && rpc::KindOf(message) == rpc::Kind::kRequest) {
    if (!VersionIn(message).is_string()) {
      return BadRequest(message, static_cast<int>(rpc::Code::kInvalidParams),
                        "params._meta needs the string io.modelcontextprotocol/protocolVersion");
    }
    if (std::optional<Response> refusal = CheckMirrors(request, message)) return refusal;
    std::optional<std::string> refusal = mcp::Refusal(message);
    if (!refusal) return std::nullopt;
    const int status = std::max(400, StatusOf(Json::parse(*refusal)));
    return JsonResponse(status, *std::move(refusal));
  }
  const std::string version = request.Header(kVersionHeader);
  if (version.empty() || version == mcp::kModernRevision ||
      mcp::NegotiateRevision(version) == version)
    return std::nullopt;
  return BadRequest(message, kUnsupportedVersion, "unsupported MCP-Protocol-Version",
                    {{"supported", mcp::SupportedRevisions()}, {"requested", version}});
}

}  // namespace tandem::http
