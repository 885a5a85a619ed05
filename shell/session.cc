#include "shell/session.h"

#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"
#include "shell/foreground.h"
#include "shell/processes.h"

namespace tandem::shell {
namespace {

constexpr auto kLongestStart = std::chrono::seconds(20);
// More than this is not only the trigger's echo, but also some background job's output.
constexpr size_t kLongestEcho = 200;
constexpr size_t kMostWithheld = 64 << 10;
constexpr size_t kLongestCommandShown = 2000;
constexpr size_t kLongestJobOutput = 400;
constexpr size_t kLongestRecap = 4000;

std::string ForTerminal(std::string_view text) {
  std::string lines;
  for (const char c : EscapeControls(text, true) + '\n')
    lines += c == '\n' ? "\r\n" : std::string(1, c);
  return lines;
}

// The command as if it had been typed, for the log and for whoever watches.
std::string Heading(std::string_view command) {
  return ForTerminal("$ " + Abbreviate(command, kLongestCommandShown));
}

// A line that is not ended is a prompt.
std::string LastLinesOf(const Shown& shown, size_t most_bytes) {
  std::string_view text = shown.tail.empty() ? shown.head : shown.tail;
  text = Trim(text.substr(0, text.rfind('\n') + 1));
  if (text.size() <= most_bytes) return std::string(text);
  return "..." + std::string(text.substr(CharacterStart(text, text.size() - most_bytes)));
}

}  // namespace

Session::Session(EventLoop& loop, const ShellOptions& options, SharedSummary& summary)
    : loop_(loop),
      summary_(summary),
      idle_limit_(options.idle_limit),
      on_end_(options.on_end),
      // A person's own terminal answers for itself.
      terminal_(Size(), [this](std::string_view answer) {
        if (audience_.empty() && phase_ == Phase::kRunning) pty_->Type(answer);
      }) {}

StatusOr<std::unique_ptr<Session>> Session::Start(EventLoop& loop, const ShellOptions& options,
                                                  SharedSummary& summary) {
  std::unique_ptr<Session> session(new Session(loop, options, summary));
  Session* self = session.get();
  ASSIGN_OR_RETURN(self->log_, OutputLog::Create(options.logs, options.id));
  ASSIGN_OR_RETURN(self->hooks_, Hooks::Create(options.scratch, options.program));
  ASSIGN_OR_RETURN(self->pty_, Pty::Open(loop, Size(), std::bind_front(&Session::OnOutput, self)));
  self->turns_.emplace(
      loop, *self->pty_, self->terminal_,
      Turns::Shell{[self] { return self->phase_ == Phase::kRunning; },
                   [self] { return IsWaitingForInput(*self->pty_, self->child_->keeper()); },
                   std::bind_front(&Session::MakeReport, self)});
  Program program = self->hooks_->ProgramFor(options.environment, options.folder);
  program.environment["TANDEM_SHELL"] = options.id;
  const int device = self->pty_->device();
  ASSIGN_OR_RETURN(self->child_, Child::Start(loop, program, {device, device, device},
                                              std::bind_front(&Session::OnExit, self)));
  self->reports_ = loop.WhileReadable(self->hooks_->descriptor(), [self] {
    while (const std::optional<HookReport> report = self->hooks_->NextReport())
      self->OnReport(*report);
  });
  // No line editor is there yet to take the keys that clear the line.
  self->pty_->Type(kTrigger.substr(kTrigger.find(' ')));
  self->timer_ = loop.After(
      kLongestStart, [self] { self->Close("did not start as a POSIX shell does", nullptr); });
  summary.Update([&](Summary& now) {
    now.id = options.id;
    now.program = options.program;
    now.folder = options.folder;
    now.log_file = self->log_->path();
  });
  return session;
}

Session::~Session() {
  if (turns_) turns_->Finish(Error(ErrorCode::kUnavailable, "the shell has been closed"));
  audience_.Dismiss("was closed");
  child_ = nullptr;
  for (const std::shared_ptr<Completion>& closer : closers_) closer->Complete();
}

void Session::Run(std::string command, std::string folder, const std::shared_ptr<Turn>& turn) {
  if (phase_ == Phase::kEnded) return Continue(turn);
  unreported_.reset();
  command_ = {std::move(command), std::move(folder)};
  turns_->Add(turn);
  if (phase_ == Phase::kIdle) Trigger();
}

void Session::Trigger() {
  if (const Status failure = hooks_->Prepare(command_->text, command_->folder); !failure.ok()) {
    command_.reset();
    summary_.Update([](Summary& now) { now.busy = false; });
    turns_->Finish(failure);
    return;
  }
  pty_->Drain();
  phase_ = Phase::kTriggered;
  pty_->Type(kTrigger);
  timer_ = loop_.After(kLongestStart, [this] { Close("did not take its command", nullptr); });
}

void Session::Continue(const std::shared_ptr<Turn>& turn) {
  const bool types = !turn->text.empty() || !turn->keys.empty();
  if (phase_ == Phase::kRunning || (!types && command_)) {
    agent_has_typed_ = agent_has_typed_ || types;
    return turns_->Add(turn);
  }
  if (command_ && phase_ != Phase::kEnded) return early_.push_back(turn);
  if (!types && turn->pattern != nullptr && !unreported_ && phase_ != Phase::kEnded)
    return turns_->Add(turn);
  turn->report = TakeLastReport();
  if (types) turn->report->notes.emplace_back("the command had ended, so nothing was typed");
  turn->Complete();
}

bool Session::IsShellInFront() const {
  return phase_ != Phase::kRunning || shell::IsShellInFront(*pty_, child_->pid());
}

void Session::OnOutput(std::string_view bytes) {
  if (phase_ != Phase::kStarting && phase_ != Phase::kTriggered) return Show(bytes);
  withheld_ += bytes;
  if (withheld_.size() <= kMostWithheld) return;
  Show(withheld_);
  withheld_.clear();
}

void Session::Show(std::string_view bytes) {
  if (!bytes.empty()) at_line_start_ = bytes.back() == '\n';
  log_->Append(bytes);
  audience_.Show(bytes);
  terminal_.Feed(bytes);
  turns_->OnOutput();
}

void Session::OnReport(const HookReport& report) {
  using enum HookReport::Moment;
  pty_->Drain();
  summary_.Update([&](Summary& now) { now.folder = report.folder; });
  const bool was_starting = phase_ == Phase::kStarting;
  if (was_starting) {
    withheld_.clear();
    phase_ = Phase::kIdle;
    RestartIdleTimer();
  } else if (report.moment == kBegin) {
    Begin();
  } else if (phase_ == Phase::kRunning) {
    // What the command did not read would be run as the next, with nobody asked.
    if (std::exchange(agent_has_typed_, false) || audience_.empty()) pty_->DiscardInput();
    // A person may have typed ahead.
    if (!pty_->has_unread_input()) End(report.status, {});
  }
  hooks_->Answer(report.moment, !audience_.empty());
  if (was_starting && command_) Trigger();
}

void Session::Begin() {
  if (!command_) return;
  const std::string echo = std::exchange(withheld_, {});
  if (echo.size() > kLongestEcho + (audience_.empty() ? 0 : summary_.Get().folder.size()))
    Show(echo);
  const std::string heading = Heading(command_->text);
  log_->Append(std::exchange(at_line_start_, true) ? heading : "\r\n" + heading);
  audience_.Show("\r\x1b[K" + heading);
  if (!shows_prompt_) from_jobs_ = LastLinesOf(terminal_.Take(), kLongestJobOutput);
  terminal_.Clear();
  first_folder_ = command_->folder.empty() ? summary_.Get().folder : command_->folder;
  summary_.Update([&](Summary& now) { now.folder = first_folder_; });
  command_.reset();
  timer_ = nullptr;
  phase_ = Phase::kRunning;
  pty_->RestoreModes();
  pty_->Type(std::exchange(held_keys_, {}));
  turns_->OnBegin();
  for (const std::shared_ptr<Turn>& turn : std::exchange(early_, {})) Continue(turn);
}

void Session::End(int status, std::vector<std::string> notes) {
  // So that the next heading, or prompt, starts a line.
  if (!at_line_start_) {
    log_->Append("\r\n");
    audience_.Show("\r\n");
  }
  at_line_start_ = true;
  if (phase_ != Phase::kEnded) phase_ = Phase::kIdle;
  const bool is_agents = !summary_.Get().command.empty();
  Report report = MakeReport(false, true);
  terminal_.Clear();
  recap_ = !is_agents ? ""
                      : Heading(summary_.Get().command) +
                            ForTerminal(LastLinesOf(report.output, kLongestRecap));
  report.exit_code = status;
  report.notes.insert(report.notes.end(), notes.begin(), notes.end());
  summary_.Update([&](Summary& now) {
    now.busy = false;
    now.exit_code = status;
    now.draft.clear();
    now.used = Clock::now();
  });
  if (!turns_->Finish(report) && (is_agents || !notes.empty())) {
    unreported_ = std::move(report);
    summary_.Update([](Summary& now) { now.unreported = true; });
  }
  if (phase_ == Phase::kIdle) RestartIdleTimer();
}

Report Session::MakeReport(bool waiting, bool takes_output) {
  const bool is_over = phase_ == Phase::kEnded || (phase_ == Phase::kIdle && !command_);
  Report report{.activity = is_over   ? Activity::kExited
                            : waiting ? Activity::kWaitingForInput
                                      : Activity::kRunning,
                .first_folder = first_folder_};
  // Until a command begins, what is there is not its own.
  if (takes_output && (!command_ || is_over)) report.output = terminal_.Take();
  summary_.Update([&](Summary& now) {
    now.waiting_for_input = waiting;
    now.used = Clock::now();
    report.folder = now.folder;
    if (is_over) report.exit_code = now.exit_code;
  });
  if (takes_output && !from_jobs_.empty())
    report.notes.push_back("before this command, background jobs wrote: " +
                           std::exchange(from_jobs_, {}));
  if (!log_->failure().ok())
    report.notes.push_back(fmt::format("the log is incomplete: {}", MessageOf(log_->failure())));
  return report;
}

Report Session::TakeLastReport() {
  if (phase_ == Phase::kIdle) RestartIdleTimer();
  summary_.Update([](Summary& now) { now.unreported = false; });
  // What background jobs have written since is for the next.
  return unreported_ ? *std::exchange(unreported_, std::nullopt) : MakeReport(false, true);
}

bool Session::IsUnused() const {
  return phase_ == Phase::kIdle && !summary_.Get().busy && audience_.empty() &&
         DescendantsOf(child_->keeper()).size() <= 1;
}

void Session::RestartIdleTimer() {
  timer_ = loop_.After(idle_limit_, [this] {
    if (!IsUnused()) return RestartIdleTimer();
    Close(fmt::format("was closed after {} s idle", idle_limit_.count()), nullptr);
  });
}

void Session::Close(std::string why, std::shared_ptr<Completion> done) {
  if (done != nullptr && phase_ == Phase::kEnded) return done->Complete();
  if (done != nullptr) closers_.push_back(std::move(done));
  if (!why_closed_) why_closed_ = std::move(why);
  child_->End();
}

void Session::OnExit(int status) {
  pty_->Drain();
  const std::string why = why_closed_.value_or(fmt::format("exited with status {}", status));
  const std::optional<Report> earlier = std::exchange(unreported_, std::nullopt);
  phase_ = Phase::kEnded;
  timer_ = reports_ = nullptr;
  Show(std::exchange(withheld_, {}));
  summary_.Update([&](Summary& now) { now.end = why; });
  if (on_end_) on_end_();
  const std::string note =
      fmt::format("the shell itself {}; its folder, variables, functions and jobs are gone", why);
  if (std::exchange(command_, std::nullopt))
    turns_->Finish(
        Error(ErrorCode::kUnavailable, "the command was not run: {}. See {}", note, log_->path()));
  End(status, {note});
  if (earlier && unreported_) {
    unreported_ = earlier;
    unreported_->notes.push_back(note);
  }
  audience_.Dismiss(why);
  hooks_ = nullptr;
  for (const std::shared_ptr<Turn>& turn : std::exchange(early_, {})) Continue(turn);
  for (const std::shared_ptr<Completion>& closer : std::exchange(closers_, {})) closer->Complete();
}

std::string Session::Redraw() {
  if (phase_ != Phase::kIdle || recap_.empty()) return terminal_.Redraw();
  // The screen was cleared at the command's end, and holds at most a prompt.
  std::string prompt = ForTerminal(terminal_.Peek().head);
  prompt.resize(prompt.find_last_not_of("\r\n") + 1);
  return fmt::format("\x1b[0m\x1b[H\x1b[2J{}{}{}", recap_, prompt, prompt.empty() ? "" : " ");
}

void Session::Attach(const std::shared_ptr<Viewer>& viewer, Size size) {
  if (phase_ == Phase::kEnded) return viewer->on_end(*summary_.Get().end);
  Resize(size);
  audience_.Add(viewer);
  // For a prompt, which it has not shown so far.
  if (phase_ == Phase::kIdle && !std::exchange(shows_prompt_, true)) pty_->Type("\r");
}

void Session::Detach(const std::shared_ptr<Viewer>& viewer) {
  audience_.Remove(viewer);
  if (audience_.empty()) Resize(Size());
  if (phase_ == Phase::kIdle) RestartIdleTimer();
}

void Session::Resize(Size size) {
  terminal_.Resize(size);
  pty_->Resize(size);
}

void Session::TypeAsPerson(std::string_view keys) {
  if (phase_ == Phase::kEnded) return;
  const bool enters =
      phase_ == Phase::kIdle && keys.find_first_of("\r\n") != std::string_view::npos;
  const bool has_turn = summary_.Update([&](Summary& now) {
    if (phase_ == Phase::kRunning) return true;
    if (now.busy || phase_ != Phase::kIdle) return false;
    if (enters) {
      now.busy = true;
      now.command.clear();
    }
    return true;
  });
  if (!has_turn) return void(held_keys_ += keys);
  if (enters) phase_ = Phase::kRunning;
  pty_->Type(keys);
}

}  // namespace tandem::shell
