// Prompts, under tandem's names and codebone's. Each is one message that says which tools to call.
#pragma once

#include <string_view>

#include "protocol/compat/tool_set.h"
#include "protocol/json.h"

namespace tandem::mcp {

Json PromptList(ToolSet set);
// Whether it is listed or not.
bool IsPrompt(std::string_view name);
StatusOr<Json> GetPrompt(std::string_view name, const Json& arguments);

}  // namespace tandem::mcp
