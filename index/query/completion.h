// The names that may be meant where someone is typing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/lookup/symbol.h"

namespace tandem {

struct Suggestion {
  std::string name;
  // Nothing for a mere word of the file.
  std::optional<SymbolKind> kind;
  // Nothing for what outlines leave out, such as a local.
  std::optional<Symbol> symbol;
};

struct Suggestions {
  // Nearest first: members or locals, the file's names, the workspace's, and the file's words.
  std::vector<Suggestion> items;
  // The part of the name that is before the cursor. Each item starts with it, in whatever case.
  ByteRange typed;
  // Typing on may bring others.
  bool is_partial = false;
};

// Nothing in a comment or a string, nor with `members_only` unless after `.`, `->` or `::`.
StatusOr<Suggestions> Suggest(Search& search, const Outlined& file, uint32_t offset,
                              bool members_only);

}  // namespace tandem
