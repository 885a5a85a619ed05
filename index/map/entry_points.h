#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/imports/module_finder.h"
#include "index/query/census.h"

namespace tandem {

struct EntryPoint {
  std::string path;
  // "command rg", "library flask", "main" or "declared"; empty if only its name suggests it.
  std::string reason;
};

// The files under `scope` where programs start and libraries are entered, likeliest first. Those of
// tests and examples are left out, and so are those of tooling if there are others. Source
// files that match the settings' `declared` patterns come before all.
std::vector<EntryPoint> RankEntryPoints(Search& search, ModuleFinder& modules, const Census& census,
                                        const std::string& scope,
                                        std::span<const std::string> declared, size_t most);

}  // namespace tandem
