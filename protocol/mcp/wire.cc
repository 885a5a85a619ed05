#include "protocol/mcp/wire.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>

#include "protocol/api/schema.h"
#include "protocol/compat/families.h"
#include "protocol/mcp/request.h"
#include "protocol/version.h"

namespace tandem::mcp {
namespace {

constexpr std::string_view kAnnotationsSince = "2025-03-26";
constexpr std::string_view kBatchesUntil = "2025-06-18";
constexpr std::string_view kTitlesSince = "2025-06-18";
constexpr std::array<std::string_view, 4> kRevisions = {"2024-11-05", kAnnotationsSince,
                                                        kBatchesUntil, kLatestRevision};

// "Apply diff" for apply_diff.
std::string TitleOf(std::string_view name) {
  std::string title(name);
  std::ranges::replace(title, '_', ' ');
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

Json DescribeTool(const api::Operation& operation, std::string_view revision) {
  const api::Spec& spec = operation.spec;
  Json tool = {{"name", spec.name},
               {"description", spec.summary},
               {"inputSchema", api::SchemaOf(operation.make_form()->fields)}};
  if (compat::AsTranslation(operation) == nullptr)
    tool["inputSchema"] = api::BriefSchema(tool["inputSchema"]);
  if (revision >= kAnnotationsSince) {
    const bool reads = spec.permission == api::Permission::kRead;
    tool["annotations"] = {{"readOnlyHint", reads},
                           {"destructiveHint", !reads},
                           {"idempotentHint", reads},
                           {"openWorldHint", spec.open_world}};
    (revision >= kTitlesSince ? tool : tool["annotations"])["title"] = TitleOf(spec.name);
  }
  return tool;
}

}  // namespace

std::string_view NegotiateRevision(std::string_view requested) {
  // A draft of the first revision, which some clients still name.
  if (requested == "2024-10-07") return kRevisions.front();
  const auto* known = std::find(kRevisions.begin(), kRevisions.end(), requested);
  return known == kRevisions.end() ? kLatestRevision : *known;
}

Json SupportedRevisions() {
  Json revisions = Json::array({kModernRevision});
  for (auto at = kRevisions.rbegin(); at != kRevisions.rend(); ++at) revisions.push_back(*at);
  return revisions;
}

Status CheckBatchSize(std::string_view revision, size_t messages) {
  constexpr size_t kMost = 100;
  if (revision >= kBatchesUntil)
    return Error(ErrorCode::kInvalidInput, "MCP {} has no batches", revision);
  if (messages == 0 || messages > kMost)
    return Error(ErrorCode::kInvalidInput, "a batch must hold 1 to {} messages", kMost);
  return OkStatus();
}

Json ServerInfo() { return {{"name", "tandem"}, {"version", ProductVersion()}}; }

Json ToolList(std::string_view revision, api::Rights rights, ToolSet set) {
  Json tools = Json::array();
  for (const api::Operation* operation : compat::ListedTools(set, rights))
    tools.push_back(DescribeTool(*operation, revision));
  return {{"tools", std::move(tools)}};
}

Json ToolResult(api::Reply reply) {
  Json result = {{"isError", reply.is_error},
                 {"content", Json::array({{{"type", "text"}, {"text", std::move(reply.text)}}})}};
  if (reply.structured != nullptr) result["structuredContent"] = std::move(*reply.structured);
  if (reply.transaction) result["_meta"] = {{"tandem/transaction", *reply.transaction}};
  if (reply.is_error && reply.is_report) result["_meta"] = {{"tandem/report", true}};
  if (reply.exit_status) result["_meta"] = {{"tandem/exitStatus", *reply.exit_status}};
  return result;
}

}  // namespace tandem::mcp
