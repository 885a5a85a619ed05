// A program that the daemon runs, under a keeper. Lives on its event loop's thread.
#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/base/environment.h"
#include "protocol/base/event_loop.h"

namespace tandem::shell {

// The absolute path of `name`, which is looked for on the environment's PATH unless it has a slash.
std::optional<std::string> FindProgram(const std::string& name, const Environment& environment);

// As exec takes them.
std::vector<char*> PointersTo(std::vector<std::string>& strings);

struct Program {
  // The first is an absolute path.
  std::vector<std::string> command;
  Environment environment;
  std::string folder;
};

class Child {
 public:
  // The child gets `descriptors` as its 0, 1, 2 and so on, and no others. `on_exit` is called with
  // its exit status once all that it started has ended too, unless the Child is gone by then.
  static StatusOr<std::unique_ptr<Child>> Start(EventLoop& loop, const Program& program,
                                                const std::vector<int>& descriptors,
                                                std::function<void(int)> on_exit);
  // Ends it, and blocks until it has ended. To avoid that, call End and wait for `on_exit`.
  ~Child();

  pid_t pid() const { return pid_; }
  // The ancestor of all that it starts.
  pid_t keeper() const { return keeper_; }
  // Ends it and all that it started, within a second.
  void End();

 private:
  Child(pid_t keeper, Descriptor lifeline) : keeper_(keeper), lifeline_(std::move(lifeline)) {}
  std::optional<int> ReadReport();
  void ReapKeeper();

  pid_t keeper_;
  pid_t pid_ = 0;
  Descriptor lifeline_;
  EventLoop::Watch watch_;
};

// The two ends of a connection. `theirs` is for a child.
struct SocketPair {
  static StatusOr<SocketPair> Create();

  Descriptor ours;
  Descriptor theirs;
};

}  // namespace tandem::shell
