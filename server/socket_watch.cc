#include "server/socket_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

#include "protocol/base/path.h"

namespace tandem {
namespace {

constexpr auto kPollInterval = std::chrono::seconds(2);

// The index's Watcher would report every entry of these folders, which may be as busy as /tmp.
bool AddWatches(int inotify, const std::string& socket) {
  if (inotify_add_watch(inotify, socket.c_str(), IN_ATTRIB | IN_MOVE_SELF) < 0) return false;
  for (std::string_view above = ParentOf(socket); !above.empty(); above = ParentOf(above)) {
    if (inotify_add_watch(inotify, std::string(above).c_str(), IN_MOVE_SELF) < 0) return false;
  }
  return true;
}

}  // namespace

SocketWatch::SocketWatch(EventLoop& loop, const std::string& socket, std::function<void()> check)
    : loop_(loop), check_(std::move(check)), inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (!inotify_.valid() || !AddWatches(inotify_.get(), socket)) {
    Poll();
    return;
  }
  watch_ = loop_.WhileReadable(inotify_.get(), [this] {
    std::array<char, 4096> events{};
    if (read(inotify_.get(), events.data(), events.size()) > 0) check_();
  });
}

void SocketWatch::Poll() {
  timer_ = loop_.After(kPollInterval, [this] {
    Poll();
    check_();
  });
}

}  // namespace tandem
