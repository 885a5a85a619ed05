#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace tandem {

// Which tools a client is offered (`--tools`). It may call the others too.
enum class ToolSet { kNative, kCodebone, kVscode, kAll };

// In the order of the enum's values.
inline constexpr std::array<std::string_view, 4> kToolSetNames = {"native", "codebone", "vscode",
                                                                  "all"};

// Native for any other name.
inline ToolSet ToolSetNamed(std::string_view name) {
  const auto* known = std::find(kToolSetNames.begin(), kToolSetNames.end(), name);
  return known == kToolSetNames.end() ? ToolSet::kNative
                                      : static_cast<ToolSet>(known - kToolSetNames.begin());
}

}  // namespace tandem
