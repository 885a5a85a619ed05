#include "clients/cli/attach_command.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "clients/cli/terminal.h"
#include "protocol/attach.h"
#include "protocol/base/base64.h"
#include "protocol/jsonrpc.h"

namespace tandem {
namespace {

constexpr char kDetachKey = '\x1d';
// Takes back the modes that a program may have left on, without moving the cursor.
constexpr std::string_view kPlainModes =
    "\x1b"
    "7\x1b[?1047l\x1b[r\x1b"
    "8\x1b[0m\x1b[?25h\x1b[?1l\x1b>\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l"
    "\x1b[?1006l\x1b[?2004l\r\n";

// Passes every key on, for as long as it lives.
class RawMode {
 public:
  RawMode() {
    tcgetattr(STDIN_FILENO, &modes_);
    termios raw = modes_;
    cfmakeraw(&raw);
    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
  }
  RawMode(const RawMode&) = delete;
  RawMode& operator=(const RawMode&) = delete;
  ~RawMode() {
    WriteAll(STDOUT_FILENO, kPlainModes, "the terminal").IgnoreError();
    tcsetattr(STDIN_FILENO, TCSADRAIN, &modes_);
  }

 private:
  termios modes_{};
};

Json SizeOfTerminal() {
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return {{"rows", size.ws_row}, {"columns", size.ws_col}};
}

Descriptor CatchSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGWINCH, SIGTERM, SIGHUP, SIGINT}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
}

// Returns the last word, once there is one.
std::optional<std::string> ShowOutput(DaemonLink& link) {
  while (const std::optional<std::string> line = link.NextMessage()) {
    const Json message = ParseJson(*line).value_or(Json());
    const Json& params = Member(message, "params");
    if (Member(message, "method") == attach::kEnded)
      return fmt::format("The shell {}.", StringMember(params, "why"));
    const std::string bytes = FromBase64(StringMember(params, "data")).value_or("");
    WriteAll(STDOUT_FILENO, bytes, "the terminal").IgnoreError();
    link.Send(rpc::Notification(attach::kShown, {{"bytes", bytes.size()}}));
  }
  return std::nullopt;
}

// Returns the last word.
std::string Relay(DaemonLink& link) {
  constexpr std::string_view kDetached = "Detached; the shell goes on.";
  const Descriptor signals = CatchSignals();
  const RawMode raw;
  for (bool connected = true;;) {
    if (const std::optional<std::string> last_word = ShowOutput(link)) return *last_word;
    if (!connected) return "The daemon has gone, and the shell with it.";
    pollfd sources[] = {{STDIN_FILENO, POLLIN, 0},
                        {signals.get(), POLLIN, 0},
                        {link.descriptor(),
                         static_cast<short>(POLLIN | (link.unsent_bytes() > 0 ? POLLOUT : 0)), 0}};
    poll(sources, std::size(sources), -1);
    link.Flush();
    connected = link.Read();
    if (signalfd_siginfo caught{}; sources[1].revents != 0) {
      if (read(signals.get(), &caught, sizeof caught) <= 0 || caught.ssi_signo != SIGWINCH)
        return std::string(kDetached);
      link.Send(rpc::Notification(attach::kResize, SizeOfTerminal()));
    }
    if (sources[0].revents == 0) continue;
    char bytes[4096];
    const std::string_view keys(bytes,
                                std::max<ssize_t>(read(STDIN_FILENO, bytes, sizeof bytes), 0));
    const size_t detach = keys.find(kDetachKey);
    link.Send(rpc::Notification(attach::kInput, {{"data", ToBase64(keys.substr(0, detach))}}));
    if (keys.empty() || detach != std::string_view::npos) return std::string(kDetached);
  }
}

StatusOr<DaemonLink> Join(const Address& address, const std::string& shell_id) {
  StatusOr<DaemonLink> link =
      DaemonLink::Connect(address.locations, {.purpose = Purpose::kCommandLine});
  if (!link.ok()) return WithContext(link.status(), "no shell is open");
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0)
    return Error(ErrorCode::kInvalidInput,
                 "attach needs a terminal; shell-input works without one");
  Json params = SizeOfTerminal();
  params["shellId"] = shell_id;
  link->Send(rpc::Request(1, attach::kJoin, params));
  const std::optional<std::string> line = link->Await();
  if (!line) return DaemonLost(address.locations);
  const Json response = ParseJson(*line).value_or(Json());
  if (response.contains("result")) return link;
  return MakeError(ErrorCode::kShellNotFound, StringMember(Member(response, "error"), "message"));
}

}  // namespace

int RunAttach(const Address& address, const std::string& shell_id) {
  StatusOr<DaemonLink> link = Join(address, shell_id);
  if (!link.ok()) return Fail(link.status(), /*json=*/false);
  Print("Attached. Ctrl-] detaches.");
  Print(Relay(*link));
  return kDone;
}

}  // namespace tandem
