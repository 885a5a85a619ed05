// A persistent shell. Each has a thread of its own, so that a flood of output holds up nothing
// else. Any other thread may use it.
#pragma once

#include "shell/session.h"

namespace tandem::shell {

class Shell {
 public:
  static StatusOr<std::shared_ptr<Shell>> Open(const ShellOptions& options);
  // Ends it, and waits until it has ended.
  ~Shell();

  Summary summary() const { return summary_.Get(); }

  // Marks it busy with `command`, unless it is busy or has ended. Run must follow a success.
  bool Claim(const std::string& command);
  void SetDraft(std::string draft);
  // Whether what is typed may be taken for a command. It waits for the shell's thread.
  bool IsShellInFront();
  // Closes it if it is unused, and then waits until it has ended.
  bool CloseIfUnused(const std::string& why);

  // Calls `use` on the shell's thread, after all earlier ones.
  void Post(std::function<void(Session&)> use);

 private:
  Shell() = default;
  void Await(const std::function<void()>& task);

  SharedSummary summary_;
  LoopThread thread_{"shell"};
  std::unique_ptr<Session> session_;
};

}  // namespace tandem::shell
