// A language server's version of a renaming.
#pragma once

#include "index/rename/renaming.h"
#include "server/context.h"

namespace tandem {

// Puts the server's edits in the place of those in `renaming`, and lists as unresolved the names
// that it left. Returns false, and changes nothing, if no server gave a usable answer in time.
// Fails if the server refuses the new name, and while the request has to wait.
StatusOr<bool> RenameByServer(Context& context, rename::Renaming& renaming);

}  // namespace tandem
