// The tests that go with the sources in a context pack.
#pragma once

#include "server/operations/context/pack.h"

namespace tandem {

// Relates up to `most_each` tests to each of the first `sources` files. Returns the sources that
// have none.
std::vector<std::string> AddTestRelations(Pack& pack, size_t sources, size_t most_each);

// The tests whose text is nearest the goal, those related to the best sources before others.
void AddTestBodies(Pack& pack, size_t most_files, size_t most_each, double worth);

// For the worthiest of the related tests.
void AddTestCommand(Pack& pack);

}  // namespace tandem
