#include "clients/cli/command_line.h"
#include "server/daemon.h"

// One program is both the daemon and each of its clients.
int main(int argc, char** argv) { return tandem::RunCommandLine(argc, argv, &tandem::RunDaemon); }
