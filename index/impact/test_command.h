#pragma once

#include <span>
#include <string>

#include "index/lookup/search.h"

namespace tandem {

// A POSIX shell command that, from the root, runs the tests in these files, and as few others as
// their runners allow. Empty if no runner is known for any. Every path in it is quoted.
std::string TestCommandFor(Search& search, std::span<const std::string> tests);

}  // namespace tandem
