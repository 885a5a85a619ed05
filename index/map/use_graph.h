// Which files use which top-level definitions of others.
//
// A use is a name in code that the file's imports or its package make visible. Scopes and the types
// of receivers are not looked at: the graph is for ranking, where a stray edge costs little.
#pragma once

#include <string>
#include <vector>

#include "index/imports/module_finder.h"
#include "index/query/census.h"
#include "index/roles/standing.h"

namespace tandem {

struct UseGraph {
  struct Use {
    uint32_t target;
    uint32_t count;
  };

  struct File : Outlined {
    Standing standing = Standing::kProduct;
    // Empty for a file that was read only for what it defines.
    std::vector<Use> uses;
    // The numbers of other files.
    size_t imports = 0;
    size_t imported_by = 0;
  };

  // A name that a file defines. Overloads, and a type with its methods elsewhere, are one.
  struct Target {
    uint32_t file;
    uint32_t definition;
    size_t bytes;
  };

  std::vector<File> files;
  std::vector<Target> targets;

  // How many files were read for their uses, if that was not all of them.
  std::optional<size_t> sampled_files;
  // In those files.
  size_t imports = 0;
  size_t resolved_imports = 0;
  size_t exports = 0;
};

// Of a large workspace it reads a sample, always the same, and the files that this imports most.
UseGraph BuildUseGraph(Search& search, ModuleFinder& modules, const Census& census,
                       const std::string& scope);

}  // namespace tandem
