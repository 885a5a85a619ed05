// Resources, under `tandem://` and `codebone://`. Each is another name for a call of a tool.
#pragma once

#include <string>
#include <string_view>

#include "protocol/api/reply.h"
#include "protocol/compat/tool_set.h"
#include "protocol/json.h"

namespace tandem::mcp {

// A bridge's notification of all the `uris` that its client subscribes to. The daemon then sends
// kResourceUpdated for them.
inline constexpr std::string_view kWatchResources = "tandem/resources/watch";
inline constexpr std::string_view kResourceUpdated = "notifications/resources/updated";

Json ResourceList(ToolSet set);
Json ResourceTemplateList(ToolSet set);
bool IsResourceTemplate(std::string_view uri_template);

// How to read one resource, whether it is listed or not.
struct Reading {
  static StatusOr<Reading> Of(std::string_view uri);

  Json Arguments() const;
  // The resource's text, from the tool's reply.
  std::string TextOf(api::Reply reply) const;

  std::string_view tool;
  // The URI's variable part, if it has one.
  std::string_view argument;
  std::string value;
};

}  // namespace tandem::mcp
