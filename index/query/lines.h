#pragma once

#include <cstdint>
#include <functional>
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

// The largest file that is read by lines or counted.
inline constexpr uint64_t kMaxStreamedBytes = 512 << 20;

// Gets a text as UTF-8, a piece at a time. Returns whether to go on.
using PieceVisitor = std::function<bool(std::string_view piece)>;
// Gives a text to the visitor, from its start each time that it is called.
using TextStream = std::function<Status(const PieceVisitor& visit)>;

// Reads a file from the disk in pieces, each of whole characters and none ending inside a CRLF.
Status StreamFile(const Root& root, const std::string& path, uint64_t max_bytes,
                  const Cancellation& stop, const PieceVisitor& visit);

// The same for the snapshot's text, which is one piece unless it is too large to be held.
Status StreamText(const Snapshot& snapshot, const std::string& path, const Cancellation& stop,
                  const PieceVisitor& visit);

Lines LinesOf(const Document& document, const LineRequest& request);

StatusOr<Lines> ReadLines(const TextStream& stream, const LineRequest& request);

// A file too large to be held in memory is streamed.
StatusOr<Lines> ReadLines(const Snapshot& snapshot, const std::string& path,
                          const LineRequest& request, const Cancellation& stop);

}  // namespace tandem
