// Plans undo and redo, without side effects. Committed, either is a transaction like any other.
//
// Guarantee: only what the transaction changed is reverted. A file that is unchanged since gets
// its old bytes back; any other is merged, and an overlap fails the whole plan with kConflict.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "editing/change.h"
#include "editing/journal.h"

namespace tandem::editing {

struct UndoRequest {
  // Without one, undo steps back and redo forward as in an editor, where a new edit leaves
  // nothing to redo.
  std::optional<uint64_t> transaction;
  bool redo = false;
  // Whose transactions to step through; everyone's if nothing.
  std::optional<std::string> client;
};

StatusOr<ChangeSet> PlanUndo(const Journal& journal, const UndoRequest& request,
                             const FileReader& read);

}  // namespace tandem::editing
