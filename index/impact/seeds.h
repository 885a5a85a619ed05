// The symbols that a file or a change is made of.
#pragma once

#include <vector>

#include "index/impact/callers.h"
#include "index/query/changes.h"

namespace tandem {

// Those that code in other files may name.
std::vector<Seed> SeedsOfFile(Search& search, const Outlined& file);

// Those that the lines from `first` to `last`, counted from 0, belong to.
std::vector<Seed> SeedsOfLines(Search& search, const Outlined& file, uint64_t first, uint64_t last);

// Those whose lines were added, changed or removed.
StatusOr<std::vector<Seed>> SeedsOfChange(Search& search, const ChangedFile& change);

}  // namespace tandem
