// What the programs in front on a terminal are doing, told from their system calls and never from
// what they print.
#pragma once

#include <sys/types.h>

#include "shell/pty.h"

namespace tandem::shell {

// Whether one is blocked reading the terminal, directly or by poll, select or epoll, and none is
// computing. All of them descend from `keeper`.
bool IsWaitingForInput(const Pty& pty, pid_t keeper);

// Whether what is typed next may be run as a command, by the shell `own` or another.
bool IsShellInFront(const Pty& pty, pid_t own);

}  // namespace tandem::shell
