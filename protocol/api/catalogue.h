// Every operation, in the order in which agents see them.
#pragma once

#include <span>
#include <string_view>

#include "protocol/api/batch.h"
#include "protocol/api/context.h"
#include "protocol/api/count_tokens.h"
#include "protocol/api/diagnostics.h"
#include "protocol/api/edits.h"
#include "protocol/api/files.h"
#include "protocol/api/grep.h"
#include "protocol/api/history.h"
#include "protocol/api/impact.h"
#include "protocol/api/map.h"
#include "protocol/api/read.h"
#include "protocol/api/rename.h"
#include "protocol/api/shell.h"
#include "protocol/api/skeleton.h"
#include "protocol/api/symbols.h"
#include "protocol/api/workspace.h"
#include "protocol/compat/tool_set.h"

namespace tandem::api {

template <class... Ops>
struct OperationList {};

using AllOperations =
    OperationList<Workspace, Map, Skeleton, Symbols, Read, ContextPack, Impact, Grep, Files,
                  Diagnostics, CountTokens, Batch, ApplyDiff, Rename, History, Undo, Shell,
                  ShellInput, ShellClose, Index, Doctor, Hover>;

std::span<const Operation> Catalogue();

// By its name in snake or kebab case, or by another program's name for it. The failure suggests
// the nearest name.
StatusOr<const Operation*> FindOperation(std::string_view name, ToolSet set = ToolSet::kNative);

}  // namespace tandem::api
