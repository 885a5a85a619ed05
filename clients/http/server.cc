#include "clients/http/server.h"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <csignal>
#include <list>

#include "clients/http/loopback.h"
#include "clients/http/transfer.h"
#include "protocol/base/strings.h"

namespace tandem::http {
namespace {

// For a client that neither sends nor reads while it is its turn.
constexpr unsigned kStallSeconds = 60;
// Well within the usual limit of 1,024 descriptors. Further clients wait to be accepted.
constexpr unsigned kMostConnections = 700;
constexpr size_t kMostLingering = 32;
constexpr auto kLingerTime = std::chrono::seconds(5);

MHD_Result KeepHeader(void* request, MHD_ValueKind /*kind*/, const char* name, const char* value) {
  const auto [header, is_new] = static_cast<Request*>(request)->headers.try_emplace(ToLower(name));
  if (!is_new) header->second += ", ";
  if (value != nullptr) header->second += Trim(value);
  return MHD_YES;
}

class MhdServer final : public Server {
 public:
  MhdServer(EventLoop& loop, Options options) : loop_(loop), options_(std::move(options)) {}

  ~MhdServer() override {
    if (daemon_ == nullptr) return;
    // The library cannot stop while a connection is suspended.
    for (const auto& [socket, visit] : visits_) visit.transfer->CutOff();
    Mhd().stop_daemon(daemon_);
  }

  Status Start() {
    ASSIGN_OR_RETURN(Listener listener, Listener::Open(options_.port));
    port_ = listener.port;
    daemon_ = Mhd().start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, nullptr, nullptr, &OnProgress, this,
        MHD_OPTION_LISTEN_SOCKET, listener.socket.Release(), MHD_OPTION_URI_LOG_CALLBACK, &OnStart,
        this, MHD_OPTION_NOTIFY_COMPLETED, &OnFinish, this, MHD_OPTION_CONNECTION_TIMEOUT,
        kStallSeconds, MHD_OPTION_CONNECTION_LIMIT, kMostConnections, MHD_OPTION_END);
    if (daemon_ == nullptr || !hangups_.valid()) return ErrnoError(errno, "start", "the server");
    ready_watch_ = loop_.WhileReadable(
        Mhd().get_daemon_info(daemon_, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, [this] { Run(); });
    hangup_watch_ = loop_.WhileReadable(hangups_.get(), [this] { NoticeHangups(); });
    return OkStatus();
  }

  uint16_t port() const override { return port_; }

 private:
  enum class Stage { kHeaders, kBody, kTooLarge, kRefused, kServed };

  // A request under way.
  struct Visit {
    int socket = -1;
    Stage stage = Stage::kHeaders;
    Request request;
    size_t body_bytes = 0;
    std::shared_ptr<Transfer> transfer;
  };

  struct Lingerer {
    Descriptor socket;
    EventLoop::Watch watch;
    EventLoop::Timer timer;
  };

  static void* OnStart(void* server, const char* target, MHD_Connection* connection) {
    auto& self = *static_cast<MhdServer*>(server);
    const int socket =
        Mhd().get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return &(self.visits_[socket] = {
                 .socket = socket,
                 .request = {.target = target == nullptr ? "" : target},
                 .transfer = std::make_shared<Transfer>(connection, [&self] { self.RunSoon(); })});
  }

  // Called for the headers, for each piece of the body, at its end, and after each suspension.
  static MHD_Result OnProgress(void* server, MHD_Connection* connection, const char* path,
                               const char* method, const char* /*version*/, const char* bytes,
                               size_t* size, void** state) {
    auto& self = *static_cast<MhdServer*>(server);
    Visit& visit = *static_cast<Visit*>(*state);
    if (visit.stage == Stage::kHeaders) {
      visit.request.method = method;
      visit.request.path = path;
      Mhd().get_connection_values(connection, MHD_HEADER_KIND, &KeepHeader, &visit.request);
      std::optional<Response> refusal = self.Screen(visit.request);
      visit.stage = refusal ? Stage::kRefused : Stage::kBody;
      if (!refusal) return MHD_YES;
      visit.transfer->Respond(*std::move(refusal));
    } else if (*size > 0) {
      return self.KeepBody(visit, {bytes, std::exchange(*size, 0)}) ? MHD_YES : MHD_NO;
    } else if (visit.stage == Stage::kTooLarge) {
      visit.transfer->Respond(self.TooLarge());
    } else if (visit.stage == Stage::kBody) {
      self.Serve(visit);
    }
    return visit.transfer->Proceed();
  }

  static void OnFinish(void* server, MHD_Connection* /*connection*/, void** state,
                       MHD_RequestTerminationCode /*why*/) {
    if (*state == nullptr) return;
    auto& self = *static_cast<MhdServer*>(server);
    const Visit& visit = *static_cast<Visit*>(std::exchange(*state, nullptr));
    const int socket = visit.socket;
    if (visit.stage == Stage::kRefused) self.Linger(socket);
    epoll_ctl(self.hangups_.get(), EPOLL_CTL_DEL, socket, nullptr);
    visit.transfer->Detach();
    // Later, since the request may itself be waiting in the loop's queue.
    self.loop_.Post([transfer = visit.transfer] { transfer->ReportIfGone(); });
    self.visits_.erase(socket);
  }

  std::optional<Response> Screen(const Request& request) const {
    if (!IsLoopbackHost(request.Header("host")))
      return options_.refuse(403, "the Host header must name 127.0.0.1 or localhost");
    if (request.headers.contains("origin") && !IsLoopbackOrigin(request.Header("origin")))
      return options_.refuse(403, "the Origin header, if any, must name 127.0.0.1 or localhost");
    if (std::optional<Response> refusal = options_.screen(request)) return refusal;
    const std::optional<int64_t> length = ParseInteger(request.Header("content-length"));
    if (std::cmp_greater(length.value_or(0), options_.most_body_bytes)) return TooLarge();
    return std::nullopt;
  }

  Response TooLarge() const {
    return options_.refuse(
        413, fmt::format("a request may be at most {}", FormatSize(options_.most_body_bytes)));
  }

  // A chunked body does not tell its size, and the library lets no one answer before its end.
  // That may never come, so this returns false, to cut the client off, at twice the limit.
  bool KeepBody(Visit& visit, std::string_view bytes) const {
    visit.body_bytes += bytes.size();
    if (visit.stage == Stage::kBody && visit.body_bytes > options_.most_body_bytes) {
      visit.stage = Stage::kTooLarge;
      std::string().swap(visit.request.body);
    }
    if (visit.stage == Stage::kBody) visit.request.body += bytes;
    return visit.body_bytes <= 2 * options_.most_body_bytes;
  }

  void Serve(Visit& visit) {
    visit.stage = Stage::kServed;
    // The library does not watch a suspended connection.
    epoll_event hangup{.events = EPOLLRDHUP | EPOLLONESHOT, .data = {.fd = visit.socket}};
    epoll_ctl(hangups_.get(), EPOLL_CTL_ADD, visit.socket, &hangup);
    loop_.Post([this, request = std::move(visit.request), transfer = visit.transfer]() mutable {
      options_.serve(std::move(request), transfer);
    });
  }

  void NoticeHangups() {
    for (epoll_event hangup{}; epoll_wait(hangups_.get(), &hangup, 1, 0) > 0;)
      visits_.at(hangup.data.fd).transfer->CutOff();
  }

  // Closing a socket on a body that is still coming would reset it before the refusal is read.
  void Linger(int socket) {
    Descriptor copy(fcntl(socket, F_DUPFD_CLOEXEC, 0));
    if (!copy.valid()) return;
    if (lingering_.size() == kMostLingering) lingering_.pop_front();
    const auto at = lingering_.insert(lingering_.end(), {std::move(copy)});
    at->timer = loop_.After(kLingerTime, [this, at] { lingering_.erase(at); });
    at->watch = loop_.WhileReadable(at->socket.get(), [this, at] {
      char discarded[64 << 10];
      const ssize_t size = recv(at->socket.get(), discarded, sizeof discarded, MSG_DONTWAIT);
      if (size == 0 || (size < 0 && errno != EAGAIN)) lingering_.erase(at);
    });
  }

  void RunSoon() {
    if (!std::exchange(is_due_, true)) loop_.Post([this] { Run(); });
  }

  void Run() {
    is_due_ = false;
    Mhd().run(daemon_);
    MHD_UNSIGNED_LONG_LONG delay_ms = 0;
    next_run_ = Mhd().get_timeout(daemon_, &delay_ms) == MHD_YES
                    ? loop_.After(std::chrono::milliseconds(delay_ms), [this] { Run(); })
                    : nullptr;
  }

  EventLoop& loop_;
  const Options options_;
  uint16_t port_ = 0;
  MHD_Daemon* daemon_ = nullptr;
  // By their sockets.
  std::map<int, Visit> visits_;
  std::list<Lingerer> lingering_;
  const Descriptor hangups_{epoll_create1(EPOLL_CLOEXEC)};
  EventLoop::Watch ready_watch_;
  EventLoop::Watch hangup_watch_;
  EventLoop::Timer next_run_;
  bool is_due_ = false;
};

}  // namespace

std::string Request::Header(const std::string& lower_case_name) const {
  const auto header = headers.find(lower_case_name);
  return header == headers.end() ? "" : header->second;
}

StatusOr<std::unique_ptr<Server>> Server::Listen(EventLoop& loop, Options options) {
  if (!Mhd().is_whole()) {
    return Error(ErrorCode::kConfigInvalid, "{} cannot be loaded; install libmicrohttpd",
                 Microhttpd::kFile);
  }
  std::signal(SIGPIPE, SIG_IGN);
  auto server = std::make_unique<MhdServer>(loop, std::move(options));
  RETURN_IF_ERROR(server->Start());
  return server;
}

}  // namespace tandem::http
