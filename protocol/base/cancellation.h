#pragma once

#include <atomic>
#include <chrono>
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
    return cancelled() || (deadline_ != Clock::time_point::max() && Clock::now() >= deadline_);
  }

  // A copy that also stops after `limit`.
  Cancellation Within(Clock::duration limit) const {
    Cancellation limited = *this;
    limited.deadline_ = std::min(deadline_, Clock::now() + limit);
    return limited;
  }

 private:
  std::shared_ptr<std::atomic<bool>> flag_ = std::make_shared<std::atomic<bool>>(false);
  Clock::time_point deadline_ = Clock::time_point::max();
};

}  // namespace tandem
