#include "clients/bridge/mcp_subscriptions.h"

#include <nlohmann/json.hpp>

#include "protocol/mcp/resources.h"

namespace tandem {
namespace {

constexpr size_t kMostSubscriptions = 1000;

Json TagOf(const Json& id) { return {{"io.modelcontextprotocol/subscriptionId", id}}; }

std::string TooMany(const Json& id) {
  return mcp::InvalidParams(
      id, fmt::format("the limit of {} subscriptions is reached; end some", kMostSubscriptions));
}

}  // namespace

std::string McpSubscriptions::Change(const Json& request) {
  const Json& id = Member(request, "id");
  if (!MemberAtPath(request, "params.uri").is_string())
    return mcp::InvalidParams(id, "a subscription needs a uri");
  const std::string uri = StringMember(Member(request, "params"), "uri");
  if (Member(request, "method") == "resources/unsubscribe") {
    legacy_.erase(uri);
  } else if (const Status known = mcp::Reading::Of(uri).status(); !known.ok()) {
    return mcp::ResourceFailure({}, id, uri, /*is_missing=*/true, MessageOf(known));
  } else if (legacy_.size() >= kMostSubscriptions) {
    return TooMany(id);
  } else {
    legacy_.insert(uri);
  }
  return rpc::Result(id, Json::object());
}

std::string McpSubscriptions::Listen(const Json& request) {
  const Json& id = Member(request, "id");
  const Json& filter = MemberAtPath(request, "params.notifications");
  const Json& asked = Member(filter, "resourceSubscriptions");
  if (!filter.is_object() || !(asked.is_null() || asked.is_array())) {
    return mcp::InvalidParams(
        id, "notifications must be an object, and its resourceSubscriptions a list of URIs");
  }
  if (asked.size() > kMostSubscriptions || streams_.size() >= kMostSubscriptions)
    return TooMany(id);
  std::set<std::string> uris;
  for (const Json& uri : asked) {
    if (uri.is_string() && mcp::Reading::Of(uri.get<std::string>()).ok())
      uris.insert(uri.get<std::string>());
  }
  // The lists never change, so nothing else is agreed to.
  const Json agreed = uris.empty() ? Json::object() : Json{{"resourceSubscriptions", uris}};
  streams_[rpc::KeyOfId(id)] = std::move(uris);
  return rpc::Notification("notifications/subscriptions/acknowledged",
                           {{"notifications", agreed}, {"_meta", TagOf(id)}});
}

bool McpSubscriptions::Cancel(const Json& id) { return streams_.erase(rpc::KeyOfId(id)) > 0; }

std::set<std::string> McpSubscriptions::Uris() const {
  std::set<std::string> all = legacy_;
  for (const auto& [key, uris] : streams_) all.insert(uris.begin(), uris.end());
  return all;
}

std::vector<std::string> McpSubscriptions::Updates(const std::string& uri) const {
  std::vector<std::string> updates;
  if (legacy_.contains(uri))
    updates.push_back(rpc::Notification(mcp::kResourceUpdated, {{"uri", uri}}));
  for (const auto& [key, uris] : streams_) {
    if (!uris.contains(uri)) continue;
    updates.push_back(rpc::Notification(mcp::kResourceUpdated,
                                        {{"uri", uri}, {"_meta", TagOf(Json::parse(key))}}));
  }
  return updates;
}

}  // namespace tandem
