// The CC_* variables. A wrong value gets a warning, and its default.
#pragma once

#include <string>

namespace tandem::launch {

bool IsSwitchedOn(const char* name, bool by_default);
// "summarized" or "omitted".
std::string ThinkingDisplay();

}  // namespace tandem::launch
