#pragma once

#include <string>
#include <string_view>

#include "protocol/base/status.h"

namespace tandem::shell {

// What xterm sends for a key such as "Down", "C-c" or "Shift+Tab".
StatusOr<std::string> BytesOfKey(std::string_view key, bool application_cursor_keys);

}  // namespace tandem::shell
