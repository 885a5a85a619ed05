// The `#!` line of a script.
#pragma once

#include <cstddef>
#include <string_view>

namespace tandem {

// The kernel reads no more of the line, and neither do we.
inline constexpr size_t kMaxShebangBytes = 256;

// The program that runs `text`, without its folder or version: "python" for
// `#!/usr/bin/env -S python3.12 -u`. Empty if the text names none.
std::string_view InterpreterOf(std::string_view text);

}  // namespace tandem
