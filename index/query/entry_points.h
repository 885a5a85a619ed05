#pragma once

#include <string>
#include <vector>

#include "index/query/census.h"

namespace tandem {

// The files where programs start or libraries open, likeliest first: those that define `main`,
// Python scripts, and files with the names that their languages give to a package's front door.
std::vector<std::string> FindEntryPoints(Search& search, const Census& census,
                                         const std::string& scope, size_t most);

}  // namespace tandem
