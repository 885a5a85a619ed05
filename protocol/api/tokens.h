#pragma once

#include <cstdint>
#include <string_view>

namespace tandem::api {

// About how many tokens a model makes of `text`, erring high.
int64_t EstimateTokens(std::string_view text);

// Whether that is at most `budget`. It reads no more of `text` than it takes to tell.
bool FitsBudget(std::string_view text, int64_t budget);

}  // namespace tandem::api
