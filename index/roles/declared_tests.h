// The files that the project's settings declare to be tests, or not to be.
//
// A daemon serves one project, so this holds for the process: what asks about a path, deep in
// ranking and sorting, has no snapshot at hand. Any thread may call these.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tandem {

void DeclareTests(std::span<const std::string> patterns);

// Nothing if the settings do not say.
std::optional<bool> IsDeclaredTest(std::string_view path);

}  // namespace tandem
