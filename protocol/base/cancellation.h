#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <memory>

namespace tandem {

using Clock = std::chrono::steady_clock;

// Tells long work when to stop: because it was cancelled, or because its time ran out.
// Copies share one flag, and any thread may use them.
class Cancellation {
 public:
  void Cancel() const { flag_->store(true, std::memory_order_relaxed); }
  bool cancelled() const { return flag_->load(std::memory_order_relaxed); }

  bool ShouldStop() const {
    if (cancelled()) return true;
    if (deadline_ == kNever && work_may_end_ == kNever) return false;
    const Clock::time_point now = Clock::now();
    return now >= deadline_ || (now >= work_may_end_ && WorkDone() >= work_limit_);
  }

  // A copy that also stops after `limit`.
  Cancellation Within(Clock::duration limit) const {
    Cancellation limited = *this;
    limited.deadline_ = std::min(deadline_, Clock::now() + limit);
    return limited;
  }

  // A copy, for this thread alone, that also stops once the thread has computed for `limit`.
  // A busy or suspended machine does not use that up.
  Cancellation WithinWork(Clock::duration limit) const {
    Cancellation limited = *this;
    limited.work_may_end_ = Clock::now() + limit;
    limited.work_limit_ = WorkDone() + limit;
    return limited;
  }

 private:
  static constexpr Clock::time_point kNever = Clock::time_point::max();

  // A system call, unlike reading the clock.
  static Clock::duration WorkDone() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
  }

  std::shared_ptr<std::atomic<bool>> flag_ = std::make_shared<std::atomic<bool>>(false);
  Clock::time_point deadline_ = kNever;
  Clock::time_point work_may_end_ = kNever;
  Clock::duration work_limit_{};
};

}  // namespace tandem
