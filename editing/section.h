#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tandem::editing {

// As an end line: through the end of the file.
inline constexpr int64_t kEndOfFile = -1;

// One replacement. Text is UTF-8 and is taken literally.
struct Section {
  std::string path;
  std::string search;
  std::string replace;
  // Counted from 1, in the file as it was before any section. They place a section whose `search`
  // is empty, and never override the text of one that is not.
  std::optional<int64_t> start_line;
  std::optional<int64_t> end_line;
};

// How a section found its place.
enum class Strategy { kExact, kCreate, kFill, kInsert, kToEnd };

// "exact", "create", "fill", "insert" or "to-end".
std::string_view NameOf(Strategy strategy);

// Where a section landed: lines of the original, counted from 1, inclusive. An insertion has the
// line that it went before as both.
struct Placement {
  Strategy strategy = Strategy::kExact;
  uint32_t start_line = 0;
  uint32_t end_line = 0;

  bool operator==(const Placement&) const = default;
};

}  // namespace tandem::editing
