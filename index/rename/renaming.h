// Works out what to change so that a symbol has another name, without side effects.
//
// Guarantee: only a name that is proven to be the symbol's changes, and each that may be is listed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/rename/family.h"

namespace tandem::rename {

struct Replacement {
  ByteRange range;
  std::string text;
  // Where the new name starts in `text`.
  uint32_t name_at = 0;
};

struct FileEdits {
  std::string Applied() const;

  Outlined file;
  // In order, and apart.
  std::vector<Replacement> edits;
};

struct Renaming {
  // Whether the name at `place` is changed.
  bool Touches(const std::string& path, ByteRange place) const;

  Symbol symbol;
  std::string new_name;
  // No other file can tell the difference.
  bool is_local = false;
  std::map<std::string, FileEdits> files;
  // Possible uses, in order of file and place.
  std::vector<Site> unresolved;
  std::vector<std::string> warnings;
};

// A constructor or destructor that is named after its type stands for that type.
Symbol RenamedFor(Search& search, const Symbol& symbol);

// The variable that a pattern such as `const { x } = point` declares at `place`, where a lookup
// finds the field.
std::optional<Symbol> VariableInShorthand(Search& search, const std::string& path, Range place);

// `new_name` has passed CheckNewName. Collisions are not looked for: see conflicts.h.
StatusOr<Renaming> PlanRenaming(Search& search, const Symbol& symbol, const std::string& new_name);

}  // namespace tandem::rename
