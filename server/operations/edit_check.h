// Finds the problems that an edit introduced, in its files and their closest dependents.
//
// A server is asked about the files as they were and then as they are, so the comparison never
// rests on what it happened to say earlier.
#pragma once

#include "editing/change.h"
#include "protocol/api/edits.h"
#include "server/context.h"

namespace tandem {

// Call on the edit thread just before a commit.
void PrepareEditCheck(Context& context, const editing::ChangeSet& changes);

// Fills in `result.diagnostics` if the request has acted. It waits as Context::WaitFor does.
Status CheckEdit(Context& context, api::EditResult& result);

}  // namespace tandem
