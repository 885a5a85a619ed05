#include "clients/cli/daemon_command.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "clients/cli/terminal.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr uint64_t kLargestLog = 64 << 20;

// `welcome` is null if no daemon is running.
Json StatusOf(const Locations& locations, const std::string& root, const Welcome* welcome) {
  return {{"running", welcome != nullptr},
          {"pid", welcome != nullptr ? Json(welcome->pid) : Json()},
          {"root", root},
          {"version", welcome != nullptr ? welcome->build.version : Build::Current().version},
          {"clients", welcome != nullptr ? welcome->clients : 0},
          {"indexPath", locations.index},
          {"journalPath", locations.journal},
          {"logPath", locations.log}};
}

std::string Describe(const Welcome& welcome) {
  return fmt::format("{}: process {}, version {}, {}", EscapeControls(welcome.root), welcome.pid,
                     welcome.build.version, Count(welcome.clients, "client"));
}

int Report(const Address& address, const Welcome* welcome, bool json) {
  const Locations& locations = address.locations;
  if (json) {
    Print(DumpJson(StatusOf(locations, address.root.path(), welcome)));
  } else {
    Print(fmt::format("{}\nIndex: {}\nJournal: {}\nLog: {}",
                      welcome != nullptr ? Describe(*welcome)
                                         : EscapeControls(address.root.path()) + ": not running",
                      EscapeControls(locations.index), EscapeControls(locations.journal),
                      EscapeControls(locations.log)));
  }
  return kDone;
}

}  // namespace

int DaemonStart(const Address& address, bool json) {
  const StatusOr<DaemonLink> link =
      DaemonLink::ConnectOrStart(address, {.purpose = Purpose::kCommandLine});
  if (!link.ok()) return Fail(link.status(), json);
  if (!link->welcome().message.empty()) Complain(link->welcome().message);
  return Report(address, &link->welcome(), json);
}

int DaemonStop(const Address& address, bool json) {
  const StatusOr<bool> was_running = StopDaemon(address.locations);
  if (!was_running.ok()) return Fail(was_running.status(), json);
  if (json) return Report(address, nullptr, json);
  Print(*was_running ? "Stopped." : "Not running.");
  return kDone;
}

int DaemonStatus(const Address& address, bool json) {
  const StatusOr<DaemonLink> link =
      DaemonLink::Connect(address.locations, {.purpose = Purpose::kStatus});
  if (!link.ok() && CodeOf(link.status()) != ErrorCode::kUnavailable)
    return Fail(link.status(), json);
  return Report(address, link.ok() ? &link->welcome() : nullptr, json);
}

int DaemonLog(const Address& address, bool json) {
  const StatusOr<FileBytes> log = ReadFile(address.locations.log, kLargestLog);
  if (!log.ok() && CodeOf(log.status()) != ErrorCode::kPathNotFound)
    return Fail(log.status(), json);
  const std::string_view text = log.ok() ? Trim(log->bytes) : "";
  if (json) {
    Print(DumpJson({{"logPath", address.locations.log}, {"log", text}}));
  } else {
    Print(text.empty() ? "The log is empty: no daemon has run here yet." : text);
  }
  return kDone;
}

int DaemonList(bool json) {
  const StatusOr<UserLocations> user = UserLocations::FromEnvironment();
  if (!user.ok()) return Fail(user.status(), json);
  Json daemons = Json::array();
  std::vector<std::string> lines;
  std::error_code error;
  for (std::filesystem::directory_iterator at(user->states, error), end; !error && at != end;
       at.increment(error)) {
    const Locations locations(*user, at->path().filename());
    const StatusOr<DaemonLink> link = DaemonLink::Connect(locations, {.purpose = Purpose::kStatus});
    if (!link.ok()) continue;
    daemons.push_back(StatusOf(locations, link->welcome().root, &link->welcome()));
    lines.push_back(Describe(link->welcome()));
  }
  std::sort(lines.begin(), lines.end());
  Print(json            ? DumpJson({{"daemons", daemons}})
        : lines.empty() ? "No daemon is running."
                        : Join(lines, "\n"));
  return kDone;
}

int DaemonRun(const Address& address, bool spawned, DaemonMain daemon_main) {
  const Locations& locations = address.locations;
  const auto run = [&]() -> Status {
    Build::Current();  // Noted now, before an upgrade can replace the program.
    RETURN_IF_ERROR(locations.PrepareState());
    ASSIGN_OR_RETURN(Descriptor lock,
                     spawned ? Descriptor(kInheritedLock) : TryLock(locations.lock));
    if (!lock.valid() || fcntl(lock.get(), F_SETFD, FD_CLOEXEC) != 0) {
      return Error(ErrorCode::kUnavailable, "a daemon is already running for {}",
                   address.root.path());
    }
    return daemon_main(address.root, locations, std::move(lock), [&] {
      if (!spawned) return;
      // This ends the client's wait, and leaves the last words of a crash in the log.
      const Descriptor log(open(locations.log.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
      dup2(log.valid() ? log.get() : STDOUT_FILENO, STDERR_FILENO);
    });
  };
  const Status outcome = run();
  if (outcome.ok()) return kDone;
  if (!spawned) return Fail(outcome, false);
  fmt::print(stderr, "{}: {}", NameOf(CodeOf(outcome)), MessageOf(outcome));
  return kFailed;
}

}  // namespace tandem
