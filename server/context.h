#pragma once

#include <any>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "index/lookup/search.h"
#include "protocol/api/reply.h"
#include "protocol/base/completion.h"
#include "protocol/base/event_loop.h"
#include "server/editors.h"
#include "server/request.h"
#include "server/workspace.h"

namespace tandem {

// What a request has been through, in the runs before this one.
struct Past {
  bool waited_for_index = false;
  bool moved_to_network = false;
  // The fingerprint of the question that was last answered with yes.
  std::optional<std::string> approved;
  // It has changed something, so its reply is owed whatever happens.
  bool acted = false;
  // What it had to say by then.
  api::Notes notes;
  // It was cancelled, or the daemon is stopping.
  bool waits_are_over = false;
  std::map<std::string, std::any> kept;
};

// Something that happens on another thread, for which a request waits.
struct Wait {
  // Null for no wait: the request is only run again, on a new snapshot.
  std::shared_ptr<Completion> completion;
  Clock::time_point deadline = Clock::time_point::max();
  // Called now and then, on the event loop's thread.
  std::function<Progress()> progress;
};

// In tokens; nothing if the reply is not bounded.
std::optional<int64_t> BudgetOf(const Caller& caller, const api::Spec& spec,
                                const api::CallOptions& options);

// What a handler works with, for one run of one request, on one of the dispatcher's threads.
class Context {
 public:
  // Well inside the minute after which agents give up on a call.
  static constexpr auto kDeadline = std::chrono::seconds(20);

  Context(EventLoop& loop, Workspace& workspace, const api::Spec& spec, const Request& request,
          const Editors& editors, Past& past);

  EventLoop& loop() const { return loop_; }
  Workspace& workspace() const { return workspace_; }
  const Caller& caller() const { return request_.caller; }
  // As they were when this run was started.
  const Editors& editors() const { return editors_; }
  const Cancellation& cancellation() const { return request_.cancellation; }
  // Set when the request is cancelled or its time is up.
  const Cancellation& stop() const { return stop_; }
  const api::Spec& spec() const { return spec_; }
  api::Format format() const { return options_.format; }
  // In tokens; nothing if the reply is not bounded.
  std::optional<int64_t> budget() const { return BudgetOf(caller(), spec_, options_); }

  // Taken on first use.
  const Snapshot& snapshot();
  Search& search();
  // Has the files that match these PathPatterns count as ignored. Call it before search().
  Status Ignore(std::span<const std::string> patterns);

  // The workspace path for what the caller wrote, if the caller may see it.
  StatusOr<std::string> ResolvePath(std::string_view written);
  // The same, for one that must exist. The failure suggests near paths.
  StatusOr<std::string> ResolveExistingPath(std::string_view written);

  void Warn(std::string warning);
  // Call for each file that the reply shows, to warn if it differs between editor and disk.
  void Shows(const std::string& path);
  // Call if the reply rests on all source files under `scope`, to warn of those skipped.
  void Searched(std::string_view scope);
  // Call if nothing was found under `scope`, to warn if that is because it is ignored.
  void FoundNothingIn(const std::string& scope);
  void MarkIncomplete(std::string why);

  // Has the request run again once the index is complete, without holding a thread.
  void WaitForIndex() { wants_index_ = true; }
  bool has_waited() const { return past_.waited_for_index; }

  bool IsApproved(const Question& question) const { return past_.approved == question.fingerprint; }
  // Has the question put, and the request run again after a yes, without holding a thread.
  // The handler returns what this does.
  Status AskFirst(Question question);
  bool is_asking() const { return question_.has_value(); }

  // Call before waiting for the network. Unless this thread is one that is kept for that, it has
  // the request run again on one, and fails; the handler then returns that failure.
  Status MoveToNetworkThread();

  // A value that lasts from one run of the request to the next. It starts as `Value()`.
  template <class Value>
  Value& Kept(const std::string& key) {
    std::any& kept = past_.kept[key];
    return kept.has_value() ? std::any_cast<Value&>(kept) : kept.emplace<Value>();
  }
  // Succeeds if the wait is over, for whatever reason. Otherwise it has the request run again once
  // it is, without holding a thread, and fails; the handler then returns that failure.
  Status WaitFor(Wait wait);
  bool is_waiting() const { return wait_.has_value(); }
  // Call once something has been changed. Later runs are on the read pool, keep the notes so far,
  // and are not cancelled. The handler must not make the change again.
  void MarkActed() { past_.acted = true; }

  // Calls `run` with a context for one operation of a batch. That has its own notes, but shares
  // this one's snapshot and deadline, and what it has to wait for, this one does.
  StatusOr<api::Reply> RunPart(const api::Spec& spec, const api::CallOptions& options,
                               const std::function<StatusOr<api::Reply>(Context&)>& run);

  // For the dispatcher, after the handler has returned.
  api::Notes Conclude();
  bool wants_index() const;
  bool wants_network() const { return wants_network_; }
  std::optional<Question> TakeQuestion() { return std::move(question_); }
  std::optional<Wait> TakeWait();
  bool met_damage() const { return snapshot_ != nullptr && snapshot_->damaged(); }

 private:
  Context(Context& whole, const api::Spec& spec, const api::CallOptions& options);

  EventLoop& loop_;
  Workspace& workspace_;
  const api::Spec& spec_;
  const Request& request_;
  const Editors& editors_;
  Past& past_;
  const api::CallOptions options_;
  const Cancellation stop_;
  // The batch that this is a part of, if any.
  Context* const whole_ = nullptr;

  std::unique_ptr<Snapshot> snapshot_;
  std::unique_ptr<Snapshot> narrowed_;
  std::optional<Search> search_;
  api::Notes notes_;
  bool wants_index_ = false;
  bool wants_network_ = false;
  std::optional<Question> question_;
  std::optional<Wait> wait_;
};

}  // namespace tandem
