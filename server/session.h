// One client's conversation, after its hello. Lives on the event loop's thread.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "protocol/base/event_loop.h"
#include "protocol/json.h"
#include "server/dispatcher.h"

namespace tandem {

struct Services {
  EventLoop& loop;
  Workspace& workspace;
  Dispatcher& dispatcher;
  Editors& editors;
};

class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(const Services& services, std::shared_ptr<Channel> channel, Caller caller)
      : services_(services), caller_(std::move(caller)), channel_(std::move(channel)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  // Cancels whatever is under way.
  virtual ~Session();

  virtual void Receive(std::string_view message) = 0;
  virtual void OnIndexProgress() {}
  // An editor has spoken or gone, so its buffers and diagnostics may have changed.
  virtual void OnEditorActivity() {}

  void Send(std::string message);
  // Cancels whatever is under way, and leaves it unanswered for the bridge to ask the next daemon.
  void Abandon();

 protected:
  // Between these two, a request can be cancelled by its id. While many are under way, no more
  // are read.
  Request Begin(const Json& id, const Cancellation& cancellation = {});
  void End(const Json& id);
  void Cancel(const Json& id);
  bool abandoned() const { return abandoned_; }

  // Sends a request to the client, and returns its id. `on_response` gets the whole response, and
  // is dropped if the client goes first.
  std::string SendRequest(std::string_view method, const Json& params,
                          std::function<void(const Json&)> on_response);
  void OnResponse(const Json& response);

  // How one protocol puts a question, reads the answer and takes the question back.
  struct Dialogue {
    std::string_view method;
    std::function<Json(const Question&)> open;
    Verdict (*read_result)(const Json& result);
    std::string_view cancel_method;
    std::string_view cancel_key;
  };
  Prompter MakePrompter(Dialogue dialogue);

  // Wraps a callback so that it does nothing once the session is gone.
  template <class Callback>
  auto WhileAlive(Callback callback) {
    return [alive = weak_from_this(), callback = std::move(callback)](auto&&... arguments) {
      if (const auto session = alive.lock())
        callback(std::forward<decltype(arguments)>(arguments)...);
    };
  }

  const Services services_;
  Caller caller_;

 private:
  const std::shared_ptr<Channel> channel_;
  std::multimap<std::string, Cancellation> under_way_;
  std::map<std::string, std::function<void(const Json&)>> awaited_;
  bool abandoned_ = false;
};

}  // namespace tandem
