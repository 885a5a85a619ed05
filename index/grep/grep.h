// Finds the lines that match a pattern. It counts those of every file first, and then reads again
// just the files on the page, so that its memory does not grow with the number of hits.
#pragma once

#include <string>
#include <vector>

#include "index/grep/line_pattern.h"
#include "index/lookup/search.h"

namespace tandem {

struct GrepRequest {
  // A file or folder, which is searched even if it is ignored.
  std::string scope;
  // With `!` in front, the files to leave out.
  std::string glob;
  uint64_t context = 0;
  uint64_t offset = 0;
  uint64_t limit = UINT32_MAX;
  bool use_index = true;
};

struct GrepHit {
  bool operator==(const GrepHit&) const = default;

  std::string path;
  // From 0. The column is that of the line's first match, in UTF-16 units.
  uint64_t line = 0;
  uint64_t column = 0;
  // A long line is clipped around the match.
  std::string text;
  std::string enclosing;
  std::vector<std::string> before;
  std::vector<std::string> after;
};

struct GrepHits {
  // Product code first, then by path and line.
  std::vector<GrepHit> page;
  uint64_t total = 0;
  size_t files_with_hits = 0;
  // Before and after narrowing.
  size_t files_in_scope = 0;
  size_t files_read = 0;
};

// Fails only if `scope` is a file that cannot be searched. `search` is told of other such files,
// and if time runs out. `cancellation` has no deadline: what was found in time is still fetched.
StatusOr<GrepHits> Grep(Search& search, const LinePattern& pattern, const GrepRequest& request,
                        const Cancellation& cancellation);

}  // namespace tandem
