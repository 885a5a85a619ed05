// The one way in, for every protocol.
//
// It alone deals with permission, snapshots, cancellation, deadlines and timing. Reads run on a
// pool and edits on one thread; a request that waits holds neither. Call it on the event loop's
// thread, where `done` is then called exactly once, on a later turn.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "server/context.h"
#include "server/event_loop.h"
#include "server/operations/handlers.h"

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
      ASSIGN_OR_RETURN(answer->result, Handle(context, params));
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
  // Waits for the edit under way. Cancel the requests first.
  void Stop() { editor_.Join(); }

 private:
  struct Job;

  void Submit(const api::Spec& spec, Request request, std::function<Status(Context&)> run,
              std::function<void(const Status&)> done);
  void Start(const std::shared_ptr<Job>& job);
  // On a pool's thread. Nothing if the job has to wait for the index.
  std::optional<Status> Run(Job& job);
  void Finish(Job& job, const Status& outcome);

  EventLoop& loop_;
  Workspace& workspace_;
  const Editors& editors_;
  ThreadPool& readers_;

  bool holding_ = false;
  std::vector<std::shared_ptr<Job>> held_;
  std::vector<std::shared_ptr<Job>> waiting_for_index_;
  ThreadPool editor_{"edit", 1};
};

}  // namespace tandem
