// Where a name is imported or used. These are matches by name alone, in code: never in a comment
// or a string, but not yet told apart from namesakes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/query/search.h"

namespace tandem {

struct UseFilter {
  bool references = false;
  bool imports = false;
  bool reexports = false;
};

struct Use {
  Outlined file;
  ByteRange range;
  // Null for a reference.
  const Import* import = nullptr;
};

struct Uses {
  std::vector<Use> page;
  size_t total = 0;
};

// The uses of `written` under `scope`, in order of file and place: `limit` of them from `offset`.
// Only the files on the page are kept in memory, however common the name.
Uses FindUses(Search& search, std::string_view written, const std::string& scope, UseFilter filter,
              size_t offset, size_t limit);

// The word before the `.`, `->` or `::` that leads to the name at `offset`, which is empty after
// an expression; nothing if the name stands bare.
std::optional<std::string_view> ReceiverBefore(std::string_view text, uint32_t offset);

// The offsets at which `name` stands in the code of `document`.
StatusOr<std::vector<uint32_t>> OccurrencesIn(const Search& search, const Document& document,
                                              std::string_view name);

}  // namespace tandem
