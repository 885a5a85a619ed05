#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "protocol/api/problem.h"
#include "server/context.h"

namespace tandem {

// The compiler and test failures in a command's plain output that lie in the workspace's files.
// `folders` are absolute: where the command started and where it ended. It takes no snapshot unless
// it finds one.
std::vector<api::Problem> ProblemsIn(Context& context, std::string_view output,
                                     const std::vector<std::string>& folders);

}  // namespace tandem
