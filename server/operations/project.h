#pragma once

#include <string>

#include "index/model/snapshot.h"

namespace tandem {

struct Project {
  std::string name;
  std::string version;
};

// From the manifest at the root, or else the root's own name.
Project IdentifyProject(const Snapshot& snapshot);

}  // namespace tandem
