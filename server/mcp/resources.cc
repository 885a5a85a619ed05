// `resources/read`, and `completion/complete` for the paths in templates and prompts.
#include "protocol/mcp/resources.h"

#include <nlohmann/json.hpp>

#include "protocol/api/catalogue.h"
#include "protocol/mcp/prompts.h"
#include "server/mcp/mcp_session.h"

namespace tandem {
namespace {

constexpr size_t kMostCompletions = 100;
constexpr int64_t kMostEntriesConsidered = 100'000;

// Whether the fault is in the URI.
bool IsMissing(const Status& failure) {
  using enum ErrorCode;
  const ErrorCode code = CodeOf(failure);
  return code == kPathNotFound || code == kSymbolNotFound || code == kPathOutsideRoot ||
         code == kInvalidInput || code == kAmbiguousSymbol || code == kUnsupportedFormat ||
         code == kPermissionDenied;
}

// `entries` are those of the tool `files`.
Json Completions(const Json& entries, std::string_view typed) {
  Json values = Json::array();
  size_t total = 0;
  for (const Json& entry : entries) {
    const std::string path = StringMember(entry, "path");
    if (path.starts_with(typed) && ++total <= kMostCompletions)
      values.push_back(Member(entry, "type") == "directory" ? path + '/' : path);
  }
  return {{"completion",
           {{"values", values}, {"total", total}, {"hasMore", total > kMostCompletions}}}};
}

}  // namespace

void McpSession::ReadResource(const Json& id, const Json& params, const mcp::Terms& terms) {
  if (!Member(params, "uri").is_string())
    return Send(mcp::InvalidParams(id, "resources/read needs a uri"));
  const std::string uri = StringMember(params, "uri");
  const Request request = Begin(id);
  const auto respond = [=, this](const StatusOr<std::string>& text) {
    End(id);
    if (request.cancellation.cancelled()) return;
    if (!text.ok()) {
      return Send(
          mcp::ResourceFailure(terms, id, uri, IsMissing(text.status()), MessageOf(text.status())));
    }
    const Json content = {{"uri", uri}, {"mimeType", "application/json"}, {"text", *text}};
    Send(mcp::CacheableResult(terms, id, {{"contents", Json::array({content})}}, /*ttl_ms=*/0));
  };
  resources_->Read(uri, request, WhileAlive(respond));
}

void McpSession::Complete(const Json& id, const Json& params, const mcp::Terms& terms) {
  const Json& ref = Member(params, "ref");
  if (!mcp::IsPrompt(StringMember(ref, "name")) &&
      !mcp::IsResourceTemplate(StringMember(ref, "uri")))
    return Send(mcp::InvalidParams(id, "ref must name a prompt or a resource template"));
  const Json& name = MemberAtPath(params, "argument.name");
  if (name != "path" && name != "encodedPath")
    return Send(mcp::Result(terms, id, Completions(Json::array(), "")));

  const std::string typed = StringMember(Member(params, "argument"), "value");
  const Request request = Begin(id);
  const auto respond = [=, this](const api::Reply& reply) {
    End(id);
    if (request.cancellation.cancelled()) return;
    const Json& entries = MemberAtPath(*reply.structured, "data.entries");
    Send(mcp::Result(terms, id, Completions(entries, typed)));
  };
  services_.dispatcher.CallTool(
      **api::FindOperation(api::Files::kSpec.name), request,
      {{"path", ParentOf(typed)}, {"limit", kMostEntriesConsidered}, {"format", "json"}},
      WhileAlive(respond));
}

}  // namespace tandem
