// A small process that stands between the daemon and each of its children.
//
// Guarantee: nothing that the child starts outlives the child or the daemon, even if the daemon is
// killed, and even if it has left the child's session. The keeper adopts every orphan below it, and
// ends them all when its lifeline to the daemon closes. PR_SET_PDEATHSIG alone was rejected, since
// it misses grandchildren, and so were process groups, which a process can leave.
#pragma once

#include <sys/types.h>

#include <string_view>

namespace tandem::shell {

// The keeper is `tandem --keep FOLDER PROGRAM ARGUMENTS...`.
inline constexpr std::string_view kKeeperFlag = "--keep";

// A socket. Lower descriptors are the child's, and if 0 is a terminal, that is its controlling one.
// The keeper sends two ints: the child's id, or minus the errno that kept it from starting; and its
// exit status, as a shell would give it.
inline constexpr int kLifeline = 9;

int RunKeeper(char** arguments);

// Whether the process descends from the keeper of any daemon.
bool IsKept(pid_t pid);

}  // namespace tandem::shell
