#include "server/operations/shells.h"

#include <re2/re2.h>

#include <filesystem>

#include "clients/worktrees.h"
#include "protocol/api/symbol_info.h"
#include "protocol/base/shell_word.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/saved_output.h"
#include "server/operations/saving.h"
#include "server/operations/shell_problems.h"
#include "server/root_check.h"
#include "shell/policy/policy.h"
#include "shell/prompt_line.h"
#include "shell/registry.h"

namespace tandem {
namespace {

using std::chrono::milliseconds;

constexpr int64_t kTimeoutMs = 30'000;
constexpr int64_t kInteractiveMs = 3000;
// So that it can be added to a time.
constexpr int64_t kLongestTimeoutMs = int64_t{1} << 36;
// No token is longer, so more output than this cannot fit a budget.
constexpr size_t kMostBytesForToken = 64;

// A call that has begun, from one run of its handler to the next.
struct Underway {
  std::shared_ptr<shell::Turn> turn;
  shell::Summary shell;
};

Underway& UnderwayIn(Context& context) { return context.Kept<Underway>("shell"); }

std::string FromRoot(const Root& root, const std::string& folder) {
  return IsWithin(folder, root.path())
             ? std::filesystem::path(folder).lexically_relative(root.path()).native()
             : folder;
}

api::ShellInfo Describe(const Root& root, const shell::Summary& shell) {
  const auto seconds_since = [](Clock::time_point time) {
    return std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - time).count();
  };
  return {.id = shell.id,
          .status = !shell.busy               ? "idle"
                    : shell.waiting_for_input ? "waiting-for-input"
                                              : "running",
          .command = shell.busy ? shell.command : "",
          .cwd = FromRoot(root, shell.folder),
          .program = shell.program,
          .log_file = shell.log_file,
          .age_seconds = seconds_since(shell.created),
          .unused_seconds = seconds_since(shell.used)};
}

Clock::time_point DeadlineIn(int64_t timeout_ms) {
  return Clock::now() + milliseconds(std::min(timeout_ms, kLongestTimeoutMs));
}

StatusOr<shell::ShellOptions> OptionsForNewShell(Context& context) {
  Workspace& workspace = context.workspace();
  RETURN_IF_ERROR(CheckRootExists(workspace.root()));
  const std::shared_ptr<const Settings> settings = workspace.current_settings();
  const Environment& environment = *context.caller().environment;
  const std::string name = settings->shell_program.empty() ? "bash" : settings->shell_program;
  std::optional<std::string> program = shell::FindProgram(name, environment);
  if (!program) program = shell::FindProgram(name, {});
  if (!program && settings->shell_program.empty()) program = "/bin/sh";
  if (!program)
    return Error(ErrorCode::kConfigInvalid, "{} was not found (the setting shell.program)", name);
  return shell::ShellOptions{.id = WorktreeMark(workspace.root()),
                             .program = *program,
                             .folder = workspace.root().path(),
                             .logs = workspace.locations().shells,
                             .scratch = workspace.locations().scratch,
                             .environment = environment,
                             .idle_limit = std::chrono::seconds(settings->shell_idle_seconds),
                             .on_end = context.editors().announce_shells};
}

shell::Registry::Wanted WantedFor(Context& context, const std::string& id,
                                  const std::string& command) {
  return {.id = id,
          .owner = context.caller().seat,
          .command = command,
          .limit = static_cast<size_t>(context.workspace().current_settings()->shell_max),
          .options = [&context] { return OptionsForNewShell(context); }};
}

// Absolute, or else from the root.
std::string FolderAsked(Context& context, const api::Shell::Params& params) {
  if (!params.cwd_from_shell) return params.cwd;
  const std::filesystem::path start =
      context.workspace().shells().FolderFor(WantedFor(context, params.shell_id, params.command));
  return start / params.cwd;
}

// `folder` is absolute, or empty to stay.
Status Start(Context& context, const std::string& id, const std::string& command,
             const std::string& folder, const std::shared_ptr<shell::Turn>& turn,
             std::optional<int64_t> timeout_ms, bool save = false) {
  shell::Registry& shells = context.workspace().shells();
  RETURN_IF_ERROR(shells.CheckIdle(id));
  RETURN_IF_ERROR(RequireApprovalToRun(context, command,
                                       !folder.empty()
                                           ? " in " + FromRoot(context.workspace().root(), folder)
                                       : id.empty() ? ""
                                                    : " in the shell " + id));
  if (save) RETURN_IF_ERROR(SaveEverything(context));
  ASSIGN_OR_RETURN(const shell::Registry::Claimed claimed,
                   shells.Claim(WantedFor(context, id, command)));
  for (const std::string& note : claimed.notes) context.Warn(note);
  context.editors().announce_shells();
  WarnOfUnsavedText(context, save);
  if (timeout_ms) turn->deadline = DeadlineIn(*timeout_ms);
  claimed.shell->Post([=](shell::Session& session) { session.Run(command, folder, turn); });
  UnderwayIn(context) = {AbandonedWith(turn), claimed.shell->summary()};
  context.MarkActed();
  return OkStatus();
}

api::ShellResult ResultOf(Context& context, const shell::Summary& shell, shell::Report report,
                          const api::OutputOptions& options, bool silenced) {
  const Root& root = context.workspace().root();
  for (std::string& note : report.notes) context.Warn(std::move(note));
  api::ShellResult result{.shell_id = shell.id,
                          .status = static_cast<api::ShellResult::Status>(report.activity),
                          .exit_code = report.exit_code,
                          .first_cwd = FromRoot(root, shell.folder),
                          .cwd = FromRoot(root, report.folder),
                          .log_file = shell.log_file,
                          .silenced = silenced,
                          .bare = context.caller().kind == Caller::Kind::kCommandLine};
  SaveOutput(context, options, report.output, result);
  if (silenced) return result;
  shell::Shown& output = report.output;
  if (!output.full_screen)
    result.problems =
        ProblemsIn(context, output.head + '\n' + output.tail, {report.first_folder, report.folder});
  result.head = std::move(output.head);
  result.tail = std::move(output.tail);
  result.omitted_lines = output.omitted_lines;
  result.omitted_bytes = output.omitted_bytes;
  result.full_screen = output.full_screen;
  CutOutput(options, result);
  if (const std::optional<int64_t> budget = context.budget())
    result.Cut(*budget * kMostBytesForToken);
  return result;
}

void Interrupt(Context& context, const std::string& id) {
  const auto turn = std::make_shared<shell::Turn>();
  turn->keys = {"C-c"};
  turn->deadline = Clock::now();
  if (const auto shell = context.workspace().shells().Find(id); shell.ok())
    (*shell)->Post([turn](shell::Session& session) { session.Continue(turn); });
}

StatusOr<api::ShellResult> AwaitResult(Context& context, const api::OutputOptions& options,
                                       bool silenced) {
  const auto& [turn, shell] = UnderwayIn(context);
  RETURN_IF_ERROR(context.WaitFor(
      {.completion = turn, .progress = [id = shell.id] {
         return Progress{
             .message = fmt::format("Running; `tandem attach {}{}` shows it, and lets you type",
                                    id.starts_with('-') ? "-- " : "", ShellWord(id))};
       }}));
  if (!turn->done()) {
    if (turn->outlasts_prompts) Interrupt(context, shell.id);
    return Error(ErrorCode::kUnavailable,
                 "the call was given up, or the daemon is stopping, while {} ran it; see {}",
                 shell.id, shell.log_file);
  }
  RETURN_IF_ERROR(turn->report.status());
  context.workspace().shells().Sweep();
  return ResultOf(context, shell, *turn->report, options, silenced);
}

StatusOr<std::shared_ptr<shell::Turn>> TurnFor(const api::ShellInput::Params& params) {
  auto turn = std::make_shared<shell::Turn>();
  turn->text = params.input.value_or("");
  turn->keys = params.keys;
  if (params.input && params.include_newline && params.keys.empty()) turn->keys = {"Enter"};
  for (const std::string& key : turn->keys) RETURN_IF_ERROR(shell::CheckKey(key));
  if (params.wait_for.empty()) return turn;
  turn->pattern = std::make_shared<RE2>("(?m)" + params.wait_for, RE2::Quiet);
  if (turn->pattern->ok()) return turn;
  return Error(ErrorCode::kInvalidInput, "waitFor is not a regular expression: {}",
               RE2(params.wait_for, RE2::Quiet).error());
}

// At an idle prompt, what is entered is a command like any other.
Status Type(Context& context, shell::Shell& shell, const api::ShellInput::Params& params) {
  ASSIGN_OR_RETURN(const std::shared_ptr<shell::Turn> turn, TurnFor(params));
  const shell::Summary now = shell.summary();
  const bool types = !turn->text.empty() || !turn->keys.empty();
  if (types && !now.busy && !now.unreported) {
    ASSIGN_OR_RETURN(const shell::PromptLine line,
                     shell::TypeAtPrompt(now.draft, std::exchange(turn->text, {}),
                                         std::exchange(turn->keys, {})));
    if (!Trim(line.entered).empty())
      RETURN_IF_ERROR(Start(context, now.id, line.entered, "", turn, params.timeout_ms));
    shell.SetDraft(line.draft);
    if (UnderwayIn(context).turn != nullptr) return OkStatus();
  } else if (types && now.busy) {
    // Another shell may be behind this one's prompt, and its line may have been begun by an earlier
    // call.
    ASSIGN_OR_RETURN(const shell::PromptLine line,
                     shell::TypeAtPrompt(now.draft, turn->text, turn->keys, /*lenient=*/true));
    const bool may_run = shell.IsShellInFront();
    if (may_run && shell::WhyDestructive(line.entered))
      RETURN_IF_ERROR(RequireApprovalToRun(context, line.entered, " in the shell " + now.id));
    const bool goes_on = line.entered.ends_with('\\');
    shell.SetDraft(!may_run  ? ""
                   : goes_on ? line.entered.substr(0, line.entered.size() - 1) + line.draft
                             : line.draft);
  }
  turn->deadline = DeadlineIn(params.timeout_ms);
  shell.Post([turn](shell::Session& session) { session.Continue(turn); });
  UnderwayIn(context) = {AbandonedWith(turn), now};
  context.MarkActed();
  return OkStatus();
}

}  // namespace

std::vector<api::ShellInfo> ListShells(Workspace& workspace) {
  std::vector<api::ShellInfo> shells;
  for (const shell::Summary& shell : workspace.shells().List())
    shells.push_back(Describe(workspace.root(), shell));
  return shells;
}

StatusOr<api::ShellResult> Handle(Context& context, const api::Shell::Params& params) {
  if (UnderwayIn(context).turn == nullptr) {
    std::string folder;
    if (!params.cwd.empty()) {
      ASSIGN_OR_RETURN(const std::string path,
                       context.ResolveExistingPath(FolderAsked(context, params)));
      folder = context.workspace().root().Absolute(path);
      if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored))
        return Error(ErrorCode::kInvalidInput, "cwd must be a folder, and {} is not",
                     api::ShownPath(path));
    }
    std::optional<int64_t> timeout_ms = params.timeout_ms;
    if (!timeout_ms && context.caller().kind != Caller::Kind::kCommandLine) timeout_ms = kTimeoutMs;
    if (params.interactive)
      timeout_ms = std::min(timeout_ms.value_or(kInteractiveMs), kInteractiveMs);
    const auto turn = std::make_shared<shell::Turn>();
    turn->returns_at_once = params.background;
    // A person waits for the end, as for any command.
    turn->outlasts_prompts = !timeout_ms && context.format() == api::Format::kText;
    RETURN_IF_ERROR(
        Start(context, params.shell_id, params.command, folder, turn, timeout_ms, params.save));
  }
  ASSIGN_OR_RETURN(api::ShellResult result,
                   AwaitResult(context, params.output, params.silence_output));
  result.in_background = params.background;
  return result;
}

StatusOr<api::ShellResult> Handle(Context& context, const api::ShellInput::Params& params) {
  if (UnderwayIn(context).turn == nullptr) {
    shell::Registry& shells = context.workspace().shells();
    const std::optional<shell::Registry::Remains> remains = shells.FindRemains(params.shell_id);
    const bool types = params.input || !params.keys.empty();
    // Whoever asks next hears how it ended.
    if (remains && (!types || remains->summary.unreported)) {
      if (types) context.Warn("the command had ended, so nothing was typed");
      if (remains->report.notes.empty()) context.Warn("the shell itself " + *remains->summary.end);
      return ResultOf(context, remains->summary, remains->report, params.output,
                      /*silenced=*/false);
    }
    ASSIGN_OR_RETURN(const std::shared_ptr<shell::Shell> shell, shells.Find(params.shell_id));
    RETURN_IF_ERROR(Type(context, *shell, params));
  }
  ASSIGN_OR_RETURN(api::ShellResult result,
                   AwaitResult(context, params.output, /*silenced=*/false));
  result.in_background = true;
  return result;
}

StatusOr<api::ShellClose::Result> Handle(Context& context, const api::ShellClose::Params& params) {
  struct Closing {
    std::shared_ptr<Completion> ended;
    std::shared_ptr<shell::Shell> shell;
    api::ShellInfo info;
  };
  auto& closing = context.Kept<Closing>("closing");
  Workspace& workspace = context.workspace();
  if (closing.ended == nullptr) {
    const std::optional<shell::Registry::Remains> remains =
        workspace.shells().FindRemains(params.shell_id);
    if (!remains) RETURN_IF_ERROR(workspace.shells().Find(params.shell_id).status());
    closing = {std::make_shared<Completion>(), workspace.shells().Remove(params.shell_id)};
    if (remains) closing.info = Describe(workspace.root(), remains->summary);
    if (closing.shell == nullptr)
      return api::ShellClose::Result{closing.info, ListShells(workspace)};
    closing.info = Describe(workspace.root(), closing.shell->summary());
    closing.shell->Post(
        [ended = closing.ended](shell::Session& session) { session.Close("was closed", ended); });
    context.MarkActed();
  }
  RETURN_IF_ERROR(context.WaitFor({closing.ended}));
  closing.shell = nullptr;
  return api::ShellClose::Result{closing.info, ListShells(workspace)};
}

}  // namespace tandem
