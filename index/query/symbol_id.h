// A symbol's id is `FILE#KIND:QUALIFIED@L:C-L:C:HASH`.
//
// The hash packs what it takes to know the symbol again after it has moved or changed: one bit
// for whether it had a namesake in its file, 15 of its signature's hash and 16 of its text's.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "index/lookup/symbol.h"

namespace tandem {

std::string FormatSymbolId(std::string_view path, SymbolKind kind, std::string_view qualified_name,
                           const Range& extent, uint32_t hash);

std::string SymbolIdOf(const Symbol& symbol);

// Gives the same ids, faster when a whole file's are wanted.
class FileSymbolIds {
 public:
  explicit FileSymbolIds(const Outlined& file);
  std::string Of(const Symbol& symbol) const;

 private:
  absl::flat_hash_map<std::tuple<std::string_view, std::string_view, std::string_view>, int>
      counts_;
};

struct SymbolId {
  static StatusOr<SymbolId> Parse(std::string_view id);

  // The one of `namesakes`, which have its kind and qualified name, that this id stands for.
  // Nothing if choosing would be a guess.
  std::optional<Symbol> Recognise(const std::vector<Symbol>& namesakes) const;

  std::string text;
  std::string path;
  SymbolKind kind;
  std::string qualified_name;
  uint32_t hash;
};

}  // namespace tandem
