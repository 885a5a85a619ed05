// What Linux says of other processes, in /proc.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace tandem::shell {

struct Process {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t group = 0;
  // As ps shows it: 'R', 'S', 'Z' and so on.
  char state = 0;
};

std::optional<Process> FindProcess(pid_t pid);
// Children, their children and so on.
std::vector<Process> DescendantsOf(pid_t ancestor);
// The start of the file /proc/PID/NAME; empty if that cannot be read.
std::string ReadProcessFile(pid_t pid, std::string_view name);

}  // namespace tandem::shell
