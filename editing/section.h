#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/status.h"

namespace tandem::editing {

// As an end line: through the end of the file.
inline constexpr int64_t kEndOfFile = -1;

// Where a section that names a symbol puts its text.
enum class SymbolPosition { kReplace, kBefore, kAfter };

// One replacement. Text is UTF-8 and is taken literally.
struct Section {
  std::string path;
  std::string search;
  std::string replace;
  // Counted from 1, in the file as it was before any section. They place a section whose `search`
  // is empty and choose among equal matches, but never override the text.
  std::optional<int64_t> start_line;
  std::optional<int64_t> end_line;
  bool replace_all = false;

  // In place of `search`: a plain or qualified name, or a symbol's id.
  std::string symbol;
  SymbolPosition position = SymbolPosition::kReplace;
  // A larger file is not parsed to find it.
  uint64_t max_parsed_bytes = UINT64_MAX;

  // For the whole file. Other sections may edit a file that is moved, under its old path.
  bool remove = false;
  std::string move_to;

  // The rest is for a patch's hunks. `search` then starts a line, and ends the file if it does
  // not end with a line break.
  bool whole_lines = false;
  // The file must be missing or empty.
  bool creates = false;
  // What the file is to be. With no text, the section changes only that.
  std::optional<bool> executable;
};

// How a section found its place. The first four go from the strictest to the most tolerant.
enum class Strategy {
  kExact,
  kNormalized,
  kContextual,
  kSimilarity,
  kSymbol,
  kCreate,
  kFill,
  kInsert,
  kToEnd,
  kDelete,
  kMove,
  kMode,
};

// "exact", "to-end" and so on.
std::string_view NameOf(Strategy strategy);

// Where a section landed: lines of the original, counted from 1, inclusive. An insertion has the
// line that it went before as both.
struct Placement {
  Strategy strategy = Strategy::kExact;
  uint32_t start_line = 0;
  uint32_t end_line = 0;
  // More than one only with `replace_all`; the lines then run from the first to the last.
  uint32_t count = 1;
  // What its author should know: that there were other matches, or which drifted lines were kept.
  std::string note;
  // Why it was left out, in a plan that may be partial. The rest then means nothing.
  Status failure;

  bool operator==(const Placement&) const = default;
};

}  // namespace tandem::editing
