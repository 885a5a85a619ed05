// What to tell a caller whose path does not exist.
#pragma once

#include <string>

#include "server/context.h"

namespace tandem {

// To follow the failure's message: "; did you mean a.py?", or which argument takes what was
// written as a path. Empty if there is nothing to say.
std::string AdviceOnMissingPath(Context& context, const std::string& path);

}  // namespace tandem
