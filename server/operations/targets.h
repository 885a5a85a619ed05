// From a request's target to the index's symbols, and from those to a result's.
#pragma once

#include "index/query/target.h"
#include "protocol/api/symbol_info.h"
#include "server/context.h"

namespace tandem {

api::SymbolInfo Describe(const Symbol& symbol, std::string symbol_id);
api::SymbolInfo Describe(const Symbol& symbol);

StatusOr<Target> TargetOf(Context& context, const api::TargetParams& target,
                          const std::string& written_path);

// Whatever the target may mean, which can be nothing. It may wait, as Context::WaitFor does.
StatusOr<Resolution> ResolveTarget(Context& context, const api::TargetParams& target,
                                   const std::string& written_path);

// Call for a reply that lists the uses of `name`, to warn of the templates that hold it.
void WarnOfTemplates(Context& context, std::string_view name, const std::string& scope);

// Fails with near names if there is no candidate.
Status RequireAny(Context& context, const Resolution& resolution);
// Also fails, listing them, if there are several.
Status RequireOne(Context& context, const Resolution& resolution);

}  // namespace tandem
