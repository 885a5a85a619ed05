#include "protocol/base/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>

namespace tandem {
namespace {

constexpr int kBackgroundNiceness = 10;

// One ForEach. Helpers that start after the last index was taken never touch `body`.
struct Loop {
  const std::function<void(size_t)>* body;
  size_t count;
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::condition_variable all_done;
  size_t done = 0;
  std::exception_ptr thrown;

  void Run() {
    size_t ran = 0;
    for (size_t index = 0; (index = next++) < count; ++ran) {
      try {
        (*body)(index);
      } catch (...) {
        const std::lock_guard lock(mutex);
        thrown = std::current_exception();
      }
    }
    const std::lock_guard lock(mutex);
    done += ran;
    if (done == count) all_done.notify_all();
  }
};

}  // namespace

size_t CoreCount() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

ThreadPool::ThreadPool(std::string name, size_t threads, Priority priority)
    : name_(std::move(name)) {
  for (size_t i = 0; i < threads; ++i) threads_.emplace_back([this, priority] { Work(priority); });
}

void ThreadPool::Join() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) {
    if (thread.joinable()) thread.join();
  }
}

void ThreadPool::Post(std::function<void()> task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  wake_.notify_one();
}

void ThreadPool::ForEach(size_t count, const std::function<void(size_t)>& body) {
  if (count == 0) return;
  const auto loop = std::make_shared<Loop>();
  loop->body = &body;
  loop->count = count;
  const size_t helpers = std::min({count - 1, CoreCount() - 1, threads_.size()});
  for (size_t i = 0; i < helpers; ++i) Post([loop] { loop->Run(); });
  loop->Run();
  std::unique_lock lock(loop->mutex);
  loop->all_done.wait(lock, [&] { return loop->done == count; });
  if (loop->thrown) std::rethrow_exception(loop->thrown);
}

void ThreadPool::Work(Priority priority) {
  pthread_setname_np(pthread_self(), name_.c_str());
  if (priority == Priority::kBackground) setpriority(PRIO_PROCESS, gettid(), kBackgroundNiceness);
  for (;;) {
    std::function<void()> task;
    {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return stopping_ || !tasks_.empty(); });
      if (tasks_.empty()) return;
      task = std::move(tasks_.front());
      tasks_.pop_front();
    }
    task();
  }
}

}  // namespace tandem
