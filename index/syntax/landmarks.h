// What a web application declares by calling its framework rather than by defining a name: routes,
// shared objects and database tables. They are read off the tokens on request, and never stored.
// Only one file is looked at, so a route lacks the prefix that another file mounts its router at.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/outline.h"

namespace tandem {

struct Landmark {
  // kRoute, kDependency or kTable; kFunction for a test.
  SymbolKind kind = SymbolKind::kRoute;
  // "GET /users/<id>"; the key of `app["db"]`; a table's name, or else its model's.
  std::string name;
  // A route's handler, the function that uses a dependency, or a table's model or variable.
  // Empty if that has no name.
  std::string source;
  // One line for people: "GET /users -> list_users".
  std::string signature;
  // Where the path, the key or the name is written.
  ByteRange place;
  // With the handler that it decorates, or the whole model.
  ByteRange extent;
  // A dependency is assigned here, not just read.
  bool assigned = false;
};

// In the order of their extents. A text that shows no sign of any is not even lexed.
std::vector<Landmark> FindLandmarks(Language language, std::string_view text,
                                    const Outline& outline);

// The `test("title", ...)`, `it` and `describe` calls of a script, outermost first. Each is a
// kFunction named "test: title", whose `source` is the function called.
std::vector<Landmark> FindTestBlocks(Language language, std::string_view text,
                                     const Outline& outline);

}  // namespace tandem
