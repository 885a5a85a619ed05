// Where symbols are imported or used: in code, never in a comment or a string.
//
// Guarantee: a use of the name is left out only if it was resolved to something else, or if the
// language does not let it reach the symbol.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "index/imports/module_finder.h"
#include "index/lookup/declarations.h"

namespace tandem {

struct UseFilter {
  bool references = false;
  bool imports = false;
  bool reexports = false;
};

struct UseQuery {
  // The name, qualified or not.
  std::string written;
  // What it stands for. If that is nothing, uses are matched by name alone.
  std::span<const Candidate> candidates;
  std::string scope;
  UseFilter filter;
  // Also find the imports of a module of that name.
  bool modules_too = false;
};

struct Use {
  Outlined file;
  ByteRange range;
  // Null for a reference.
  const Import* import = nullptr;
  // Resolved to this one of the candidates, rather than just possible.
  std::optional<size_t> proven;
  // The member that it names instead, which the candidate overrides or is overridden by.
  std::string via;
};

struct Uses {
  std::vector<Use> page;
  size_t total = 0;
  size_t proven = 0;
};

// `limit` uses from `offset`: the proven ones first, and then in order of file and place. Uses
// under another name, which an import has given, are among them. Only the files on the page are
// kept in memory, however common the name.
Uses FindUses(Search& search, ModuleFinder& modules, const UseQuery& query, size_t offset,
              size_t limit);

}  // namespace tandem
