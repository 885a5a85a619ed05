#include "clients/bridge/bridge.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>

#include "clients/cli/terminal.h"
#include "protocol/jsonrpc.h"

namespace tandem {
namespace {

// A request that kills two daemons is not given a third.
constexpr int kRepeats = 1;
constexpr std::string_view kReplayId = "tandem/replay";
constexpr size_t kUnsentBytesBeforePause = 1 << 20;
constexpr int kWatchIntervalMs = 100;
// How long answers are waited for after the client's input has ended.
constexpr auto kLastAnswersTimeout = std::chrono::seconds(30);

// Writes all of `bytes`, even if the client has made its end of the pipe non-blocking.
void WriteToClient(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (size < 0 && errno != EAGAIN && errno != EINTR) return;
    if (pollfd out{STDOUT_FILENO, POLLOUT, 0}; size < 0) poll(&out, 1, -1);
    if (size > 0) bytes.remove_prefix(size);
  }
}

}  // namespace

int Bridge::Run() {
  std::signal(SIGPIPE, SIG_IGN);
  const auto is_waiting = [](const Route& route) {
    return !route.pending.empty() || (route.link && route.link->unsent_bytes() > 0);
  };
  while (!exit_status_ ||
         ((alarm_ || std::ranges::any_of(routes_, is_waiting)) && Clock::now() < give_up_at_)) {
    if (!Turn()) break;
  }
  return exit_status_.value_or(1);
}

bool Bridge::Turn() {
  enum { kInput, kOutput, kProcess, kFirstRoute };
  std::vector<pollfd> sources = {
      {STDIN_FILENO, POLLIN, 0}, {STDOUT_FILENO, 0, 0}, {client_process_.get(), POLLIN, 0}};
  bool ticking = exit_status_.has_value() || alarm_ != nullptr;
  bool paused = exit_status_.has_value();
  for (Route& route : routes_) {
    if (!route.link && !route.connecting.valid() && route.greeted && WatchesForDaemon() &&
        !Connect(route, /*may_start=*/false).ok())
      ticking = true;
    const size_t unsent = route.link ? route.link->unsent_bytes() : 0;
    paused = paused || unsent > kUnsentBytesBeforePause;
    sources.push_back({route.link ? route.link->descriptor() : route.connected.get(),
                       static_cast<short>(POLLIN | (unsent > 0 ? POLLOUT : 0)), 0});
  }
  if (paused) sources[kInput].fd = -1;
  poll(sources.data(), sources.size(), ticking ? kWatchIntervalMs : -1);
  if (sources[kOutput].revents != 0 || sources[kProcess].revents != 0) return false;

  // Daemons first: a request must not be sent to one that is known to have gone.
  auto route = routes_.begin();
  for (size_t i = kFirstRoute; i < sources.size(); ++i, ++route) {
    if (route->connecting.valid() && sources[i].revents != 0) {
      // The call that needs the daemon tries again, and tells why it failed.
      EnsureConnected(*route).IgnoreError();
      continue;
    }
    if (route->link && (sources[i].revents & POLLOUT)) route->link->Flush();
    if (route->link && (sources[i].revents & ~POLLOUT)) ReadDaemon(*route);
  }
  if (sources[kInput].revents != 0) ReadClient();
  if (alarm_ && Clock::now() >= alarm_at_) std::exchange(alarm_, nullptr)();
  return true;
}

void Bridge::ReadClient() {
  char chunk[64 << 10];
  const ssize_t size = read(STDIN_FILENO, chunk, sizeof chunk);
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
  size > 0 ? framer_.Feed({chunk, static_cast<size_t>(size)}) : framer_.Finish();
  while (!exit_status_) {
    std::optional<StatusOr<std::string>> message = framer_.Next();
    if (!message) break;
    message->ok() ? OnClientMessage(**std::move(message))
                  : SendToClient(rpc::Unreadable(message->status()));
  }
  if (size <= 0) Finish(0);
}

void Bridge::ReadDaemon(Route& route) {
  const bool alive = route.link->Read();
  while (const std::optional<std::string> text = route.link->NextMessage()) Deliver(route, *text);
  if (!alive) Recover(route);
}

void Bridge::Deliver(Route& route, const std::string& text) {
  const Json message = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  const auto pending = route.pending.find(rpc::KeyOfId(Member(message, "id")));
  if (rpc::KindOf(message) != rpc::Kind::kResponse || pending == route.pending.end()) {
    return OnDaemonMessage(route, text, message);
  }
  route.pending.extract(pending).mapped().on_response(text, message);
}

void Bridge::Recover(Route& route) {
  route.link.reset();
  OnDaemonLost(route);
  const Status lost = DaemonLost(route.address.locations);
  for (auto& [key, pending] : std::exchange(route.pending, {})) {
    if (key == rpc::KeyOfId(kReplayId)) continue;
    const Status outcome = pending.repeats_left-- > 0 ? EnsureConnected(route) : lost;
    if (!outcome.ok()) {
      pending.on_response(outcome, Json());
      continue;
    }
    route.link->Send(pending.text);
    route.pending.emplace(key, std::move(pending));
  }
}

StatusOr<Bridge::Route*> Bridge::RouteTo(const Root& root) {
  for (Route& route : routes_) {
    if (route.address.root.path() == root.path()) return &route;
  }
  ASSIGN_OR_RETURN(Address address, Address::Of(root));
  return &routes_.emplace_back(Route{std::move(address)});
}

Status Bridge::EnsureConnected(Route& route) {
  if (route.link) return OkStatus();
  Status outcome = Connect(route, /*may_start=*/true);
  if (outcome.ok()) return outcome;
  Complain(MessageOf(outcome));
  // Or the next daemon would wait for a client that is not watching for it.
  if (!route.greeted) route.seat.reset();
  return outcome;
}

void Bridge::ConnectInBackground(Route& route) {
  if (route.link || route.connecting.valid()) return;
  const StatusOr<Hello> hello = HelloFor(route);
  if (!hello.ok()) return;
  route.connected = Descriptor(eventfd(0, EFD_CLOEXEC));
  route.connecting = std::async(
      std::launch::async, [address = route.address, hello, connected = route.connected.get()] {
        StatusOr<DaemonLink> link = DaemonLink::ConnectOrStart(address, *hello);
        eventfd_write(connected, 1);
        return link;
      });
}

StatusOr<Hello> Bridge::HelloFor(Route& route) {
  if (!route.seat) {
    ASSIGN_OR_RETURN(route.seat, TakeSeat(route.address.locations));
  }
  Hello hello = MakeHello();
  hello.seat = route.seat->name;
  return hello;
}

Status Bridge::Connect(Route& route, bool may_start) {
  if (route.connecting.valid()) {
    const Descriptor connected = std::exchange(route.connected, Descriptor());
    ASSIGN_OR_RETURN(route.link, route.connecting.get());
  } else {
    ASSIGN_OR_RETURN(const Hello hello, HelloFor(route));
    ASSIGN_OR_RETURN(route.link, may_start ? DaemonLink::ConnectOrStart(route.address, hello)
                                           : DaemonLink::Connect(route.address.locations, hello));
  }
  if (!route.link->welcome().message.empty()) Complain(route.link->welcome().message);
  CatchUp(route);
  route.greeted = true;
  return OkStatus();
}

void Bridge::Ask(Route& route, const Json& id, std::string text, bool repeatable,
                 OnResponse on_response) {
  if (const Status connected = EnsureConnected(route); !connected.ok())
    return on_response(connected, Json());
  route.link->Send(text);
  route.pending.emplace(rpc::KeyOfId(id),
                        Pending{repeatable ? std::move(text) : "", repeatable ? kRepeats : 0,
                                std::move(on_response)});
}

void Bridge::Replay(Route& route, std::string_view method, const Json& params) {
  Ask(route, kReplayId, rpc::Request(kReplayId, method, params), false,
      [](const auto&, const auto&) {});
}

void Bridge::SendToClient(std::string_view message) { WriteToClient(framer_.Frame(message)); }

void Bridge::SetAlarm(Clock::duration delay, std::function<void()> task) {
  alarm_ = std::move(task);
  alarm_at_ = Clock::now() + delay;
}

void Bridge::Finish(int exit_status) {
  if (exit_status_) return;
  exit_status_ = exit_status;
  give_up_at_ = Clock::now() + kLastAnswersTimeout;
}

}  // namespace tandem
