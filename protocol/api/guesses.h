// What someone meant by a name that tandem does not have. Models and people bring the words of
// other tools, which no comparison of spellings finds.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace tandem::api {

// One of `names`, the arguments of one tool.
std::optional<std::string_view> GuessArgument(std::string_view said,
                                              std::span<const std::string_view> names);

// One of `names`, which are tools or commands, in snake or kebab case.
std::optional<std::string_view> GuessTool(std::string_view said,
                                          std::span<const std::string_view> names);

}  // namespace tandem::api
