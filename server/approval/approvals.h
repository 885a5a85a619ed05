// The open questions. Each goes to one prompter after another until one can show it, and can be
// answered by `tandem approve` all the while. The first answer wins.
//
// Lives on the event loop's thread.
#pragma once

#include <map>
#include <vector>

#include "protocol/base/event_loop.h"
#include "server/approval/question.h"
#include "server/request.h"

namespace tandem {

class Approvals {
 public:
  explicit Approvals(EventLoop& loop) : loop_(loop) {}

  // `done` gets OK for a yes, kRejected for a no or silence, or kCancelled.
  void Ask(Question question, std::vector<Prompter> prompters, const Request& request,
           std::function<void(const Status&)> done);

  // By number, which is never used again.
  std::map<uint64_t, const Question*> List() const;
  // False if there is no such question, or no longer.
  bool Answer(uint64_t number, bool yes);

  void WithdrawCancelled();

 private:
  struct Open {
    Question question;
    std::vector<Prompter> prompters;
    Cancellation cancellation;
    std::function<void(const Progress&)> on_progress;
    std::function<void(const Status&)> done;
    std::function<void()> withdraw;
    EventLoop::Timer deadline;
    EventLoop::Timer heartbeat;
    int heartbeats = 0;
  };

  void PromptNext(uint64_t number);
  void Heartbeat(uint64_t number);
  void Close(uint64_t number, const Status& outcome);

  EventLoop& loop_;
  std::map<uint64_t, Open> open_;
  uint64_t last_number_ = 0;
};

// Writes the question's detail to a new file in `folder`. Not for the event loop's thread.
Status SaveDetail(const std::string& folder, std::string_view extension, Question& question);

}  // namespace tandem
