// Tells when the daemon's socket may have gone, at no cost while nothing happens.
#pragma once

#include <functional>
#include <string>

#include "protocol/base/event_loop.h"
#include "protocol/base/file.h"

namespace tandem {

class SocketWatch {
 public:
  // Calls `check` on the loop once the socket, or a folder around it, may have been removed or
  // moved. Without inotify, it does so every few seconds.
  SocketWatch(EventLoop& loop, const std::string& socket, std::function<void()> check);

 private:
  void Poll();

  EventLoop& loop_;
  const std::function<void()> check_;
  const Descriptor inotify_;
  EventLoop::Watch watch_;
  EventLoop::Timer timer_;
};

}  // namespace tandem
