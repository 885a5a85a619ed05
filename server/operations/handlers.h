// One handler for each operation in protocol/api/catalogue.h. A handler may be run more than once
// for a request, unless it edits.
#pragma once

#include "protocol/api/catalogue.h"

namespace tandem {

class Context;

StatusOr<api::Workspace::Result> Handle(Context& context, const api::Workspace::Params& params);
StatusOr<api::Map::Result> Handle(Context& context, const api::Map::Params& params);
StatusOr<api::Skeleton::Result> Handle(Context& context, const api::Skeleton::Params& params);
StatusOr<api::Symbols::Result> Handle(Context& context, const api::Symbols::Params& params);
StatusOr<api::Read::Result> Handle(Context& context, const api::Read::Params& params);
StatusOr<api::ContextPack::Result> Handle(Context& context, const api::ContextPack::Params& params);
StatusOr<api::Impact::Result> Handle(Context& context, const api::Impact::Params& params);
StatusOr<api::Grep::Result> Handle(Context& context, const api::Grep::Params& params);
StatusOr<api::Files::Result> Handle(Context& context, const api::Files::Params& params);
StatusOr<api::Diagnostics::Result> Handle(Context& context, const api::Diagnostics::Params& params);
StatusOr<api::CountTokens::Result> Handle(Context& context, const api::CountTokens::Params& params);
StatusOr<api::Batch::Result> Handle(Context& context, const api::Batch::Params& params);
StatusOr<api::EditResult> Handle(Context& context, const api::ApplyDiff::Params& params);
StatusOr<api::Rename::Result> Handle(Context& context, const api::Rename::Params& params);
StatusOr<api::History::Result> Handle(Context& context, const api::History::Params& params);
StatusOr<api::EditResult> Handle(Context& context, const api::Undo::Params& params);
StatusOr<api::ShellResult> Handle(Context& context, const api::Shell::Params& params);
StatusOr<api::ShellResult> Handle(Context& context, const api::ShellInput::Params& params);
StatusOr<api::ShellClose::Result> Handle(Context& context, const api::ShellClose::Params& params);
StatusOr<api::Index::Result> Handle(Context& context, const api::Index::Params& params);
StatusOr<api::Doctor::Result> Handle(Context& context, const api::Doctor::Params& params);
StatusOr<api::Hover::Result> Handle(Context& context, const api::Hover::Params& params);

}  // namespace tandem
