#include "shell/foreground.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>

#include <charconv>
#include <filesystem>

#include "protocol/base/strings.h"
#include "shell/processes.h"

namespace tandem::shell {
namespace {

constexpr size_t kMostPolled = 256;

// Newer architectures lack the older calls.
#ifdef SYS_poll
constexpr int64_t kPoll = SYS_poll, kSelect = SYS_select, kEpollWait = SYS_epoll_wait;
#else
constexpr int64_t kPoll = SYS_ppoll, kSelect = SYS_pselect6, kEpollWait = SYS_epoll_pwait;
#endif

uint64_t Hex(std::string_view text) {
  uint64_t value = 0;
  if (text.starts_with("0x")) text.remove_prefix(2);
  std::from_chars(text.data(), text.data() + text.size(), value, 16);
  return value;
}

// One thread that is blocked in a system call.
class Blocked {
 public:
  Blocked(pid_t thread, dev_t terminal) : thread_(thread), terminal_(terminal) {}

  // `call` is the line from /proc: its number, and then its arguments.
  bool IsOnTerminal(std::string_view call) const {
    const std::vector<std::string_view> words = Split(call, ' ');
    if (words.size() < 3) return false;
    const int64_t number = ParseInteger(words[0]).value_or(-1);
    const uint64_t first = Hex(words[1]);
    const uint64_t second = Hex(words[2]);
    if (number == SYS_read || number == SYS_readv || number == SYS_splice) return IsTerminal(first);
    // A poll that a signal broke is resumed under another number.
    if (number == kPoll || number == SYS_ppoll || number == SYS_restart_syscall)
      return Polls(first, second);
    if (number == kSelect || number == SYS_pselect6) return Selects(first, second);
    return (number == kEpollWait || number == SYS_epoll_pwait || number == SYS_epoll_pwait2) &&
           Epolls(first);
  }

 private:
  bool IsTerminal(uint64_t fd) const {
    struct stat info {};
    return stat(fmt::format("/proc/{}/fd/{}", thread_, fd).c_str(), &info) == 0 &&
           S_ISCHR(info.st_mode) &&
           (info.st_rdev == terminal_ || info.st_rdev == makedev(5, 0));  // /dev/tty
  }

  bool Copy(uint64_t address, void* into, size_t size) const {
    const iovec ours{into, size};
    const iovec theirs{reinterpret_cast<void*>(address), size};
    return process_vm_readv(thread_, &ours, 1, &theirs, 1, 0) == static_cast<ssize_t>(size);
  }

  bool Polls(uint64_t address, uint64_t count) const {
    if (count > kMostPolled) return false;
    std::vector<pollfd> sources(count);
    return Copy(address, sources.data(), count * sizeof(pollfd)) &&
           std::ranges::any_of(sources, [&](const pollfd& source) {
             return (source.events & POLLIN) != 0 && IsTerminal(source.fd);
           });
  }

  bool Selects(uint64_t count, uint64_t address) const {
    fd_set readers{};
    count = std::min<uint64_t>(count, FD_SETSIZE);
    if (!Copy(address, &readers, (count + 7) / 8)) return false;
    for (uint64_t fd = 0; fd < count; ++fd) {
      if (FD_ISSET(fd, &readers) && IsTerminal(fd)) return true;
    }
    return false;
  }

  // Each of its sources has a line such as "tfd: 0 events: 19 data: ...".
  bool Epolls(uint64_t fd) const {
    const std::string info = ReadProcessFile(thread_, fmt::format("fdinfo/{}", fd));
    return std::ranges::any_of(Split(info, '\n'), [&](std::string_view line) {
      const std::string plain = CollapseSpace(line);
      const std::vector<std::string_view> words = Split(plain, ' ');
      return words.size() > 3 && words[0] == "tfd:" && (Hex(words[3]) & EPOLLIN) != 0 &&
             IsTerminal(ParseInteger(words[1]).value_or(-1));
    });
  }

  const pid_t thread_;
  const dev_t terminal_;
};

std::vector<pid_t> ThreadsOf(pid_t pid) {
  std::vector<pid_t> threads;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", pid), error), end;
       !error && entry != end; entry.increment(error))
    threads.push_back(
        static_cast<pid_t>(ParseInteger(entry->path().filename().native()).value_or(0)));
  return threads;
}

}  // namespace

bool IsWaitingForInput(const Pty& pty, pid_t keeper) {
  struct stat terminal {};
  if (pty.has_unread_input() || fstat(pty.device(), &terminal) != 0) return false;
  const pid_t group = pty.foreground_group();
  bool waits = false;
  for (const Process& process : DescendantsOf(keeper)) {
    if (process.group != group || process.state == 'Z') continue;
    if (process.state == 'R' || process.state == 'D') return false;
    for (const pid_t thread : ThreadsOf(process.pid)) {
      const std::string call = ReadProcessFile(thread, "syscall");
      // A program such as sudo may not be looked into, but it turns echo off to ask.
      waits = waits || (call.empty() ? pty.is_hiding_input()
                                     : Blocked(thread, terminal.st_rdev).IsOnTerminal(call));
    }
  }
  return waits;
}

bool IsShellInFront(const Pty& pty, pid_t own) {
  const pid_t leader = pty.foreground_group();
  const std::string name(Trim(ReadProcessFile(leader, "comm")));
  constexpr std::string_view kShells[] = {"sh",   "bash", "dash", "zsh",  "ksh",
                                          "fish", "ash",  "ssh",  "sudo", "su"};
  // The shell itself can be replaced by `exec`, or be reading lines to `eval`.
  return (leader == own || std::ranges::count(kShells, name) > 0) && !pty.is_hiding_input();
}

}  // namespace tandem::shell
