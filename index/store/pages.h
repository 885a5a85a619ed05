// Checks the page structure of a closed LMDB file, without LMDB.
//
// Reading every value does not show that a file is safe to write to: only a write trusts a page's
// own number, its flags, the bounds of its free space and the list of free pages. This knows
// LMDB's data format 1, for tables without duplicate keys.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/base/file.h"

namespace tandem::lmdb {

// The names of the file's tables; nothing if it is damaged.
std::optional<std::vector<std::string>> CheckPages(const OpenFile& file);

}  // namespace tandem::lmdb
