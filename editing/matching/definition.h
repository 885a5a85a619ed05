#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "editing/matching/line.h"

namespace tandem::editing {

// The name of the function, type or constant that `line` seems to define; empty if none. It goes by
// the look of the line alone, since a search is a fragment in any language that no parser could
// read. A false alarm costs a retry, so it errs that way.
std::string NameDefinedBy(const Line& line);

// Whether deeper lines after `line` are its own, as they are not after a sentence or a statement.
bool IsHeading(const Line& line);
// As `[tool]` does in a settings file.
bool StartsSection(const Line& line);
// A comment or a condition of the preprocessor, which may stand at any depth.
bool IsRemark(const Line& line);

// Of any shape, outside strings and comments.
struct Brackets {
  int64_t closing = 0;
  int64_t opening = 0;
};
Brackets UnpairedBrackets(std::string_view body);
inline bool LeavesBracketOpen(std::string_view body) { return UnpairedBrackets(body).opening > 0; }

// What tells the block that a line opens from its siblings. Either part may be empty.
struct Heading {
  static Heading Of(const Line& line);

  // Whether `other` may open the same block. A string that only it has is an added argument.
  bool Admits(const Heading& other) const {
    return (name.empty() || name == other.name) && (string.empty() || string == other.string);
  }

  std::string name;    // The leading name, key or label. A statement such as `if` has none.
  std::string string;  // The first, if no comma comes before it.
};

// The lines before `end` that enclose one which stands there, indented by `depth`.
std::vector<uint32_t> EnclosingLines(std::span<const Line> lines, uint32_t end, size_t depth);

}  // namespace tandem::editing
