#pragma once

#include "protocol/api/reply.h"

namespace tandem {

class Context;

// Runs the operation's handler on the arguments in `form`, and fits its result to the budget.
StatusOr<api::Reply> RunTool(const api::Operation& operation, const api::Form& form,
                             Context& context);

}  // namespace tandem
