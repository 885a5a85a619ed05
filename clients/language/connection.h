// JSON-RPC with a language server's process. Lives on the language servers' thread.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "protocol/framing.h"
#include "shell/child.h"

namespace tandem::language {

class Connection {
 public:
  struct Handlers {
    std::function<void(const std::string& method, const Json& params)> on_notification;
    // Returns the result, or nothing for an unknown method.
    std::function<std::optional<Json>(const std::string& method, const Json& params)> on_request;
    // Called once its processes are gone, with what happened: "exited with status 1: ...".
    std::function<void(const std::string& why)> on_end;
  };
  // Takes the whole response.
  using OnResponse = std::function<void(Json& response)>;

  static StatusOr<std::unique_ptr<Connection>> Open(EventLoop& loop, const shell::Program& program,
                                                    Handlers handlers);
  ~Connection();

  pid_t pid() const { return child_->pid(); }
  // Once it is not, nothing more is heard from it but its end.
  bool is_open() const { return !why_.has_value(); }

  // Returns the request's id. `on_response` is dropped if the server ends first.
  int64_t Request(std::string_view method, const Json& params, OnResponse on_response);
  // Drops its `on_response`.
  void Cancel(int64_t id);
  void Notify(std::string_view method, const Json& params);
  // `why` goes to `on_end`.
  void End(std::string why);

 private:
  explicit Connection(Handlers handlers) : handlers_(std::move(handlers)) {}
  void OnOutput(std::string_view bytes);
  void OnMessage(Json& message);
  void OnExit(int status);
  void Send(std::string_view message);

  const Handlers handlers_;
  std::unique_ptr<shell::Child> child_;
  std::shared_ptr<Channel> input_;
  std::shared_ptr<Channel> output_;
  std::shared_ptr<Channel> errors_;
  Framer framer_{Framer::Style::kHeaders};
  // The end of what it wrote to standard error.
  std::string last_words_;
  std::optional<std::string> why_;
  int64_t last_id_ = 0;
  std::map<int64_t, OnResponse> awaited_;
};

}  // namespace tandem::language
