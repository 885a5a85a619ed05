#include <unistd.h>

#include "clients/language/language_servers.h"
#include "index/query/census.h"
#include "index/roles/test_files.h"
#include "protocol/base/strings.h"
#include "protocol/version.h"
#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/operations/index_summary.h"

namespace tandem {
namespace {

using Checks = std::vector<api::Doctor::Check>;
using enum api::Doctor::Health;

void CheckSettings(Workspace& workspace, Checks& checks) {
  const std::shared_ptr<const Settings> current = workspace.current_settings();
  const Settings& settings = *current;
  const std::vector<std::string> found = settings.Files();
  checks.push_back({"settings", kOk,
                    found.empty()
                        ? "the defaults; yours would be in " + settings.sources.front().path
                        : Join(found, ", ")});
  for (const std::string& warning : settings.warnings)
    checks.push_back({"settings", kWarn, warning});
  if (const Status failure = workspace.settings_failure(); !failure.ok()) {
    checks.push_back({"settings", kWarn,
                      fmt::format("the earlier settings still hold: {}", MessageOf(failure))});
  }
  if (workspace.settings().IsOutdated()) {
    checks.push_back(
        {"settings", kWarn, "changed since the daemon started; `tandem daemon stop` restarts it"});
  }
}

void CheckFiles(const TrackerState& tracker, Checks& checks) {
  checks.push_back({"files", kOk,
                    tracker.in_git ? "as git lists them"
                                   : "not in a git work tree, so .gitignore has no force"});
  for (const std::string& problem : tracker.problems) checks.push_back({"files", kWarn, problem});
  if (tracker.polling_reason.empty()) {
    checks.push_back({"watcher", kOk, "watching " + Count(tracker.watched_folders, "folder")});
  } else {
    checks.push_back({"watcher", kWarn, "polling, which is slower: " + tracker.polling_reason});
  }
}

void CheckIndex(const Snapshot& snapshot, const std::string& folder, Checks& checks) {
  const IndexProgress& progress = snapshot.progress();
  checks.push_back({"index", progress.failure.ok() ? kOk : kFail,
                    fmt::format("{}, in {}", progress.Describe(), folder)});
  const std::vector<SnapshotFile> skipped = snapshot.SkippedSources("");
  if (!skipped.empty()) {
    checks.push_back(
        {"index", kWarn,
         fmt::format("{} skipped, such as {} ({})", Count(skipped.size(), "source file"),
                     skipped.front().path, DescribeSkip(skipped.front().skip, snapshot.limits()))});
  }
}

void CheckGrammars(Checks& checks, api::Doctor::Details& details) {
  std::vector<std::string> names;
  for (const Language language : AllLanguages()) {
    const std::string name(NameOf(language));
    const Status parsed = SyntaxTree::Parse(language, "\n", Cancellation()).status();
    if (!parsed.ok())
      checks.push_back({"grammars", kFail, fmt::format("{}: {}", name, MessageOf(parsed))});
    if (!parsed.ok()) details.broken_grammars.push_back(name);
    if (!parsed.ok() || (!names.empty() && names.back() == name)) continue;
    names.push_back(name);
    if (IsCode(language)) details.grammars.push_back(name);
  }
  checks.push_back({"grammars", kOk, Join(names, ", ")});
}

void CheckJournal(const Workspace& workspace, Checks& checks) {
  const StatusOr<editing::Journal*> journal = workspace.journal();
  const Status readable =
      journal.ok() ? (*journal)->History({.limit = 1}).status() : journal.status();
  if (!readable.ok()) return checks.push_back({"journal", kFail, std::string(MessageOf(readable))});
  checks.push_back({"journal", kOk, workspace.locations().journal});
  for (const editing::Recovery& recovery : (*journal)->recovered()) {
    checks.push_back({"journal", recovery.status.ok() ? kWarn : kFail, Describe(recovery)});
  }
}

// One that is missing is a warning only if the workspace has files for it.
void CheckLanguageServers(Context& context, Checks& checks) {
  language::LanguageServers& servers = context.workspace().language_servers();
  const auto roster = servers.roster();
  checks.push_back(
      {"trust", kOk,
       roster->config.trusted
           ? "this project's code and settings may run programs"
           : "none; `tandem trust` lets this project's code and settings run programs"});
  if (!roster->config.enabled) checks.push_back({"servers", kOk, "off (languageServers.enabled)"});
  const std::vector<SnapshotFile> files = context.snapshot().Files("");
  for (const language::Kind& kind : roster->kinds) {
    const StatusOr<language::Launch> launch = servers.Prepare(kind, *context.caller().environment);
    const bool is_needed = std::ranges::any_of(
        files, [&](const SnapshotFile& file) { return kind.Serves(file.path); });
    if (!launch.ok()) {
      checks.push_back({kind.name, is_needed ? kWarn : kOk,
                        fmt::format("{}{}", is_needed ? "" : "no file here needs it; ",
                                    MessageOf(launch.status()))});
    } else {
      checks.push_back({kind.name, kOk,
                        launch->program.command.front() +
                            (is_needed && !launch->caveat.empty() ? "; " + launch->caveat : "")});
    }
  }
  for (const language::ServerStatus& status : servers.Describe()) {
    if (!status.failure.empty()) checks.push_back({status.name, kWarn, status.failure});
  }
}

void AddFigures(Context& context, api::Doctor::Details& details) {
  constexpr std::array kSkipNames = {"", "symlink", "binary", "tooLarge", "unreadable", "timedOut"};
  const Census census = TakeCensus(context.search(), "");
  details.index = SummariseIndex(context, census);
  details.index_path = context.workspace().locations().index;
  for (const CountedFile& file : census.files) {
    if (!IsCode(file.language)) continue;
    if (file.skip != Skip::kNone) {
      ++details.skipped[kSkipNames[static_cast<size_t>(file.skip)]];
    } else if (IsTestPath(file.path)) {
      ++details.test_files;
    }
  }
  const std::shared_ptr<const Settings> now = context.workspace().current_settings();
  details.settings_file = now->project_file;
  details.patterns = {{"ignore", now->patterns.ignore},
                      {"include", now->patterns.include},
                      {"entryPoints", now->patterns.entry_points},
                      {"testPatterns", now->patterns.tests}};
  const Settings& at_start = context.workspace().settings();
  details.limits = {{"maxFileBytes", at_start.max_file_bytes},
                    {"parseTimeoutMs", at_start.parse_timeout_ms},
                    {"timeoutMs", std::chrono::milliseconds(Context::kDeadline).count()}};
  details.tokens_by_api = at_start.tokens_by_api;
}

}  // namespace

StatusOr<api::Doctor::Result> Handle(Context& context, const api::Doctor::Params& params) {
  const Workspace& workspace = context.workspace();
  Checks checks = {{"daemon", kOk,
                    fmt::format("tandem {}, process {}, serving {}", ProductVersion(), getpid(),
                                workspace.root().path())},
                   {"log", kOk, workspace.locations().log}};
  CheckSettings(context.workspace(), checks);
  CheckFiles(context.snapshot().tracker_state(), checks);
  CheckIndex(context.snapshot(), workspace.locations().index, checks);
  api::Doctor::Details details;
  CheckGrammars(checks, details);
  CheckJournal(workspace, checks);
  CheckLanguageServers(context, checks);
  if (!params.details) return api::Doctor::Result{std::move(checks)};
  AddFigures(context, details);
  return api::Doctor::Result{std::move(checks), std::move(details)};
}

}  // namespace tandem
