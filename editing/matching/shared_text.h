// A three-way merge within the lines that a loose match changes. What the replacement only repeats
// from the search is no part of the edit, and keeps the file's spacing and quotes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem::editing {

// The body of one line as the search and as the file have it. Their keys are equal.
struct Spelling {
  std::string_view searched;
  std::string_view real;
};

// Respells `written`, the lines that take the place of `replaced`. With `plain_quotes`, the quotes
// that they add are made plain too.
Status KeepShared(std::span<const Spelling> replaced, bool plain_quotes,
                  std::span<std::string* const> written);

}  // namespace tandem::editing
