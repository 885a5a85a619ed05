#include "clients/cli/command_line.h"
#include "server/daemon.h"
#include "shell/keeper.h"

// One program is the daemon, each of its clients, and the keeper of each of its children.
int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == tandem::shell::kKeeperFlag) return tandem::shell::RunKeeper(argv + 2);
  return tandem::RunCommandLine(argc, argv, &tandem::RunDaemon);
}
