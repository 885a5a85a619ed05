// What tandem tells a language server of itself and of its settings.
#pragma once

#include "clients/language/kind.h"
#include "protocol/json.h"

namespace tandem::language {

Json InitializeParams(const Launch& launch);
Json WorkspaceFolders(const Launch& launch);
// The answer to `workspace/configuration`.
Json Configuration(const Launch& launch, const Json& params);

}  // namespace tandem::language
