#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/lookup/search.h"

namespace tandem {

struct CountedFile : SnapshotFile {
  OutlineCounts counts;
};

struct Census {
  // Sorted by path.
  std::vector<CountedFile> files;
  // Parsed files, by the name of their language.
  std::map<std::string, size_t> languages;
  size_t source_files = 0;
  size_t symbols = 0;
  size_t imports = 0;
};

// Counts what lies under `scope`. Short of symbols if Search::lacks_outlines() afterwards.
Census TakeCensus(Search& search, const std::string& scope);

// How much of a project a file is. A generated table of constants is no more than a large module.
size_t BulkOf(const CountedFile& file);

// "binary", "larger than 4 MiB" and so on.
std::string DescribeSkip(Skip skip, const ParseLimits& limits);

}  // namespace tandem
