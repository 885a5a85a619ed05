// What keeps a server to this machine.
#pragma once

#include <cstdint>
#include <string_view>

#include "protocol/base/file.h"

namespace tandem::http {

struct Listener {
  // On 127.0.0.1. Port 0 picks a free one.
  static StatusOr<Listener> Open(uint16_t port);

  Descriptor socket;
  uint16_t port = 0;
};

// A web page can reach 127.0.0.1 too, but its browser then gives the page's own name in one of
// these headers. Any port will do, since it may be forwarded.
bool IsLoopbackHost(std::string_view host);
bool IsLoopbackOrigin(std::string_view origin);

}  // namespace tandem::http
