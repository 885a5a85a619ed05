#include "editing/record.h"

#include <array>

namespace tandem::editing {

std::string_view NameOf(State state) {
  constexpr std::array kNames = {"prepared", "committed", "rolled-back", "undone"};
  return kNames[static_cast<size_t>(state)];
}

std::string_view NameOf(Target target) { return target == Target::kDisk ? "disk" : "buffer"; }

std::string_view NameOf(Kind kind) {
  constexpr std::array kNames = {"edit", "undo", "redo"};
  return kNames[static_cast<size_t>(kind)];
}

}  // namespace tandem::editing
