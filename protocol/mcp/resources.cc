#include "protocol/mcp/resources.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/base/percents.h"
#include "protocol/base/strings.h"

namespace tandem::mcp {
namespace {

constexpr std::string_view kCodeboneIndex = "codebone_index";
constexpr std::string_view kCodeboneDoctor = "codebone_doctor";

struct Resource {
  bool is_codebone() const { return uri.starts_with("codebone:"); }

  // With one variable in braces if there is an `argument`.
  std::string_view uri;
  std::string_view name;
  std::string_view description;
  std::string_view tool;
  std::string_view argument;
};

constexpr std::string_view kMap = "The project's languages, folders and entry points";
constexpr std::string_view kStatus = "What the index holds";
constexpr std::string_view kConfig = "The settings in force";
constexpr std::string_view kSkeleton = "A file's outline";
constexpr std::string_view kSymbol = "A symbol's source";

constexpr Resource kResources[] = {
    {"tandem://project/map", "map", kMap, "map"},
    {"tandem://project/index-status", "index-status", kStatus, "workspace"},
    {"tandem://config/effective", "config", kConfig, "settings"},
    {"tandem://diagnostics", "diagnostics", "The workspace's errors and warnings", "diagnostics"},
    {"tandem://file/{path}/skeleton", "skeleton", kSkeleton, "skeleton", "path"},
    {"tandem://file/{path}/diagnostics", "file-diagnostics", "A file's errors and warnings",
     "diagnostics", "path"},
    {"tandem://symbol/{symbolId}", "symbol", kSymbol, "read", "symbolId"},
    {"codebone://project/map", "codebone-map", kMap, "codebone_map"},
    {"codebone://project/index-status", "codebone-index-status", kStatus, kCodeboneIndex},
    {"codebone://config/effective", "codebone-config", kConfig, kCodeboneDoctor},
    {"codebone://file/{encodedPath}/skeleton", "codebone-skeleton", kSkeleton, "codebone_skeleton",
     "path"},
    {"codebone://symbol/{encodedSymbolId}", "codebone-symbol", kSymbol, "codebone_read",
     "symbolId"}};

Json Describe(ToolSet set, bool templates) {
  Json list = Json::array();
  for (const Resource& resource : kResources) {
    if (set != ToolSet::kAll && resource.is_codebone() != (set == ToolSet::kCodebone)) continue;
    // codebone lists its templates among its resources.
    if (resource.argument.empty() ? templates : !templates && !resource.is_codebone()) continue;
    list.push_back({{templates ? "uriTemplate" : "uri", resource.uri},
                    {"name", resource.name},
                    {"description", resource.description},
                    {"mimeType", "application/json"}});
  }
  return list;
}

// What stands in `uri` for the variable in `pattern`; empty if they do not match.
std::string_view Match(std::string_view pattern, std::string_view uri) {
  const std::string_view head = pattern.substr(0, pattern.find('{'));
  const std::string_view tail = pattern.substr(pattern.find('}') + 1);
  if (!uri.starts_with(head)) return "";
  uri.remove_prefix(head.size());
  return uri.ends_with(tail) ? uri.substr(0, uri.size() - tail.size()) : "";
}

}  // namespace

Json ResourceList(ToolSet set) { return {{"resources", Describe(set, /*templates=*/false)}}; }

Json ResourceTemplateList(ToolSet set) {
  return {{"resourceTemplates", Describe(set, /*templates=*/true)}};
}

bool IsResourceTemplate(std::string_view uri_template) {
  return std::ranges::find(kResources, uri_template, &Resource::uri) != std::end(kResources);
}

StatusOr<Reading> Reading::Of(std::string_view uri) {
  for (const Resource& resource : kResources) {
    if (resource.argument.empty()) {
      if (uri == resource.uri) return Reading{resource.tool};
    } else if (const std::string_view value = Match(resource.uri, uri); !value.empty()) {
      return Reading{resource.tool, resource.argument, DecodePercents(value)};
    }
  }
  return Error(ErrorCode::kPathNotFound,
               "there is no resource {}; see resources/list and resources/templates/list",
               Abbreviate(uri, 200));
}

Json Reading::Arguments() const {
  Json arguments = Json::object();
  if (!argument.empty()) arguments[argument] = value;
  if (!tool.starts_with("codebone_")) {
    arguments["format"] = "json";
  } else if (argument == "symbolId") {
    arguments["path"] = value.substr(0, value.find('#'));
  }
  return arguments;
}

std::string Reading::TextOf(api::Reply reply) const {
  if (reply.structured == nullptr) return std::move(reply.text);
  Json& envelope = *reply.structured;
  if (!tool.starts_with("codebone_")) return DumpJson(envelope);
  // codebone's resources are bare payloads.
  Json data = std::move(envelope["data"]);
  envelope.erase("data");
  if (tool == kCodeboneIndex) {
    envelope["exists"] = true;
    envelope["manifest"] = std::move(data);
    return DumpJson(envelope);
  }
  if (tool != kCodeboneDoctor) return DumpJson(data);
  data["config"]["schemaVersion"] = envelope["schemaVersion"];
  return DumpJson(data["config"]);
}

}  // namespace tandem::mcp
