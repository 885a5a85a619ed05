// What single programs destroy. policy.cc finds the programs that a command line runs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/policy/options.h"

namespace tandem::shell {

std::optional<std::string> WhatItDestroys(std::string_view program, Words arguments);

// The same for writing to `path`.
std::optional<std::string> WhatWritingDestroys(std::string_view path);

// From the subcommand on.
Words AfterGitOptions(Words arguments);

}  // namespace tandem::shell
