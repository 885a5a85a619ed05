#pragma once

namespace tandem {

struct PatchOptions {
  enum class Action { kStatus, kApply, kRevert };

  Action action = Action::kStatus;
  bool dry_run = false;
};

// Runs the features that the user's settings declare.
int RunPatch(const PatchOptions& options, bool json);

}  // namespace tandem
