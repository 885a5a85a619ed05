// One handler for each operation in protocol/api/editor.h.
#pragma once

#include "protocol/api/editor.h"

namespace tandem {

class Context;

StatusOr<api::CompareBuffers::Result> Handle(Context& context,
                                             const api::CompareBuffers::Params& params);
StatusOr<api::Counterparts::Result> Handle(Context& context,
                                           const api::Counterparts::Params& params);
StatusOr<api::Highlights::Result> Handle(Context& context, const api::Highlights::Params& params);
StatusOr<api::Renamable::Result> Handle(Context& context, const api::Renamable::Params& params);
StatusOr<api::Calls::Result> Handle(Context& context, const api::Calls::Params& params);
StatusOr<api::Folds::Result> Handle(Context& context, const api::Folds::Params& params);
StatusOr<api::Selections::Result> Handle(Context& context, const api::Selections::Params& params);
StatusOr<api::Completion::Result> Handle(Context& context, const api::Completion::Params& params);

}  // namespace tandem
