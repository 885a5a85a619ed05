// The process wrapper for the `claude` client. It needs no daemon, and nothing that goes wrong with
// a patch keeps the client from starting.
#pragma once

#include <string>
#include <vector>

namespace tandem::launch {

// A link to tandem of this name acts as `tandem launch`.
inline constexpr std::string_view kLauncherName = "tandem-launch";

// Returns only if the client cannot be started, with the exit status.
int Launch(std::vector<std::string> arguments);

}  // namespace tandem::launch
