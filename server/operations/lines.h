// What the operations that take a range of lines share.
#pragma once

#include <algorithm>

#include "protocol/api/symbol_info.h"
#include "protocol/base/status.h"
#include "protocol/base/strings.h"

namespace tandem {

// `line` counts from 1.
inline Status NoSuchLine(std::string_view path, uint64_t line_count, uint64_t line) {
  return Error(ErrorCode::kInvalidInput, "{} has {}, so there is no line {}", api::ShownPath(path),
               Count(line_count, "line"), line);
}

// Calls `visit(text, line_break)` for each line in a piece of a streamed text, and stops with false
// once that returns false. The break is empty where the piece ends inside a line.
template <class Visit>
bool ForEachLineIn(std::string_view piece, const Visit& visit) {
  const bool has_returns = piece.find('\r') != std::string_view::npos;
  while (!piece.empty()) {
    const size_t end =
        std::min(has_returns ? piece.find_first_of("\r\n") : piece.find('\n'), piece.size());
    const std::string_view line_break =
        piece.substr(end, piece.substr(end).starts_with("\r\n") ? 2 : 1);
    if (!visit(piece.substr(0, end), line_break)) return false;
    piece.remove_prefix(end + line_break.size());
  }
  return true;
}

}  // namespace tandem
