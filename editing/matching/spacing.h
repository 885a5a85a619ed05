// Spacing within a line that has a meaning. Where the search got it wrong, the replacement will
// have it wrong too, and is given the file's.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tandem::editing {

// `searched` and `real` are one line as the search and as the file have it.

// Restores its string literals wherever `written` repeats them. False if one that is spaced
// differently is not repeated, so that there is no telling what its spacing should become.
bool KeepLiterals(std::string_view searched, std::string_view real,
                  std::span<std::string* const> written);

// Restores the tabs between its columns, if `written` has the same columns.
void KeepTabs(std::string_view searched, std::string_view real, std::string& written);

}  // namespace tandem::editing
