#include "clients/daemon_link.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "protocol/base/cancellation.h"
#include "protocol/base/environment.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// Long enough for a daemon to recover a large journal, or for one that is exiting to sync.
constexpr auto kStartTimeout = std::chrono::seconds(60);
constexpr int kWelcomeTimeoutMs = 20'000;
constexpr int kStopTimeoutMs = 60'000;
constexpr auto kLongestPause = std::chrono::milliseconds(50);

// After an upgrade this is the new program, where /proc/self/exe itself is still the old one.
std::string ProgramPath() {
  constexpr std::string_view kDeleted = " (deleted)";
  std::error_code error;
  std::string path = std::filesystem::read_symlink("/proc/self/exe", error);
  if (path.ends_with(kDeleted)) path.resize(path.size() - kDeleted.size());
  return access(path.c_str(), X_OK) == 0 ? path : "/proc/self/exe";
}

// Runs in the grandchild, which belongs to no terminal and to no client's process group.
[[noreturn]] void BecomeDaemon(const std::string& program, const std::string& root, int lock,
                               int errors) {
  const int null = open("/dev/null", O_RDWR);
  // Moved out of the way first, in case one of them has a number that is about to be reused.
  lock = fcntl(lock, F_DUPFD, kInheritedLock + 1);
  errors = fcntl(errors, F_DUPFD, kInheritedLock + 1);
  dup2(null, STDIN_FILENO);
  dup2(null, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  dup2(lock, kInheritedLock);
  closefrom(kInheritedLock + 1);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (chdir("/") == 0) {
    execl(program.c_str(), "tandem", "--root", root.c_str(), "daemon", "run", "--spawned", nullptr);
  }
  std::perror("cannot start the daemon");
  _exit(1);
}

// The daemon's standard error is a pipe until it listens, so its end tells how the start went.
Status Spawn(const Root& root, Descriptor lock) {
  const std::string program = ProgramPath();
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return ErrnoError(errno, "start", "the daemon");
  const Descriptor errors(ends[0]);
  Descriptor errors_in(ends[1]);
  const pid_t child = fork();
  if (child < 0) return ErrnoError(errno, "start", "the daemon");
  if (child == 0) {
    setsid();
    if (fork() == 0) BecomeDaemon(program, root.path(), lock.get(), errors_in.get());
    _exit(0);
  }
  errors_in = Descriptor();
  lock = Descriptor();
  waitpid(child, nullptr, 0);

  std::string complaint;
  char chunk[1024];
  for (ssize_t size = 0; (size = read(errors.get(), chunk, sizeof chunk)) != 0;) {
    if (size < 0 && errno != EINTR) break;
    if (size > 0) complaint.append(chunk, size);
  }
  // The daemon puts the error's code first.
  const size_t colon = complaint.find(": ");
  if (const std::optional<ErrorCode> code = ErrorCodeNamed(complaint.substr(0, colon))) {
    return MakeError(*code, Trim(std::string_view{complaint}.substr(colon + 2)));
  }
  return complaint.empty() ? OkStatus() : MakeError(ErrorCode::kInternal, Trim(complaint));
}

}  // namespace

StatusOr<Address> Address::Of(Root root) {
  ASSIGN_OR_RETURN(UserLocations user, UserLocations::FromEnvironment());
  Locations locations(std::move(user), Locations::KeyOf(root.path()));
  return Address{std::move(root), std::move(locations)};
}

StatusOr<DaemonLink> DaemonLink::Connect(const Locations& locations, Hello hello) {
  DaemonLink link(Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)));
  const auto connect_to = [&](const sockaddr_un& address) {
    return connect(link.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
  };
  if (locations.WithSocketAddress(connect_to) != 0)
    return Error(ErrorCode::kUnavailable, "no daemon is running");
  if (!IsPeerThisUser(link.descriptor())) {
    return Error(ErrorCode::kPermissionDenied, "{} belongs to another user", locations.socket);
  }

  hello.environment = OwnEnvironment();
  link.Send(hello.Encode());
  const std::optional<std::string> line = link.Await(kWelcomeTimeoutMs);
  if (!line && !link.Read()) return Error(ErrorCode::kUnavailable, "the daemon has exited");
  if (!line) {
    return Error(ErrorCode::kTimeout, "the daemon does not answer; its process id is in {}",
                 locations.log);
  }
  ASSIGN_OR_RETURN(link.welcome_, Welcome::Decode(*line));
  if (link.welcome_.verdict == Welcome::Verdict::kRefused) {
    return MakeError(ErrorCode::kUnsupportedFormat, link.welcome_.message);
  }
  if (link.welcome_.verdict == Welcome::Verdict::kRetiring && hello.purpose != Purpose::kStop) {
    return Error(ErrorCode::kUnavailable, "the daemon is exiting");
  }
  return link;
}

StatusOr<DaemonLink> DaemonLink::ConnectOrStart(const Address& address, const Hello& hello) {
  constexpr int kMostSpawns = 3;
  const Clock::time_point deadline = Clock::now() + kStartTimeout;
  std::chrono::microseconds pause{500};
  for (int spawns = 0;;) {
    StatusOr<DaemonLink> link = Connect(address.locations, hello);
    if (link.ok() || CodeOf(link.status()) != ErrorCode::kUnavailable) return link;
    RETURN_IF_ERROR(address.locations.PrepareState());
    ASSIGN_OR_RETURN(Descriptor lock, TryLock(address.locations.lock));
    if (lock.valid() ? ++spawns > kMostSpawns : Clock::now() > deadline) {
      return Error(ErrorCode::kUnavailable, "the daemon did not start; see {}",
                   address.locations.log);
    }
    if (lock.valid()) {
      RETURN_IF_ERROR(Spawn(address.root, std::move(lock)));
    } else {
      std::this_thread::sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(pause * 2, kLongestPause);
    }
  }
}

void DaemonLink::Send(std::string_view message) {
  unsent_.append(message).append("\n");
  Flush();
}

void DaemonLink::Flush() {
  const ssize_t sent =
      send(descriptor(), unsent_.data() + sent_, unsent_bytes(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return;
  // After any other failure, Read reports that the daemon has gone.
  sent_ = sent < 0 ? unsent_.size() : sent_ + sent;
  if (sent_ >= unsent_.size() / 2) unsent_.erase(0, std::exchange(sent_, 0));
}

bool DaemonLink::Read() {
  char chunk[64 << 10];
  const ssize_t size = recv(descriptor(), chunk, sizeof chunk, MSG_DONTWAIT);
  if (size > 0) framer_.Feed({chunk, static_cast<size_t>(size)});
  return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

std::optional<std::string> DaemonLink::NextMessage() {
  std::optional<StatusOr<std::string>> message = framer_.Next();
  if (!message || !message->ok()) return std::nullopt;
  return **std::move(message);
}

std::optional<std::string> DaemonLink::Await(int timeout_ms) {
  for (;;) {
    if (std::optional<std::string> message = NextMessage()) return message;
    pollfd socket{descriptor(), static_cast<short>(POLLIN | (unsent_bytes() > 0 ? POLLOUT : 0)), 0};
    if (poll(&socket, 1, timeout_ms) == 0) return std::nullopt;
    if (socket.revents & POLLOUT) Flush();
    if (!Read()) return std::nullopt;
  }
}

Status DaemonLost(const Locations& locations) {
  return Error(ErrorCode::kUnavailable, "the daemon stopped before it answered (its log is {})",
               locations.log);
}

Status WithOutcomeInDoubt(const Status& failure, api::Permission permission) {
  if (CodeOf(failure) != ErrorCode::kUnavailable || permission == api::Permission::kRead)
    return failure;
  return Error(ErrorCode::kUnavailable, "{}. {}", MessageOf(failure),
               permission == api::Permission::kRun
                   ? "Its shells have ended with it, and the command may have run in part"
                   : "The edit was made whole or not at all; look in history before you repeat it");
}

StatusOr<bool> StopDaemon(const Locations& locations) {
  const StatusOr<DaemonLink> link = DaemonLink::Connect(locations, {.purpose = Purpose::kStop});
  if (!link.ok() && CodeOf(link.status()) == ErrorCode::kUnavailable) return false;
  RETURN_IF_ERROR(link.status());
  const Descriptor process = WatchProcess(link->welcome().pid);
  pollfd exit{process.get(), POLLIN, 0};
  if (process.valid() && poll(&exit, 1, kStopTimeoutMs) == 0) {
    return Error(ErrorCode::kTimeout, "the daemon, process {}, is still stopping",
                 link->welcome().pid);
  }
  return true;
}

Descriptor WatchProcess(int64_t pid) {
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, static_cast<pid_t>(pid), 0)));
}

}  // namespace tandem
