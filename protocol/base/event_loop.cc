#include "protocol/base/event_loop.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <deque>
#include <optional>

#include "protocol/base/log.h"

namespace tandem {
namespace {

using Stream = asio::posix::stream_descriptor;

constexpr size_t kUnsentBytesBeforePause = 8 << 20;
constexpr size_t kUnsentBytesBeforeClose = 512 << 20;
// After running out of descriptors, say.
constexpr auto kAcceptRetryDelay = std::chrono::milliseconds(100);

void CloseQuietly(Stream& stream) {
  asio::error_code error;
  [[maybe_unused]] const asio::error_code same = stream.close(error);
}

class SocketChannel final : public Channel, public std::enable_shared_from_this<SocketChannel> {
 public:
  SocketChannel(asio::io_context& context, int fd) : stream_(context, fd) {}

  void Start(Handlers handlers) override {
    handlers_ = std::make_shared<Handlers>(std::move(handlers));
    Read();
  }

  void Send(std::string bytes) override {
    if (!stream_.is_open()) return;
    if (unsent_bytes_ > kUnsentBytesBeforeClose) return Fail();
    unsent_bytes_ += bytes.size();
    unsent_.push_back(std::move(bytes));
    if (unsent_.size() == 1) Write();
  }

  void SetPaused(bool paused) override {
    paused_ = paused;
    Read();
  }

  void Close() override {
    handlers_ = nullptr;
    CloseQuietly(stream_);
  }

 private:
  void Read() {
    if (reading_ || paused_ || unsent_bytes_ > kUnsentBytesBeforePause || !stream_.is_open())
      return;
    reading_ = true;
    stream_.async_read_some(asio::buffer(incoming_),
                            [self = shared_from_this()](auto error, size_t size) {
                              if (error) return self->Fail();
                              // Held, since a handler may close the channel.
                              if (const auto handlers = self->handlers_)
                                handlers->on_bytes({self->incoming_.data(), size});
                              self->reading_ = false;
                              self->Read();
                            });
  }

  // Writes at once what fits, so that a reply needs no further turn of the loop.
  void Write() {
    while (!unsent_.empty() && stream_.is_open()) {
      const std::string_view rest = std::string_view{unsent_.front()}.substr(front_sent_);
      const ssize_t sent =
          send(stream_.native_handle(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent < 0 && (errno == EAGAIN || errno == EINTR)) {
        return stream_.async_wait(Stream::wait_write, [self = shared_from_this()](auto /*error*/) {
          self->Write();
          self->Read();
        });
      }
      if (sent < 0) return Fail();
      unsent_bytes_ -= sent;
      front_sent_ += sent;
      if (front_sent_ == unsent_.front().size()) {
        unsent_.pop_front();
        front_sent_ = 0;
      }
    }
  }

  // Reported on a later turn, since the sender may be what the handler destroys.
  void Fail() {
    CloseQuietly(stream_);
    asio::post(stream_.get_executor(), [self = shared_from_this()] {
      if (const auto handlers = std::exchange(self->handlers_, nullptr)) handlers->on_closed();
    });
  }

  Stream stream_;
  std::shared_ptr<Handlers> handlers_;
  std::array<char, 64 << 10> incoming_;
  bool reading_ = false;
  bool paused_ = false;
  std::deque<std::string> unsent_;
  size_t front_sent_ = 0;
  size_t unsent_bytes_ = 0;
};

// Waits on a copy of the descriptor, so that one can be watched in both directions.
struct Watcher {
  static EventLoop::Watch Start(asio::io_context& context, int fd, Stream::wait_type readiness,
                                std::function<void()> task) {
    auto watcher = std::make_shared<Watcher>(
        Watcher{Stream(context, fcntl(fd, F_DUPFD_CLOEXEC, 0)), readiness, std::move(task)});
    Wait(watcher);
    return watcher;
  }

  static void Wait(const std::shared_ptr<Watcher>& watcher) {
    watcher->stream.async_wait(watcher->readiness, [weak = std::weak_ptr(watcher)](auto error) {
      const std::shared_ptr<Watcher> held = weak.lock();
      if (error || held == nullptr) return;
      held->task();
      if (held.use_count() > 1) Wait(held);
    });
  }

  Stream stream;
  Stream::wait_type readiness;
  std::function<void()> task;
};

}  // namespace

struct EventLoop::State {
  void AcceptAll() {
    for (;;) {
      Descriptor socket(
          accept4(listener.native_handle(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
      if (!socket.valid()) break;
      on_connection(std::move(socket));
    }
    const auto again = [this](asio::error_code error) {
      if (!error && listener.is_open()) AcceptAll();
    };
    if (errno == EAGAIN) return listener.async_wait(Stream::wait_read, again);
    retry.expires_after(kAcceptRetryDelay);
    retry.async_wait(again);
  }

  asio::io_context context{1};
  Stream listener{context};
  asio::steady_timer retry{context};
  std::optional<asio::signal_set> signals;
  std::function<void(Descriptor)> on_connection;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {}

EventLoop::~EventLoop() = default;

void EventLoop::Post(std::function<void()> task) { asio::post(state_->context, std::move(task)); }

EventLoop::Timer EventLoop::After(Clock::duration delay, std::function<void()> task) {
  auto timer = std::make_shared<asio::steady_timer>(state_->context, delay);
  timer->async_wait([alive = std::weak_ptr(timer), task = std::move(task)](asio::error_code error) {
    if (!error && !alive.expired()) task();
  });
  return timer;
}

EventLoop::Watch EventLoop::WhileReadable(int fd, std::function<void()> task) {
  return Watcher::Start(state_->context, fd, Stream::wait_read, std::move(task));
}

EventLoop::Watch EventLoop::WhileWritable(int fd, std::function<void()> task) {
  return Watcher::Start(state_->context, fd, Stream::wait_write, std::move(task));
}

std::shared_ptr<Channel> EventLoop::Adopt(Descriptor socket) {
  return std::make_shared<SocketChannel>(state_->context, socket.Release());
}

void EventLoop::Accept(Descriptor listener, std::function<void(Descriptor)> on_connection) {
  state_->listener.assign(listener.Release());
  state_->on_connection = std::move(on_connection);
  state_->AcceptAll();
}

void EventLoop::OnTermination(std::function<void()> task) {
  state_->signals.emplace(state_->context, SIGTERM, SIGINT, SIGHUP);
  state_->signals->async_wait([task = std::move(task)](asio::error_code error, int /*signal*/) {
    if (!error) task();
  });
}

void EventLoop::Run() {
  const auto even_when_idle = asio::make_work_guard(state_->context);
  for (;;) {
    try {
      state_->context.run();
      return;
    } catch (const std::exception& error) {
      // One client's message must not cost the others their daemon.
      Log(LogLevel::kError, "internal error: {}", error.what());
    }
  }
}

void EventLoop::Stop() { state_->context.stop(); }

bool EventLoop::stopped() const { return state_->context.stopped(); }

void EventLoop::Drain() {
  CloseQuietly(state_->listener);
  state_->context.restart();
  state_->context.poll();
}

LoopThread::LoopThread(const char* name)
    : thread_([this, name] {
        pthread_setname_np(pthread_self(), name);
        loop_.Run();
      }) {}

void LoopThread::Join() {
  if (!thread_.joinable()) return;
  loop_.Post([this] { loop_.Stop(); });
  thread_.join();
}

}  // namespace tandem
