// The messages that go back on one HTTP request. A response that comes first, and soon, is plain
// JSON; otherwise they are server-sent events, with comments between them to keep the line open.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/http/server.h"
#include "protocol/json.h"

namespace tandem::http {

class Stream {
 public:
  struct Options {
    bool accepts_events = true;
    // Whether an error shows in the status too, as in the stateless revisions.
    bool maps_errors = false;
    bool is_batch = false;
    // It ends after this many calls of Answer; never, if 0.
    size_t awaited = 1;
    Headers headers;
  };

  Stream(EventLoop& loop, std::shared_ptr<Exchange> exchange, Options options);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  // Whether Send would reach the client.
  bool can_send() const { return exchange_ != nullptr && options_.accepts_events; }
  void OnGone(std::function<void()> task) { on_gone_ = std::move(task); }

  // Sends the headers of an event stream now, if the client accepts one.
  void Open();
  // A request or a notification.
  void Send(const Json& message);
  // Takes a response; nothing for a request that was cancelled.
  void Answer(const std::optional<Json>& response);

 private:
  void Write(std::string_view text);
  void KeepAliveLater();

  EventLoop& loop_;
  // Null once it has ended, or the client has gone.
  std::shared_ptr<Exchange> exchange_;
  Options options_;
  std::function<void()> on_gone_;
  std::vector<std::string> responses_;
  bool is_open_ = false;
  EventLoop::Timer keep_alive_;
};

}  // namespace tandem::http
