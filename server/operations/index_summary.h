// What `workspace`, `index` and `doctor` tell of the index.
#pragma once

#include "index/query/census.h"
#include "protocol/api/workspace.h"
#include "server/context.h"

namespace tandem {

api::IndexSummary SummariseIndex(Context& context, const Census& census);

api::Index::Details DetailIndex(Context& context, const Census& census);

}  // namespace tandem
