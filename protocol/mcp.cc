#include "protocol/mcp.h"

#include <array>
#include <nlohmann/json.hpp>

#include "protocol/api/schema.h"
#include "protocol/compat/families.h"
#include "protocol/version.h"

namespace tandem::mcp {
namespace {

constexpr std::string_view kAnnotationsSince = "2025-03-26";
constexpr std::string_view kBatchesUntil = "2025-06-18";
constexpr std::array<std::string_view, 4> kRevisions = {"2024-11-05", kAnnotationsSince,
                                                        kBatchesUntil, kLatestRevision};

constexpr std::string_view kInstructions =
    "tandem has a live index of this workspace, including text that the user has not saved yet. "
    "Prefer it to grep and to reading whole files: map to get your bearings, symbols to find a "
    "definition or its uses, skeleton for a file's outline, read for one symbol or some lines. "
    "Edit with apply_diff, which applies whole or not at all and which undo reverts.";

Json DescribeTool(const api::Operation& operation, std::string_view revision) {
  const api::Spec& spec = operation.spec;
  Json tool = {{"name", spec.name},
               {"description", spec.summary},
               {"inputSchema", api::SchemaOf(operation.make_form()->fields)}};
  if (revision >= kAnnotationsSince) {
    const bool reads = spec.permission == api::Permission::kRead;
    tool["annotations"] = {{"readOnlyHint", reads},
                           {"destructiveHint", !reads},
                           {"idempotentHint", reads},
                           {"openWorldHint", spec.open_world}};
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

bool AllowsBatches(std::string_view revision) { return revision < kBatchesUntil; }

Json InitializeResult(std::string_view revision) {
  return {{"protocolVersion", revision},
          {"capabilities", {{"tools", Json::object()}}},
          {"serverInfo", {{"name", "tandem"}, {"version", ProductVersion()}}},
          {"instructions", kInstructions}};
}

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
