// One server's queue of checks. They take turns, since each may show the server other texts.
// Lives on the language servers' thread.
#pragma once

#include <deque>
#include <functional>

#include "clients/language/verdicts.h"

namespace tandem::language {

class Checker {
 public:
  // The part of a check that falls to one server.
  struct Job {
    std::shared_ptr<Check> check;
    std::deque<std::string> paths;
    // Dropped when the job ends.
    std::shared_ptr<void> unfinished;
    Clock::time_point not_before;
    bool begun = false;
    int retries = 0;
  };

  // `blank` is how each of its verdicts starts.
  Checker(EventLoop& loop, OpenFiles& files, Verdicts& verdicts, const Verdict& blank,
          std::function<bool(const std::string&)> is_own)
      : loop_(loop),
        files_(files),
        verdicts_(verdicts),
        blank_(blank),
        is_own_(std::move(is_own)) {}

  void Add(Job job);
  // It asks nothing while the server is not ready.
  void SetReady(bool ready);
  // Call after showing the server another view.
  void OnInterruption();
  void DropAbandoned();
  // Ends every job.
  void Fail(const std::string& why);

  bool is_idle() const { return jobs_.empty(); }
  // Since when an answer has been due.
  std::optional<Clock::time_point> waiting_since() const;

 private:
  struct Known {
    uint64_t epoch = 0;
    Clock::time_point time;
    Verdict verdict;
  };

  void Schedule(Clock::duration delay);
  void Advance();
  void PopJob();
  void AddKnown(Job& job);
  // Returns whether it is settled without asking.
  bool Recall(Job& job, const std::string& path);
  void OnAnswer(const std::string& path, const Text& text,
                StatusOr<std::vector<Diagnostic>> answer);
  void Record(Job& job, const std::string& path, Verdict::State state, std::string why);

  EventLoop& loop_;
  OpenFiles& files_;
  Verdicts& verdicts_;
  const Verdict& blank_;
  const std::function<bool(const std::string&)> is_own_;
  bool ready_ = false;
  std::deque<Job> jobs_;
  // Of the first job.
  std::set<std::string> asked_;
  uint64_t asked_in_ = 0;
  Clock::time_point asked_at_;
  Clock::time_point heard_at_;
  // The `not_before` of the last job that resumes, until one has been finished.
  std::optional<Clock::time_point> unfinished_since_;
  bool must_retry_ = false;
  EventLoop::Timer next_turn_;
  std::map<std::string, Known> known_;
};

}  // namespace tandem::language
