#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tandem::shell {

// Why a command line needs approval, such as "rm -rf removes recursively"; nothing if it does not.
// Any thread may call it.
std::optional<std::string> WhyDestructive(std::string_view command);

}  // namespace tandem::shell
