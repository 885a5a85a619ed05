#pragma once

#include <cstdint>
#include <string_view>

namespace tandem::api {

// About how many tokens a model makes of `text`, erring high.
int64_t EstimateTokens(std::string_view text);

}  // namespace tandem::api
