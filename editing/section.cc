#include "editing/section.h"

#include <array>

namespace tandem::editing {

std::string_view NameOf(Strategy strategy) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"exact", "normalized", "contextual", "similarity", "symbol", "create", "fill", "insert",
       "to-end", "delete", "move", "mode"});
  static_assert(kNames.size() == static_cast<size_t>(Strategy::kMode) + 1);
  return kNames[static_cast<size_t>(strategy)];
}

}  // namespace tandem::editing
