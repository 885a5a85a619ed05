#include "shell/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "protocol/base/cancellation.h"
#include "protocol/base/file.h"
#include "protocol/base/strings.h"
#include "shell/processes.h"

namespace tandem::shell {
namespace {

// For a process to remove its temporaries and locks.
constexpr auto kGrace = std::chrono::milliseconds(500);
// After this, what is left belongs to another user or is stuck in the kernel.
constexpr auto kLastWait = std::chrono::seconds(3);
constexpr int kRecheckMs = 20;
constexpr int kKilledBySignal = 128;

void Report(int value) { send(kLifeline, &value, sizeof value, MSG_NOSIGNAL); }

[[noreturn]] void BecomeChild(char** arguments, int errors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setsid();
  if (isatty(STDIN_FILENO) != 0) ioctl(STDIN_FILENO, TIOCSCTTY, 0);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (chdir(arguments[0]) == 0) execv(arguments[1], arguments + 1);
  const int error = errno;
  _exit(write(errors, &error, sizeof error) < 0 ? 2 : 1);
}

// The child's id, or minus an errno.
int Start(char** arguments) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return -errno;
  const pid_t child = fork();
  if (child < 0) return -errno;
  if (child == 0) BecomeChild(arguments, ends[1]);
  close(ends[1]);
  int error = 0;
  const bool failed = read(ends[0], &error, sizeof error) > 0;
  // Or the daemon would never see the end of the child's output.
  close_range(0, kLifeline - 1, 0);
  if (failed) waitpid(child, nullptr, 0);
  return failed ? -error : child;
}

class Keeper {
 public:
  Keeper(pid_t child, const sigset_t& signals)
      : child_(child), signals_(signalfd(-1, &signals, SFD_NONBLOCK)) {}

  void Run() {
    for (bool asked_to_end = false; !asked_to_end && Reap() && !exit_status_;) {
      pollfd sources[] = {{signals_.get(), POLLIN, 0}, {kLifeline, POLLIN, 0}};
      poll(sources, 2, -1);
      asked_to_end = TakeSignals() || sources[1].revents != 0;
    }
    // An interactive shell ignores SIGTERM, and a stopped process everything.
    if (Reap()) SignalAll({SIGHUP, SIGTERM, SIGCONT});
    const Clock::time_point start = Clock::now();
    while (Reap() && Clock::now() - start < kLastWait) {
      if (Clock::now() - start > kGrace) SignalAll({SIGKILL});
      pollfd source{signals_.get(), POLLIN, 0};
      poll(&source, 1, kRecheckMs);
      TakeSignals();
    }
    Report(exit_status_.value_or(kKilledBySignal + SIGKILL));
  }

 private:
  // Returns whether any process is left.
  bool Reap() {
    for (int status = 0;;) {
      const pid_t ended = waitpid(-1, &status, WNOHANG);
      if (ended <= 0) return ended == 0;
      if (ended != child_) continue;
      exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : kKilledBySignal + WTERMSIG(status);
    }
  }

  // Returns whether one of them asks for the end.
  bool TakeSignals() {
    bool asked = false;
    for (signalfd_siginfo info{}; read(signals_.get(), &info, sizeof info) > 0;)
      asked = asked || info.ssi_signo != SIGCHLD;
    return asked;
  }

  static void SignalAll(std::initializer_list<int> signals) {
    for (const Process& process : DescendantsOf(getpid())) {
      for (const int signal : signals) kill(process.pid, signal);
    }
  }

  const pid_t child_;
  const Descriptor signals_;
  std::optional<int> exit_status_;
};

}  // namespace

int RunKeeper(char** arguments) {
  if (arguments[0] == nullptr || arguments[1] == nullptr ||
      fcntl(kLifeline, F_SETFD, FD_CLOEXEC) != 0)
    return 2;
  prctl(PR_SET_NAME, "tandem-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGTERM, SIGHUP, SIGINT}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  const int child = Start(arguments);
  Report(child);
  if (child > 0) Keeper(child, signals).Run();
  return 0;
}

bool IsKept(pid_t pid) {
  for (auto process = FindProcess(pid); process; process = FindProcess(process->parent)) {
    const std::string command = ReadProcessFile(process->pid, "cmdline");
    const std::vector<std::string_view> words = Split(command, '\0');
    if (words.size() > 1 && words[0] == "tandem" && words[1] == kKeeperFlag) return true;
  }
  return false;
}

}  // namespace tandem::shell
