#pragma once

#include "clients/cli/daemon_command.h"

namespace tandem {

// Parses the command line, runs the command and returns the exit status.
int RunCommandLine(int argc, char** argv, DaemonMain daemon_main);

}  // namespace tandem
