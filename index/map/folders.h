#pragma once

#include <string>
#include <vector>

#include "index/query/census.h"
#include "index/roles/standing.h"

namespace tandem {

struct TopFolder {
  std::string path;
  size_t files = 0;
  size_t symbols = 0;
};

// Shares out the files under `scope` among folders, the product's largest first. Folders are split
// two levels deep, while about `room` of them can hold it all. One that only wraps another, as in
// src/main/java/com, is no level.
std::vector<TopFolder> FindTopFolders(const Census& census, const std::string& scope, size_t room);

}  // namespace tandem
