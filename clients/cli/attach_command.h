#pragma once

#include <string>

#include "clients/daemon_link.h"

namespace tandem {

// Joins this terminal to a shell's, until Ctrl-] or the shell's end. An empty id means the only
// one.
int RunAttach(const Address& address, const std::string& shell_id);

}  // namespace tandem
