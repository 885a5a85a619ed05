// Finds the symbol that a request means. Several candidates are returned, never chosen from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/lookup/declarations.h"

namespace tandem {

// One of: `symbol_id`; `name`, narrowed by `scope` and `line`; or `scope`, `line` and `column`.
struct Target {
  std::string symbol_id;
  std::string name;
  // A workspace path: a file, or a folder if there is no line.
  std::string scope;
  // From 0: where the symbol is defined or used.
  std::optional<uint32_t> line;
  std::optional<uint32_t> column;
  ColumnUnit column_unit = ColumnUnit::kUtf16;
};

struct Resolution {
  // The name that was looked for; empty if a position holds none.
  std::string name;
  // Where it stands, if a position was given.
  std::optional<Range> origin;
  std::vector<Candidate> candidates;
  // A lone candidate is only a suggestion, and must not be taken for the target.
  bool doubtful = false;
  // The symbol has moved or changed since its id was made.
  bool id_outdated = false;
  // The candidates were found from a use of the name, by name alone.
  bool by_name_only = false;
  // The name was resolved to something outside the workspace.
  bool external = false;
  // A language server has resolved it.
  bool by_server = false;
};

StatusOr<Resolution> Resolve(Search& search, const Target& target);

namespace binding {
struct Declaration;
}
namespace resolve {
class Unit;
}

// A symbol for what outlines leave out: a local, a parameter, or an attribute that a method adds.
std::optional<Symbol> UnlistedSymbol(const resolve::Unit& unit,
                                     const binding::Declaration* declared);

}  // namespace tandem
