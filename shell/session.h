// One shell process on its terminal, from its start to its end. Lives on the shell's thread.
#pragma once

#include <mutex>

#include "shell/audience.h"
#include "shell/hooks.h"
#include "shell/output_log.h"
#include "shell/turns.h"

namespace tandem::shell {

struct ShellOptions {
  std::string id;
  // These are absolute.
  std::string program;
  std::string folder;
  std::string logs;
  std::string scratch;
  Environment environment;
  std::chrono::seconds idle_limit{600};
  // Called on the shell's thread, once its summary says that it has ended.
  std::function<void()> on_end;
};

// What other threads may know of a shell.
struct Summary {
  std::string id;
  std::string program;
  std::string log_file;
  std::string folder;
  bool busy = false;
  // The one that is running, or else the last. Empty for one that a person typed.
  std::string command;
  bool waiting_for_input = false;
  std::optional<int> exit_code;
  // The last command has ended, and nobody has been told.
  bool unreported = false;
  // What an agent has typed at the idle prompt without entering it.
  std::string draft;
  // How it ended, if it has: "exited with status 3".
  std::optional<std::string> end;
  Clock::time_point created = Clock::now();
  Clock::time_point used = created;
};

class SharedSummary {
 public:
  Summary Get() const {
    const std::lock_guard lock(mutex_);
    return summary_;
  }
  template <class Change>
  auto Update(const Change& change) {
    const std::lock_guard lock(mutex_);
    return change(summary_);
  }

 private:
  mutable std::mutex mutex_;
  Summary summary_;
};

class Session {
 public:
  static StatusOr<std::unique_ptr<Session>> Start(EventLoop& loop, const ShellOptions& options,
                                                  SharedSummary& summary);
  ~Session();

  // The summary must have been marked busy for it.
  void Run(std::string command, std::string folder, const std::shared_ptr<Turn>& turn);
  // Its text and keys are typed only if a command is running.
  void Continue(const std::shared_ptr<Turn>& turn);
  bool IsShellInFront() const;
  // It is idle, has no jobs, and nobody is attached.
  bool IsUnused() const;
  // `why` completes "the shell ...". `done` is completed once all its processes have ended.
  void Close(std::string why, std::shared_ptr<Completion> done);

  void Attach(const std::shared_ptr<Viewer>& viewer, Size size);
  void Detach(const std::shared_ptr<Viewer>& viewer);
  void Acknowledge(const std::shared_ptr<Viewer>& viewer, size_t bytes) {
    audience_.Acknowledge(viewer, bytes);
  }
  void Resize(Size size);
  void TypeAsPerson(std::string_view keys);

 private:
  enum class Phase { kStarting, kIdle, kTriggered, kRunning, kEnded };
  struct Command {
    std::string text;
    std::string folder;
  };

  Session(EventLoop& loop, const ShellOptions& options, SharedSummary& summary);
  void Trigger();
  void OnOutput(std::string_view bytes);
  void Show(std::string_view bytes);
  void OnReport(const HookReport& report);
  std::string Redraw();
  void Begin();
  void End(int status, std::vector<std::string> notes);
  void OnExit(int status);
  void RestartIdleTimer();
  Report MakeReport(bool waiting, bool takes_output);
  // On the last command, which has ended, with what has been shown since.
  Report TakeLastReport();

  EventLoop& loop_;
  SharedSummary& summary_;
  const std::chrono::seconds idle_limit_;
  const std::function<void()> on_end_;
  Terminal terminal_;
  Audience audience_{[this] { return Redraw(); }};
  std::unique_ptr<OutputLog> log_;
  std::unique_ptr<Hooks> hooks_;
  std::unique_ptr<Pty> pty_;
  std::optional<Turns> turns_;
  std::unique_ptr<Child> child_;
  EventLoop::Watch reports_;

  Phase phase_ = Phase::kStarting;
  // It has been asked for, and has not begun.
  std::optional<Command> command_;
  // The echo of the trigger, and what a person types meanwhile.
  std::string withheld_;
  std::string held_keys_;
  bool agent_has_typed_ = false;
  bool at_line_start_ = true;
  bool shows_prompt_ = false;
  // They have keys for a command that has not begun.
  std::vector<std::shared_ptr<Turn>> early_;
  std::string first_folder_;
  // What was written between the last command and this one.
  std::string from_jobs_;
  // The last command and the end of its output, for a person who comes late.
  std::string recap_;
  std::optional<Report> unreported_;
  std::optional<std::string> why_closed_;
  std::vector<std::shared_ptr<Completion>> closers_;
  // For being idle, or for a start or a trigger that comes to nothing.
  EventLoop::Timer timer_;
};

}  // namespace tandem::shell
