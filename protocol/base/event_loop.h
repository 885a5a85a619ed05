// Timers and descriptors, served on one thread. Only event_loop.cc sees asio, which is slow to
// compile. Everything here is for the loop's thread alone, unless it says otherwise.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>

#include "protocol/base/cancellation.h"
#include "protocol/base/file.h"

namespace tandem {

// A socket. A peer that stops reading is no longer read from, and in the end is cut off.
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
  // Dropping a watch ends it, which its own task may do.
  using Watch = std::shared_ptr<void>;

  EventLoop();
  ~EventLoop();

  // Any thread may call this.
  void Post(std::function<void()> task);

  [[nodiscard]] Timer After(Clock::duration delay, std::function<void()> task);

  // Each calls `task` again and again while `fd` is ready, and makes `fd` non-blocking.
  [[nodiscard]] Watch WhileReadable(int fd, std::function<void()> task);
  [[nodiscard]] Watch WhileWritable(int fd, std::function<void()> task);

  std::shared_ptr<Channel> Adopt(Descriptor socket);
  // Takes a listening socket.
  void Accept(Descriptor listener, std::function<void(Descriptor)> on_connection);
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

// A loop on a thread of its own, which runs until Join.
class LoopThread {
 public:
  explicit LoopThread(const char* name);
  ~LoopThread() { Join(); }

  EventLoop& loop() { return loop_; }
  void Join();

 private:
  EventLoop loop_;
  std::thread thread_;
};

}  // namespace tandem
