// The skeleton of one file, and the rows in it that are not definitions.
#pragma once

#include <optional>

#include "protocol/api/skeleton.h"
#include "server/context.h"

namespace tandem {

api::SymbolInfo DescribeImport(const Import& import, const Document& document);

// Any thread may call this.
api::Skeleton::File SkeletonOf(Search& search, const Outlined& file,
                               const api::Skeleton::Params& params, bool with_landmarks);

struct MarkedPlace {
  DocumentPtr document;
  api::SymbolInfo symbol;
};

// The route, dependency, table, test or import that `target` names by its id, or the route that it
// names in the file at `written_path`. Nothing if it names something else.
StatusOr<std::optional<MarkedPlace>> FindMarkedPlace(Context& context,
                                                     const api::TargetParams& target,
                                                     const std::string& written_path);

}  // namespace tandem
