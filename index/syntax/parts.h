// Cuts a text into parts that can be parsed apart, so that an edit costs a parse of its part alone.
// Reusing the last tree was rejected: recovery from an error then depends on the edits before it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/language.h"
#include "index/syntax/tokens.h"

namespace tandem::syntax {

// A statement of the top level; or a member of a large one, with the text that encloses it.
struct Part {
  std::string TextIn(std::string_view text) const;
  // Where an offset into that text lies in the whole.
  uint32_t ToWhole(uint32_t offset) const;
  // With the part that follows it in the list, if they are neighbours in the same statement.
  std::optional<Part> JoinedTo(const Part& next) const;

  std::vector<ByteRange> spans;
  // The span that no other part has.
  size_t own = 0;
};

// Whether the text has an `#if`, and so is left whole.
bool HasConditionals(const Tokens& tokens);

// In order. The brackets of `tokens` must be paired.
std::vector<Part> SplitIntoParts(Language language, const Tokens& tokens);

}  // namespace tandem::syntax
