#include "editing/recovery.h"

#include "protocol/base/strings.h"

namespace tandem::editing {

std::string Describe(const Recovery& recovery) {
  std::string text =
      recovery.status.ok()
          ? fmt::format("rolled back the unfinished transaction {}", recovery.transaction)
          : fmt::format("could not roll back the unfinished transaction {} ({})",
                        recovery.transaction, MessageOf(recovery.status));
  if (!recovery.restored.empty()) text += "; restored " + Join(recovery.restored, ", ");
  for (const Rescue& rescue : recovery.rescued) {
    text += fmt::format("; what {} held is saved as {}", rescue.path, rescue.copy);
  }
  if (!recovery.left.empty())
    text += "; changed since, so left alone: " + Join(recovery.left, ", ");
  if (!recovery.in_editors.empty()) {
    text += "; an editor may still have its part, in " + Join(recovery.in_editors, ", ");
  }
  return text;
}

}  // namespace tandem::editing
