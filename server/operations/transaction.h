// The way from a plan to a committed transaction, which every operation that edits takes.
#pragma once

#include <functional>
#include <string>

#include "editing/change.h"
#include "protocol/api/edits.h"
#include "server/context.h"

namespace tandem {

using Planner = std::function<StatusOr<editing::ChangeSet>(const editing::FileReader&)>;

// Plans on what the caller sees, has that approved, and commits it to the disk and to the editors
// that have unsaved text. Plans again if a file changes in between. Fills in all of `result` but
// its sections.
Status Transact(Context& context, const std::string& description, bool dry_run, const Planner& plan,
                api::EditResult& result);

}  // namespace tandem
