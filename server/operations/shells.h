#pragma once

#include <vector>

#include "protocol/api/shell.h"
#include "server/context.h"

namespace tandem {

std::vector<api::ShellInfo> ListShells(Workspace& workspace);

// Succeeds if the policy lets the caller run `command`, or a person has. Otherwise the handler
// returns the failure, and is run again after a yes. `where` is for the question.
Status RequireApprovalToRun(Context& context, const std::string& command, const std::string& where);

}  // namespace tandem
