// The daemon's one asio thread, which owns the connections, the sessions and the editors' buffers,
// and never parses source, reads a file or syncs. Only event_loop.cc sees asio, which is slow to
// compile. Everything here is for that thread alone, unless it says otherwise.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "protocol/base/cancellation.h"
#include "protocol/base/file.h"

namespace tandem {

// One client's socket. A client that stops reading is no longer read from, and in the end is cut
// off.
class Channel {
 public:
  struct Handlers {
    std::function<void(std::string_view)> on_bytes;
    // Called once, unless Close came first. Both handlers are dropped then.
    std::function<void()> on_closed;
  };

  virtual ~Channel() = default;

  virtual void Start(Handlers handlers) = 0;
  virtual void Send(std::string bytes) = 0;
  virtual void SetPaused(bool paused) = 0;
  virtual void Close() = 0;
};

class EventLoop {
 public:
  // Dropping a timer cancels it.
  using Timer = std::shared_ptr<void>;

  EventLoop();
  ~EventLoop();

  // Any thread may call this.
  void Post(std::function<void()> task);

  [[nodiscard]] Timer After(Clock::duration delay, std::function<void()> task);

  // Takes a listening socket. Connections from other users are refused.
  void Accept(Descriptor listener, std::function<void(std::shared_ptr<Channel>)> on_connection);
  void OnTermination(std::function<void()> task);

  // Until Stop.
  void Run();
  void Stop();
  // Any thread may call this.
  bool stopped() const;
  // After Run has returned: stops accepting, and runs what has been posted since.
  void Drain();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tandem
