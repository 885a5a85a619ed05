#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace tandem {

// The cores that this process may run on.
size_t CoreCount();

// Runs tasks in the order they were posted. With one thread, it runs them one after another.
class ThreadPool {
 public:
  enum class Priority { kNormal, kBackground };

  ThreadPool(std::string name, size_t threads, Priority priority = Priority::kNormal);
  ~ThreadPool() { Join(); }

  // Finishes the tasks that were posted and ends the threads. Later tasks are never run.
  void Join();

  void Post(std::function<void()> task);

  // Calls `body` for each index below `count`, here and on those of the pool's threads that come
  // free. It never waits for a thread to come free, so a task of this pool may call it.
  void ForEach(size_t count, const std::function<void(size_t)>& body);

 private:
  void Work(Priority priority);

  const std::string name_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace tandem
