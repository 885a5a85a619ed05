// The files that an edit is most likely to break.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "index/lookup/search.h"

namespace tandem {

// One file of an edit. A side is null where the file does not exist.
struct Rewrite {
  const std::string& path() const { return (after != nullptr ? after : before)->path(); }

  DocumentPtr before;
  DocumentPtr after;
};

struct Dependents {
  // Those that name a definition which the edit touched, and then those that only import an edited
  // file. Within each group, the nearest come first.
  std::vector<std::string> paths;
  // How many, from the first, name a definition whose heading changed, or name a touched one
  // that they can see.
  size_t naming = 0;
};

// Looks only at the files that `matters` accepts, and only until `search` runs out of time.
Dependents FindDependents(Search& search, std::span<const Rewrite> edit,
                          const std::function<bool(const std::string&)>& matters);

}  // namespace tandem
