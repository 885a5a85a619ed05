// The calls that wait on one shell: it types for them, and tells when each has what it waits for.
// Lives on the shell's thread.
#pragma once

#include <deque>
#include <functional>
#include <list>

#include "shell/pty.h"
#include "shell/turn.h"

namespace tandem::shell {

class Turns {
 public:
  struct Shell {
    // Whether a command has begun and not ended.
    std::function<bool()> is_running;
    std::function<bool()> is_waiting_for_input;
    // A report on a command that has not ended, with the new output if `takes_output`.
    std::function<Report(bool waiting, bool takes_output)> report;
  };

  Turns(EventLoop& loop, Pty& pty, Terminal& terminal, Shell shell)
      : loop_(loop), pty_(pty), terminal_(terminal), shell_(std::move(shell)) {}

  void Add(const std::shared_ptr<Turn>& turn);
  void OnBegin();
  void OnOutput();
  // Gives them all that report. Returns whether anyone took it.
  bool Finish(const StatusOr<Report>& report);

 private:
  struct Waiter {
    std::shared_ptr<Turn> turn;
    EventLoop::Timer deadline;
  };

  void PressNextKey(Clock::time_point last_press);
  void LookSoon();
  void Look();
  bool IsShown(const Turn& turn);
  // Those for which `is_over` holds share one report.
  void FinishIf(bool waiting, const std::function<bool(const Turn&)>& is_over);

  EventLoop& loop_;
  Pty& pty_;
  Terminal& terminal_;
  const Shell shell_;
  std::list<Waiter> waiters_;
  std::deque<std::string> keys_;
  EventLoop::Timer next_key_;
  EventLoop::Timer next_look_;
  Clock::time_point look_at_;
  Clock::duration pause_{};
  Clock::time_point last_check_;
  // Since the last look.
  bool has_output_ = false;
  int times_seen_waiting_ = 0;
};

}  // namespace tandem::shell
