// The one way in, for every protocol.
//
// It alone deals with permission, approval, snapshots, cancellation, deadlines and timing. Reads
// run on a pool and edits on one thread; a request that waits holds neither, and one that waits
// for the network moves to a pool of its own. Call it on the event loop's thread, where `done` is
// then called exactly once, on a later turn.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "protocol/base/event_loop.h"
#include "server/approval/approvals.h"
#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/perform.h"

namespace tandem {

class Dispatcher {
 public:
  Dispatcher(EventLoop& loop, Workspace& workspace, const Editors& editors, ThreadPool& readers)
      : loop_(loop), workspace_(workspace), editors_(editors), readers_(readers) {}

  // For a caller that has typed parameters and wants a typed result.
  template <class Op>
  void Call(Request&& request, typename Op::Params params,
            std::function<void(StatusOr<api::Answer<typename Op::Result>>)> done) {
    auto answer = std::make_shared<api::Answer<typename Op::Result>>();
    const auto run = [answer, params = std::move(params)](Context& context) -> Status {
      ASSIGN_OR_RETURN(answer->result, Perform(context, params));
      answer->notes = context.Conclude();
      return OkStatus();
    };
    Submit(Op::kSpec, std::move(request), run,
           [answer, done = std::move(done)](const Status& outcome) {
             outcome.ok() ? done(std::move(*answer)) : done(outcome);
           });
  }

  // For a caller that has JSON arguments and wants the reply that a tool gives.
  void CallTool(const api::Operation& operation, Request request, const Json& arguments,
                std::function<void(api::Reply)> done);

  // While it holds, requests wait, except those of editors.
  void SetHolding(bool holding);
  // Call when the index has moved on.
  void OnIndexProgress();
  // Call after cancelling a request, in case it is one that waits.
  void OnCancellation();
  Approvals& approvals() { return approvals_; }
  // Waits for the edit and the network calls under way. Cancel the requests first.
  void Stop();

 private:
  struct Job;
  struct IndexWanted {};
  struct NetworkWanted {};
  // How a run ends: with an outcome, or with what has to happen before the next.
  using Ending = std::variant<Status, IndexWanted, NetworkWanted, Question, Wait>;
  struct Waiting {
    std::shared_ptr<Job> job;
    Wait wait;
    EventLoop::Timer deadline;
    EventLoop::Timer heartbeat;
  };

  void Submit(const api::Spec& spec, Request request, std::function<Status(Context&)> run,
              std::function<void(const Status&)> done);
  void Start(const std::shared_ptr<Job>& job);
  void Launch(const std::shared_ptr<Job>& job);
  // On a pool's thread.
  Ending Run(Job& job);
  void OnRunEnded(const std::shared_ptr<Job>& job, Ending ending);
  void Suspend(const std::shared_ptr<Job>& job, Wait wait);
  void Heartbeat(uint64_t number);
  void Resume(uint64_t number);
  std::vector<Prompter> PromptersFor(const Request& request) const;
  void Finish(Job& job, const Status& outcome);

  EventLoop& loop_;
  Workspace& workspace_;
  const Editors& editors_;
  ThreadPool& readers_;

  Approvals approvals_{loop_};
  // The first is running. Each sees the buffers as the one before it left them.
  std::deque<std::shared_ptr<Job>> edits_;
  bool holding_ = false;
  std::vector<std::shared_ptr<Job>> held_;
  std::vector<std::shared_ptr<Job>> waiting_for_index_;
  std::map<uint64_t, Waiting> waiting_;
  uint64_t last_wait_ = 0;
  bool stopped_ = false;
  ThreadPool editor_{"edit", 1};
  ThreadPool network_{"network", 4};
};

}  // namespace tandem
