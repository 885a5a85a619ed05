#include "clients/language/checker.h"

#include "protocol/base/hash.h"

namespace tandem::language {
namespace {

using State = Verdict::State;

constexpr size_t kFilesAtOnce = 8;
// A longer job lets the others go first after each round. A shorter one keeps the server, which
// would otherwise be switched between two views again and again.
constexpr size_t kLongestUnbrokenJob = 32;
constexpr size_t kMostJobs = 256;
constexpr int kMostRetries = 200;
constexpr auto kRetryDelay = std::chrono::milliseconds(50);
// Reading them holds up the other servers.
constexpr size_t kMostRecalledAtOnce = 200;

}  // namespace

void Checker::Add(Job job) {
  DropAbandoned();
  const bool is_full = jobs_.size() >= kMostJobs;
  for (const std::string& path : job.paths)
    Record(job, path, State::kPending, is_full ? "it is too busy" : "");
  if (is_full) return;
  job.not_before = job.check->not_before;
  if (job.check->resumes)
    unfinished_since_ = job.not_before = unfinished_since_.value_or(job.not_before);
  jobs_.push_back(std::move(job));
  if (jobs_.size() == 1) Advance();
}

void Checker::DropAbandoned() {
  const auto first = jobs_.begin() + (asked_.empty() ? 0 : 1);
  jobs_.erase(std::remove_if(first, jobs_.end(),
                             [](const Job& job) { return job.check->abandoned.load(); }),
              jobs_.end());
}

void Checker::SetReady(bool ready) {
  if (std::exchange(ready_, ready) != ready) Schedule({});
}

void Checker::OnInterruption() {
  // A file that was closed, or sent without a wish for diagnostics, would never be pushed.
  for (const std::string& path : asked_) {
    const OpenFiles::File* file = files_.Find(path);
    if (file == nullptr || file->asked_in == 0) verdicts_.GiveUp(path);
  }
}

void Checker::Fail(const std::string& why) {
  ready_ = false;
  for (Job& job : jobs_) {
    for (const std::string& path : std::exchange(asked_, {})) job.paths.push_back(path);
    for (const std::string& path : job.paths) Record(job, path, State::kFailed, why);
  }
  jobs_.clear();
}

std::optional<Clock::time_point> Checker::waiting_since() const {
  return asked_.empty() ? std::nullopt : std::optional(heard_at_);
}

void Checker::Record(Job& job, const std::string& path, State state, std::string why) {
  job.check->Record(path, {.state = state, .server = blank_.server, .note = std::move(why)});
}

void Checker::PopJob() {
  const std::shared_ptr<Check>& check = jobs_.front().check;
  if (check != nullptr && check->resumes && !check->abandoned) unfinished_since_.reset();
  jobs_.pop_front();
}

void Checker::Schedule(Clock::duration delay) {
  next_turn_ = loop_.After(delay, [this] { Advance(); });
}

void Checker::AddKnown(Job& job) {
  std::set<std::string> paths = verdicts_.troubled();
  for (const auto& [path, known] : known_) {
    if (known.epoch == files_.epoch() || !known.verdict.diagnostics.empty()) paths.insert(path);
  }
  for (const std::string& path : job.paths) paths.erase(path);
  for (const std::string& path : paths) {
    if (!IsWithin(path, *job.check->known_under) || !is_own_(path)) continue;
    Record(job, path, State::kPending, "");
    job.paths.push_back(path);
  }
}

bool Checker::Recall(Job& job, const std::string& path) {
  const auto known = known_.find(path);
  if (known == known_.end() || known->second.epoch != files_.epoch() ||
      known->second.time < job.not_before)
    return false;
  // Nothing reports a change to an ignored file.
  const Text text = files_.TextOf(job.check->view, path);
  if (text == nullptr || StableHash(*text) != known->second.verdict.text_hash) return false;
  job.check->Record(path, known->second.verdict);
  return true;
}

void Checker::Advance() {
  if (!asked_.empty()) return;
  DropAbandoned();
  if (jobs_.empty() || !ready_) return;
  Job& job = jobs_.front();
  files_.Show(job.check->view, {});
  if (Clock::now() < files_.settled_at()) return Schedule(files_.settled_at() - Clock::now());
  if (!std::exchange(job.begun, true) && job.check->known_under) AddKnown(job);

  std::vector<std::string> round;
  for (size_t i = 0; i < kMostRecalledAtOnce && round.size() < kFilesAtOnce && !job.paths.empty();
       ++i) {
    if (!Recall(job, job.paths.front())) round.push_back(job.paths.front());
    job.paths.pop_front();
  }
  asked_at_ = heard_at_ = Clock::now();
  if (!round.empty()) files_.Show(job.check->view, round);
  asked_in_ = files_.epoch();
  for (const std::string& path : round) {
    const OpenFiles::File* file = files_.Find(path);
    if (file == nullptr) {
      known_.erase(path);
      Record(job, path, State::kDeclined, "");
      continue;
    }
    asked_.insert(path);
    verdicts_.Ask(path, job.not_before, [this, path, text = file->text](auto answer) {
      OnAnswer(path, text, std::move(answer));
    });
  }
  if (!asked_.empty()) return;
  if (job.paths.empty()) PopJob();
  Schedule({});
}

void Checker::OnAnswer(const std::string& path, const Text& text,
                       StatusOr<std::vector<Diagnostic>> answer) {
  if (asked_.erase(path) == 0) return;
  heard_at_ = Clock::now();
  Job& job = jobs_.front();
  const ErrorCode code = answer.ok() ? ErrorCode::kInternal : CodeOf(answer.status());
  if (files_.epoch() != asked_in_ || !ready_ || code == ErrorCode::kConflict) {
    must_retry_ = true;
    if (job.retries < kMostRetries) job.paths.push_front(path);
  } else if (answer.ok() && std::ranges::count(*answer, "unlinked-file", &Diagnostic::code) > 0) {
    Record(job, path, State::kDeclined, "it does not check a file that no crate includes");
  } else if (answer.ok()) {
    Known& known = known_[path] = {asked_in_, asked_at_, blank_};
    known.verdict.state = State::kFinal;
    known.verdict.text_hash = StableHash(*text);
    known.verdict.diagnostics = *std::move(answer);
    job.check->Record(path, known.verdict);
  } else if (code == ErrorCode::kTimeout) {
    Record(job, path, State::kPending, std::string(MessageOf(answer.status())));
  } else {
    Record(job, path, State::kFailed,
           fmt::format("{} failed: {}", blank_.server, MessageOf(answer.status())));
  }
  if (!asked_.empty()) return;

  const bool retries = std::exchange(must_retry_, false);
  job.retries = retries ? job.retries + 1 : 0;
  if (job.paths.size() > kLongestUnbrokenJob) jobs_.push_back(std::exchange(job, {}));
  if (job.paths.empty()) PopJob();
  Schedule(retries ? kRetryDelay : Clock::duration());
}

}  // namespace tandem::language
