// The symbols that a file or a change is made of.
#pragma once

#include <vector>

#include "index/impact/callers.h"
#include "index/query/changes.h"

namespace tandem {

// Those that code in other files may name.
std::vector<Seed> SeedsOfFile(Search& search, const Outlined& file);

// Those whose lines were added, changed or removed.
StatusOr<std::vector<Seed>> SeedsOfChange(Search& search, const ChangedFile& change);

}  // namespace tandem
