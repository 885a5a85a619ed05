// Other programs' tools, for code that handles them like tandem's own.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "protocol/api/reply.h"
#include "protocol/compat/tool_set.h"

namespace tandem::compat {

struct Translation;

// Those that have the name of a native tool count only in a set that lists their family.
std::vector<const api::Operation*> Translations(ToolSet set);

// Null for a native operation.
const Translation* AsTranslation(const api::Operation& operation);

// What `tools/list` offers, in order.
std::vector<const api::Operation*> ListedTools(ToolSet set, api::Rights rights);

// The reply to a failed call of `name`, if its family has a form of its own for that.
std::optional<api::Reply> OwnFailure(std::string_view name, const Status& failure);

}  // namespace tandem::compat
