#include "shell/processes.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "protocol/base/file.h"
#include "protocol/base/strings.h"

namespace tandem::shell {

std::string ReadProcessFile(pid_t pid, std::string_view name) {
  const Descriptor file(open(fmt::format("/proc/{}/{}", pid, name).c_str(), O_RDONLY | O_CLOEXEC));
  char bytes[4096];
  const ssize_t size = file.valid() ? read(file.get(), bytes, sizeof bytes) : 0;
  return size > 0 ? std::string(bytes, size) : "";
}

std::optional<Process> FindProcess(pid_t pid) {
  const std::string stat = ReadProcessFile(pid, "stat");
  // The program's name comes first, in brackets, and may hold anything.
  const size_t name_end = stat.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  const std::vector<std::string_view> fields =
      Split(std::string_view{stat}.substr(name_end + 2), ' ');
  if (fields.size() < 3 || fields[0].empty()) return std::nullopt;
  return Process{.pid = pid,
                 .parent = static_cast<pid_t>(ParseInteger(fields[1]).value_or(0)),
                 .group = static_cast<pid_t>(ParseInteger(fields[2]).value_or(0)),
                 .state = fields[0].front()};
}

std::vector<Process> DescendantsOf(pid_t ancestor) {
  // Not every kernel lists a process's children.
  std::multimap<pid_t, Process> by_parent;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const std::optional<int64_t> pid = ParseInteger(entry->path().filename().native());
    if (const auto process = pid ? FindProcess(static_cast<pid_t>(*pid)) : std::nullopt)
      by_parent.emplace(process->parent, *process);
  }
  std::vector<Process> found;
  const auto take_children = [&](pid_t parent) {
    while (const auto child = by_parent.extract(parent)) found.push_back(child.mapped());
  };
  take_children(ancestor);
  for (size_t i = 0; i < found.size(); ++i) take_children(found[i].pid);
  return found;
}

}  // namespace tandem::shell
