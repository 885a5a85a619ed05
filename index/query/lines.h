#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/model/snapshot.h"

namespace tandem {

struct LineRequest {
  // From 0, both included.
  uint64_t first = 0;
  uint64_t last = UINT64_MAX;
  // Bytes of the first line to pass over.
  uint64_t offset = 0;
  uint64_t max_bytes = UINT64_MAX;
};

struct Lines {
  // Without their line breaks.
  std::vector<std::string> lines;
  uint64_t total = 0;
  // The bytes ran out inside the only line.
  bool ends_mid_line = false;
};

Lines LinesOf(const Document& document, const LineRequest& request);

// A file too large to be held in memory is streamed.
StatusOr<Lines> ReadLines(const Snapshot& snapshot, const std::string& path,
                          const LineRequest& request, const Cancellation& stop);

}  // namespace tandem
