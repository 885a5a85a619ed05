#pragma once

#include <optional>

#include "protocol/api/editor.h"
#include "server/context.h"

namespace tandem {

// What the document's language server offers; nothing if none is running, or it is late. Fails as
// AskServer does while the answer is due.
StatusOr<std::optional<api::Completion::Result>> CompleteByServer(
    Context& context, const DocumentPtr& document, const api::Completion::Params& params);

}  // namespace tandem
