// The order of results. It is asked for in sorting, so it knows only the commonest names and takes
// no lock; test_files.h and standing.h judge more finely.
#pragma once

#include <string_view>

namespace tandem {

// Whether the path looks like that of a test, a fixture, an example or others' code.
bool IsAuxiliaryPath(std::string_view path);

// Product code before auxiliary code, then by path.
bool PathPrecedes(std::string_view a, std::string_view b);

}  // namespace tandem
