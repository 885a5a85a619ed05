// A call of a tool, from its request to its reply. Lives on the event loop's thread.
//
// A modern client cannot be sent a question. Its request is answered with `input_required`, and it
// comes back with the answer in another, perhaps on another connection. Meanwhile the daemon holds
// the call, whose question stays open to editors and to `tandem approve`. So `requestState` is only
// a random key: state signed and sent to the client could be neither withdrawn nor used just once.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "protocol/api/reply.h"
#include "protocol/base/event_loop.h"
#include "server/request.h"

namespace tandem {

// The parameters of `elicitation/create`, and the verdict in its result.
Json Elicitation(const Question& question);
Verdict VerdictOfElicitation(const Json& result);

class HeldCalls;

class ToolCall : public std::enable_shared_from_this<ToolCall> {
 public:
  // The request that waits for the call. It gets one reply, or one request for input.
  struct Listener {
    std::function<void(api::Reply)> on_reply;
    // Null if it cannot be asked.
    std::function<void(Json result)> on_input_required;
    std::function<void(const Progress&)> on_progress;
  };

  // `identity` is what a later request must match.
  ToolCall(HeldCalls& held, std::string identity) : held_(held), identity_(std::move(identity)) {}

  // `responses` are the request's `inputResponses`.
  void Listen(Listener listener, const Json& responses);

  // These are for the dispatcher.
  void OnReply(api::Reply reply);
  void OnProgress(const Progress& progress) const;
  Prompter MakePrompter();

  const std::string& identity() const { return identity_; }
  const Cancellation& cancellation() const { return cancellation_; }

 private:
  struct Open {
    Question question;
    std::function<void(Verdict)> answer;
    // An answer is taken only for a question that the client has been shown.
    bool shown = false;
  };

  void Advance();
  void Answer(Verdict verdict);

  HeldCalls& held_;
  const std::string identity_;
  const Cancellation cancellation_;
  std::optional<Listener> listener_;
  std::optional<Open> open_;
  std::optional<api::Reply> reply_;
};

// The calls whose clients have gone to ask their users.
class HeldCalls {
 public:
  explicit HeldCalls(EventLoop& loop) : loop_(loop) {}

  // Returns the `requestState`; nothing if too many are held.
  std::optional<std::string> Hold(std::shared_ptr<ToolCall> call, std::chrono::seconds timeout);
  // Once only. Null if the state is unknown or has expired, or if it is another request's.
  std::shared_ptr<ToolCall> Take(const std::string& state, const std::string& identity);

  EventLoop& loop() { return loop_; }

 private:
  struct Held {
    std::shared_ptr<ToolCall> call;
    EventLoop::Timer expiry;
  };

  EventLoop& loop_;
  std::map<std::string, Held> held_;
};

}  // namespace tandem
