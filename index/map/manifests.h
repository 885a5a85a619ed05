#pragma once

#include <string>
#include <vector>

#include "index/imports/module_finder.h"
#include "index/imports/project_files.h"

namespace tandem {

// A way into a project that its manifest declares.
struct Declared {
  std::string path;
  bool is_program = false;
  // What it is run or imported as.
  std::string name;
};

bool IsManifest(std::string_view path);

std::vector<Declared> DeclaredIn(const std::string& path, ProjectFiles& files,
                                 ModuleFinder& modules);

}  // namespace tandem
