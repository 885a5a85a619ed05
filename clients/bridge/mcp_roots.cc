#include "clients/bridge/mcp_roots.h"

#include <nlohmann/json.hpp>

#include "clients/find_root.h"
#include "clients/trust.h"
#include "protocol/base/environment.h"
#include "protocol/jsonrpc.h"
#include "protocol/locations.h"
#include "protocol/lsp.h"

namespace tandem {
namespace {

bool IsProject(const StatusOr<Root>& root) {
  return root.ok() && (Exists(root->Absolute(".git")) || Exists(root->Absolute(kProjectSettings)));
}

std::optional<Root> FirstUsable(const Json& roots) {
  const StatusOr<UserLocations> user = UserLocations::FromEnvironment();
  for (const Json& listed : roots) {
    const std::optional<std::string> path = lsp::PathOfUri(StringMember(listed, "uri"));
    if (!path || !user.ok()) continue;
    if (StatusOr<Root> root = FindRoot(*path, user->home); root.ok()) return *std::move(root);
  }
  return std::nullopt;
}

}  // namespace

McpRoots::McpRoots(StatusOr<Root> found, bool is_guess)
    : found_(std::move(found)), is_open_(is_guess && !IsProject(found_)), root_(found_) {}

std::string McpRoots::Ask() {
  ++requests_;
  awaited_ = true;
  return rpc::Request(RequestId(), "roots/list", Json());
}

bool McpRoots::OnResponse(const Json& response) {
  if (requests_ == 0 || Member(response, "id") != RequestId()) return false;
  awaited_ = false;
  if (const Json& roots = MemberAtPath(response, "result.roots"); roots.is_array()) {
    const std::optional<Root> listed = FirstUsable(roots);
    root_ = listed ? *listed : found_;
  }
  return true;
}

std::string McpRoots::RequestId() const { return fmt::format("tandem/roots/{}", requests_); }

}  // namespace tandem
