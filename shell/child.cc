#include "shell/child.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "shell/keeper.h"

namespace tandem::shell {
namespace {

constexpr std::string_view kDefaultPath = "/usr/local/bin:/usr/bin:/bin";
// What the child gets if its keeper is killed.
constexpr int kKilled = 128 + SIGKILL;

bool IsExecutable(const std::string& path) {
  struct stat info {};
  return path.starts_with('/') && stat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode) &&
         access(path.c_str(), X_OK) == 0;
}

StatusOr<pid_t> SpawnKeeper(const Program& program, const std::vector<int>& descriptors,
                            int lifeline) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };
  // By way of copies, in case one has a number that another is to get.
  std::vector<Descriptor> copies;
  const auto hand_over = [&](int from, int to) {
    copies.emplace_back(fcntl(from, F_DUPFD_CLOEXEC, kLifeline + 1));
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), to);
  };
  for (int fd = 0; fd < kLifeline; ++fd) {
    fd < std::ssize(descriptors) ? hand_over(descriptors[fd], fd)
                                 : void(posix_spawn_file_actions_addclose(&actions, fd));
  }
  hand_over(lifeline, kLifeline);
  posix_spawn_file_actions_addclosefrom_np(&actions, kLifeline + 1);

  // The daemon ignores some signals, and that would be inherited.
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);

  std::vector<std::string> arguments = {"tandem", std::string(kKeeperFlag), program.folder};
  arguments.insert(arguments.end(), program.command.begin(), program.command.end());
  std::vector<std::string> variables;
  variables.reserve(program.environment.size());
  for (const auto& [name, value] : program.environment)
    variables.push_back(fmt::format("{}={}", name, value));
  pid_t keeper = 0;
  const int error = posix_spawn(&keeper, "/proc/self/exe", &actions, &attributes,
                                PointersTo(arguments).data(), PointersTo(variables).data());
  if (error != 0) return ErrnoError(error, "start", program.command.front());
  return keeper;
}

}  // namespace

std::vector<char*> PointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<std::string> FindProgram(const std::string& name, const Environment& environment) {
  if (name.find('/') != std::string::npos)
    return IsExecutable(name) ? std::optional(name) : std::nullopt;
  const auto path = environment.find("PATH");
  for (const std::string_view folder :
       Split(path == environment.end() ? kDefaultPath : path->second, ':')) {
    if (std::string file = JoinPath(folder, name); IsExecutable(file)) return file;
  }
  return std::nullopt;
}

StatusOr<SocketPair> SocketPair::Create() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return ErrnoError(errno, "create", "a socket");
  return SocketPair{Descriptor(ends[0]), Descriptor(ends[1])};
}

StatusOr<std::unique_ptr<Child>> Child::Start(EventLoop& loop, const Program& program,
                                              const std::vector<int>& descriptors,
                                              std::function<void(int)> on_exit) {
  ASSIGN_OR_RETURN(SocketPair lifeline, SocketPair::Create());
  ASSIGN_OR_RETURN(const pid_t keeper, SpawnKeeper(program, descriptors, lifeline.theirs.get()));
  lifeline.theirs = Descriptor();
  std::unique_ptr<Child> child(new Child(keeper, std::move(lifeline.ours)));
  child->pid_ = child->ReadReport().value_or(-ECHILD);
  if (child->pid_ < 0) return ErrnoError(-child->pid_, "start", program.command.front());
  child->watch_ =
      loop.WhileReadable(child->lifeline_.get(), [&self = *child, on_exit = std::move(on_exit)] {
        pollfd report{self.lifeline_.get(), POLLIN, 0};
        if (poll(&report, 1, 0) <= 0) return;
        self.watch_ = nullptr;
        const int status = self.ReadReport().value_or(kKilled);
        self.ReapKeeper();
        on_exit(status);
      });
  return child;
}

Child::~Child() {
  End();
  ReapKeeper();
}

void Child::End() { shutdown(lifeline_.get(), SHUT_WR); }

std::optional<int> Child::ReadReport() {
  int value = 0;
  const ssize_t size = TEMP_FAILURE_RETRY(recv(lifeline_.get(), &value, sizeof value, MSG_WAITALL));
  return size == sizeof value ? std::optional(value) : std::nullopt;
}

void Child::ReapKeeper() {
  if (const pid_t keeper = std::exchange(keeper_, 0))
    TEMP_FAILURE_RETRY(waitpid(keeper, nullptr, 0));
}

}  // namespace tandem::shell
