// What a skeleton's mode and filters show, and how a budget ranks that. No rank means not shown.
#pragma once

#include <optional>
#include <vector>

#include "index/lookup/search.h"
#include "index/syntax/landmarks.h"
#include "protocol/api/skeleton.h"

namespace tandem {

bool IsShown(const Import& import, const api::Skeleton::Params& params);

std::optional<size_t> RankOf(const Landmark& mark, const api::Skeleton::Params& params);

// One for each definition. Those that end before `start` are not shown. Whatever encloses a
// definition that is shown is shown too, with no higher rank.
std::vector<std::optional<size_t>> RankDefinitions(const Outlined& file,
                                                   const api::Skeleton::Params& params,
                                                   uint32_t start);

}  // namespace tandem
