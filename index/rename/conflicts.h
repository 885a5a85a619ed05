// Whether a new name collides. Rather than predict that from each language's rules of scope, this
// resolves the name in the renamed text: a renamed place must denote nothing that had the name
// before, and the other way round.
#pragma once

#include "index/model/model.h"
#include "index/rename/renaming.h"

namespace tandem::rename {

// `search` is the one that `renaming` was planned with. Fails with kConflict, naming the place.
Status CheckConflicts(Model& model, const Search& search, const Renaming& renaming);

}  // namespace tandem::rename
