#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "protocol/base/cancellation.h"

namespace tandem {

// The end of some work, which other threads wait for. Any thread may use it.
class Completion {
 public:
  // What was written before this can be read by whoever sees done().
  void Complete() {
    std::unique_lock lock(mutex_);
    done_ = true;
    const std::vector<std::function<void()>> tasks = std::exchange(tasks_, {});
    lock.unlock();
    completed_.notify_all();
    for (const std::function<void()>& task : tasks) task();
  }

  bool done() const { return done_; }

  // Calls `task` on the thread that completes it, or on this one if it is done.
  void OnDone(std::function<void()> task) {
    std::unique_lock lock(mutex_);
    if (!done_) return tasks_.push_back(std::move(task));
    lock.unlock();
    task();
  }

  void BlockUntil(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    completed_.wait_until(lock, deadline, [this] { return done(); });
  }
  void Block() { BlockUntil(Clock::time_point::max()); }

  // Set when nobody waits for it any more.
  std::atomic<bool> abandoned = false;

 private:
  std::mutex mutex_;
  std::condition_variable completed_;
  std::atomic<bool> done_ = false;
  std::vector<std::function<void()>> tasks_;
};

// A pointer to `work`, with whose last copy it is abandoned.
template <class Work>
std::shared_ptr<Work> AbandonedWith(const std::shared_ptr<Work>& work) {
  return {work.get(), [work](Work* /*same*/) { work->abandoned = true; }};
}

}  // namespace tandem
