#include "server/dispatcher.h"

#include <nlohmann/json.hpp>

#include "server/run_tool.h"
#include "server/run_translation.h"

namespace tandem {
namespace {

// A run that finds the index damaged is repeated on its replacement.
constexpr int kMostRuns = 3;
constexpr auto kHeartbeat = std::chrono::milliseconds(500);

Status Cancelled() { return Error(ErrorCode::kCancelled, "the request was cancelled"); }

}  // namespace

struct Dispatcher::Job {
  const api::Spec& spec;
  const Request request;
  const std::function<Status(Context&)> run;
  std::function<void(const Status&)> done;
  Editors editors;
  Past past;
  Clock::time_point arrived = Clock::now();
  // That of its next run.
  api::Lane lane = spec.lane;
};

void Dispatcher::CallTool(const api::Operation& operation, Request request, const Json& arguments,
                          std::function<void(api::Reply)> done) {
  const std::shared_ptr<api::Form> form = operation.make_form();
  const Status decoded = form->Fill(arguments);
  request.options = form->options;
  auto reply = std::make_shared<api::Reply>();
  const compat::Translation* translation = compat::AsTranslation(operation);
  const auto sent = translation == nullptr ? nullptr : std::make_shared<const Json>(arguments);
  const auto run = [=, &operation](Context& context) -> Status {
    RETURN_IF_ERROR(decoded);
    ASSIGN_OR_RETURN(*reply, translation == nullptr
                                 ? RunTool(operation, *form, context)
                                 : RunTranslation(*translation, *form, *sent, context));
    return OkStatus();
  };
  Submit(operation.spec, std::move(request), run,
         [reply, &operation, format = form->options.format,
          done = std::move(done)](const Status& outcome) {
           done(outcome.ok() ? std::move(*reply)
                             : compat::OwnFailure(operation.spec.name, outcome)
                                   .value_or(api::FailureReply(outcome, format)));
         });
}

void Dispatcher::Submit(const api::Spec& spec, Request request, std::function<Status(Context&)> run,
                        std::function<void(const Status&)> done) {
  auto job = std::make_shared<Job>(Job{spec, std::move(request), std::move(run), std::move(done)});
  if (holding_ && job->request.caller.kind != Caller::Kind::kEditor) {
    held_.push_back(std::move(job));
  } else {
    Start(job);
  }
}

void Dispatcher::SetHolding(bool holding) {
  holding_ = holding;
  if (holding) return;
  for (const std::shared_ptr<Job>& job : std::exchange(held_, {})) Start(job);
}

void Dispatcher::Start(const std::shared_ptr<Job>& job) {
  if (job->lane == api::Lane::kEdit) edits_.push_back(job);
  if (job->lane == api::Lane::kRead || edits_.size() == 1) Launch(job);
}

void Dispatcher::Launch(const std::shared_ptr<Job>& job) {
  job->editors = editors_;
  ThreadPool& pool = job->past.moved_to_network ? network_ : readers_;
  (job->lane == api::Lane::kEdit ? editor_ : pool).Post([this, job] {
    loop_.Post([this, job, ending = Run(*job)]() mutable { OnRunEnded(job, std::move(ending)); });
  });
}

void Dispatcher::OnRunEnded(const std::shared_ptr<Job>& job, Ending ending) {
  if (job->lane == api::Lane::kEdit) {
    edits_.pop_front();
    if (!edits_.empty()) Launch(edits_.front());
  }
  if (const auto* outcome = std::get_if<Status>(&ending)) return Finish(*job, *outcome);
  if (auto* question = std::get_if<Question>(&ending)) {
    const auto on_answer = [this, job, fingerprint = question->fingerprint](const Status& answer) {
      if (!answer.ok()) return Finish(*job, answer);
      job->past.approved = fingerprint;
      Start(job);
    };
    return approvals_.Ask(std::move(*question), PromptersFor(job->request), job->request,
                          on_answer);
  }
  if (auto* wait = std::get_if<Wait>(&ending)) return Suspend(job, std::move(*wait));
  if (std::holds_alternative<NetworkWanted>(ending)) {
    job->past.moved_to_network = true;
    return Start(job);
  }
  waiting_for_index_.push_back(job);
  OnIndexProgress();
}

void Dispatcher::Suspend(const std::shared_ptr<Job>& job, Wait wait) {
  if (job->past.acted) job->lane = api::Lane::kRead;
  const uint64_t number = ++last_wait_;
  Waiting& waiting = waiting_[number] = {job, std::move(wait)};
  const auto& [completion, deadline, progress] = waiting.wait;
  if (completion == nullptr || stopped_ || job->request.cancellation.cancelled())
    return Resume(number);
  if (deadline != Clock::time_point::max())
    waiting.deadline = loop_.After(deadline - Clock::now(), [this, number] { Resume(number); });
  if (progress && job->request.on_progress)
    waiting.heartbeat = loop_.After(kHeartbeat, [this, number] { Heartbeat(number); });
  completion->OnDone([this, number] { loop_.Post([this, number] { Resume(number); }); });
}

void Dispatcher::Heartbeat(uint64_t number) {
  Waiting& waiting = waiting_.at(number);
  waiting.job->request.on_progress(waiting.wait.progress());
  waiting.heartbeat = loop_.After(kHeartbeat, [this, number] { Heartbeat(number); });
}

void Dispatcher::Resume(uint64_t number) {
  const auto waiting = waiting_.extract(number);
  if (!waiting) return;
  const std::shared_ptr<Job>& job = waiting.mapped().job;
  job->past.waits_are_over = stopped_ || job->request.cancellation.cancelled();
  if (!stopped_) return Start(job);
  // The pools are gone.
  job->lane = api::Lane::kRead;
  OnRunEnded(job, job->past.acted ? Run(*job) : Cancelled());
}

std::vector<Prompter> Dispatcher::PromptersFor(const Request& request) const {
  std::vector<Prompter> prompters;
  if (request.prompt) prompters.push_back(request.prompt);
  for (const auto& [id, editor] : editors_.attached) {
    prompters.insert(editor.shows_questions ? prompters.begin() : prompters.end(), editor.prompt);
  }
  return prompters;
}

Dispatcher::Ending Dispatcher::Run(Job& job) {
  if (const api::Rights rights = job.request.caller.rights; !rights.Allow(job.spec.permission)) {
    return Error(ErrorCode::kPermissionDenied, "{} {}, and this server was started with {}",
                 job.spec.name,
                 job.spec.permission == api::Permission::kRun ? "runs commands" : "changes files",
                 rights.read_only ? "--read-only" : "--no-shell");
  }
  const bool reads = job.lane == api::Lane::kRead;
  try {
    for (int run = 0; run < kMostRuns; ++run) {
      if (job.request.cancellation.cancelled() && !job.past.acted) return Cancelled();
      Context context(loop_, workspace_, job.spec, job.request, job.editors, job.past);
      Status outcome = job.run(context);
      if (std::optional<Question> question = context.TakeQuestion()) return *std::move(question);
      if (std::optional<Wait> wait = context.TakeWait()) return *std::move(wait);
      // An edit that has run has run, whatever else has happened.
      if (!reads || job.past.acted) return outcome;
      if (job.request.cancellation.cancelled()) return Cancelled();
      // Before damage, which is what a batch's snapshot sees after `index` has cleared the store.
      if (outcome.ok() && context.wants_index()) return IndexWanted();
      if (context.met_damage()) continue;
      if (context.wants_network()) return NetworkWanted();
      return outcome;
    }
    return Error(ErrorCode::kIo,
                 "the index in {} is damaged again each time it is rebuilt; check that disk",
                 workspace_.locations().index);
  } catch (const std::exception& error) {
    return Error(ErrorCode::kInternal, "{} failed unexpectedly: {}", job.spec.name, error.what());
  }
}

void Dispatcher::Finish(Job& job, const Status& outcome) {
  const std::chrono::duration<double, std::milli> took = Clock::now() - job.arrived;
  const bool is_bug = !outcome.ok() && CodeOf(outcome) == ErrorCode::kInternal;
  Log(is_bug ? LogLevel::kError : LogLevel::kDebug, "{} for {}: {} in {:.1f} ms", job.spec.name,
      job.request.caller.name, outcome.ok() ? "done" : MessageOf(outcome), took.count());
  // Taken out, so that what it holds is released on this thread.
  std::exchange(job.done, nullptr)(outcome);
}

void Dispatcher::Stop() {
  editor_.Join();
  network_.Join();
  stopped_ = true;
  while (!waiting_.empty()) Resume(waiting_.begin()->first);
}

void Dispatcher::OnCancellation() {
  approvals_.WithdrawCancelled();
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    const auto& [number, waiting] = *next++;
    if (waiting.job->request.cancellation.cancelled()) Resume(number);
  }
  OnIndexProgress();
}

void Dispatcher::OnIndexProgress() {
  if (waiting_for_index_.empty()) return;
  const IndexProgress progress = workspace_.model().progress();
  for (const std::shared_ptr<Job>& job : std::exchange(waiting_for_index_, {})) {
    if (progress.complete() || !progress.failure.ok() || job->request.cancellation.cancelled()) {
      job->past.waited_for_index = true;
      Start(job);
      continue;
    }
    waiting_for_index_.push_back(job);
    if (job->request.on_progress)
      job->request.on_progress({progress.percent, 100, progress.Describe()});
  }
}

}  // namespace tandem
