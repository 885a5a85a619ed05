// Where a name stands in the code of one file, whatever it means there.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/lookup/search.h"

namespace tandem {

// The word before the `.`, `->` or `::` that leads to the name at `offset`, which is empty after
// an expression; nothing if the name stands bare.
std::optional<std::string_view> ReceiverBefore(std::string_view text, uint32_t offset);

// The offsets at which `name` stands in the code of `document`.
StatusOr<std::vector<uint32_t>> OccurrencesIn(const Search& search, const Document& document,
                                              std::string_view name);

// The indexed files under `scope` that hold `name` and can hold code, but that no grammar here
// reads: Vue components, notebooks, server pages and the like. Sorted.
std::vector<std::string> TemplatesHolding(const Search& search, std::string_view name,
                                          const std::string& scope);

// The line, or as much of it as is near `range`.
std::string ContextOf(const Document& document, ByteRange range);

}  // namespace tandem
