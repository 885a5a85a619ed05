// Which files are tests.
#pragma once

#include <string>
#include <string_view>

namespace tandem {

// By the conventions of any language, for its name or for a folder that it is in.
bool IsTestByConvention(std::string_view path);

// As the settings say, or else by convention.
bool IsTestPath(std::string_view path);

// Whether its name is that of a file that a runner collects, unlike a helper's or a fixture's.
bool HasTestName(std::string_view path);

// What a file is about, in a spelling that is the same for `FooBar.java` and `test_foo_bar.py`.
std::string SubjectOf(std::string_view path);

}  // namespace tandem
