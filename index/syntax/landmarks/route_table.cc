#include "index/syntax/landmarks/route_table.h"

#include <fmt/format.h>

#include "protocol/base/strings.h"

namespace tandem::syntax {
namespace {

// Also ends a cycle.
constexpr int kMostMounts = 8;

std::string Prefixed(std::string_view prefix, const std::string& path) {
  if (prefix.empty()) return path;
  if (path.empty()) return std::string(prefix);
  if (prefix.ends_with('/')) prefix.remove_suffix(1);
  return fmt::format("{}{}{}", prefix, path.starts_with('/') ? "" : "/", path);
}

}  // namespace

size_t RouteTable::IndexOf(std::string_view name) {
  const auto [entry, is_new] = indexes_.emplace(name, routers_.size());
  if (is_new) routers_.emplace_back();
  return entry->second;
}

void RouteTable::Declare(std::string_view name, std::string prefix) {
  if (name.empty()) return;
  // A function above may have used it already.
  if (IsDeclared(name)) indexes_.erase(name);
  routers_[IndexOf(name)].declared = true;
  SetPrefix(name, std::move(prefix));
}

bool RouteTable::IsDeclared(std::string_view name) const {
  const auto found = indexes_.find(name);
  return found != indexes_.end() && routers_[found->second].declared;
}

void RouteTable::SetPrefix(std::string_view name, std::string prefix) {
  if (!name.empty()) routers_[IndexOf(name)].prefix = std::move(prefix);
}

void RouteTable::Mount(std::string_view name, std::string_view parent, std::string at) {
  if (name.empty() || name == parent) return;
  const size_t parent_index = IndexOf(parent);
  Router& router = routers_[IndexOf(name)];
  if (router.parent) return;
  router.parent = parent_index;
  router.mounted_at = std::move(at);
}

void RouteTable::Add(Route route) {
  const size_t router = IndexOf(route.router);
  for (char& c : route.method) c = IsLower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  if (route.method == "*") route.method = "ALL";
  routes_.emplace_back(router, std::move(route));
}

void RouteTable::AppendTo(std::vector<Landmark>& found) const {
  for (const auto& [own, route] : routes_) {
    std::string path = route.path;
    std::optional<size_t> index = own;
    for (int mounts = 0; index && mounts < kMostMounts; ++mounts) {
      const Router& router = routers_[*index];
      path = Prefixed(router.mounted_at, Prefixed(router.prefix, path));
      index = router.parent;
    }
    const std::string name = fmt::format("{} {}", route.method, path.empty() ? "/" : path);
    found.push_back({.kind = SymbolKind::kRoute,
                     .name = name,
                     .source = route.handler,
                     .signature = route.handler.empty() ? name : name + " -> " + route.handler,
                     .place = route.place,
                     .extent = route.extent});
  }
}

bool IsHttpMethod(std::string_view word) {
  return IsOneOf(word, {"get", "post", "put", "patch", "delete", "head", "options", "trace"});
}

}  // namespace tandem::syntax
