#include "clients/http/loopback.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::http {

StatusOr<Listener> Listener::Open(uint16_t port) {
  Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  // Or the connections of the last run would hold the port for a minute.
  const int on = 1;
  setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener.get(), generic, size) == 0 && listen(listener.get(), SOMAXCONN) == 0 &&
      getsockname(listener.get(), generic, &size) == 0) {
    return Listener{std::move(listener), ntohs(address.sin_port)};
  }
  if (errno != EADDRINUSE) return ErrnoError(errno, "listen on", fmt::format("port {}", port));
  return Error(ErrorCode::kUnavailable,
               "port {} is in use; stop what holds it, or give another --port (0 picks a free one)",
               port);
}

bool IsLoopbackHost(std::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && std::ranges::all_of(host.substr(colon + 1), IsDigit))
    host = host.substr(0, colon);
  return host == "127.0.0.1" || host == "[::1]" || ToLower(host) == "localhost";
}

bool IsLoopbackOrigin(std::string_view origin) {
  for (const std::string_view scheme : {"http://", "https://"}) {
    if (origin.starts_with(scheme)) return IsLoopbackHost(origin.substr(scheme.size()));
  }
  return false;
}

}  // namespace tandem::http
