// Guesses, from names alone, at what a file is for.
#pragma once

#include <string_view>

namespace tandem::rank {

// Each of these goes by the folders that the path lies in.
bool IsMock(std::string_view path);
bool IsConfig(std::string_view path);
bool IsMigration(std::string_view path);
// Rarely what a task is about: examples, scripts, mocks, migrations and others' code.
bool IsSideline(std::string_view path);

// "api", "services", "persistence", "background", "integrations" or "tests" by the words of the
// path, the file's name first; else "core".
std::string_view LayerOf(std::string_view path);

}  // namespace tandem::rank
