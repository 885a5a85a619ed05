// A definition among its neighbours: what goes with it, and what must not be touched.
#pragma once

#include <cstdint>
#include <vector>

#include "editing/symbols/source.h"
#include "index/lookup/symbol.h"

namespace tandem::editing {

struct Site {
  // From `first` through `last`: one definition, or overloads with nothing between them. Fails if
  // it cannot be told where they end, or they cannot be parted from another definition.
  static StatusOr<Site> Of(const Source& source, const Symbol& first, const Symbol& last);

  ByteRange range() const { return {preamble.begin, end}; }
  bool has_own_lines() const { return starts_line && ends_line; }
  bool IsPythonBlock() const;
  // In Java and Kotlin, its `;` parts the constants of an enum from the other members.
  bool EndsEnumConstants() const {
    return terminator == ';' && symbol.definition().kind == SymbolKind::kEnumMember &&
           in_comma_list;
  }

  Symbol symbol;  // The last.
  Preamble preamble;
  uint32_t end = 0;          // After the terminator.
  uint32_t comment_end = 0;  // After the comments that follow on that line.
  char terminator = '\0';    // `;`, `,` or none.
  bool starts_line = false;
  bool ends_line = false;
  bool in_comma_list = false;
  bool in_go_group = false;
  // Other names that the same declaration defines, as in `int a, b;`.
  std::vector<Symbol> sharers;

  uint32_t first_line = 0;
  uint32_t last_line = 0;
  uint32_t blanks_above = 0;
  uint32_t blanks_below = 0;
  bool follows_sibling = false;
  bool precedes_sibling = false;
};

}  // namespace tandem::editing
