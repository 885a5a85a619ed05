#include <unistd.h>

#include "clients/language/language_servers.h"
#include "index/query/census.h"
#include "protocol/base/strings.h"
#include "protocol/version.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

using Checks = std::vector<api::Doctor::Check>;
using enum api::Doctor::Health;

void CheckSettings(const Settings& settings, Checks& checks) {
  std::vector<std::string> found;
  for (const Settings::Source& source : settings.sources) {
    if (source.stamp) found.push_back(source.path);
  }
  checks.push_back({"settings", kOk,
                    found.empty()
                        ? "the defaults; yours would be in " + settings.sources.front().path
                        : Join(found, ", ")});
  for (const std::string& warning : settings.warnings)
    checks.push_back({"settings", kWarn, warning});
  if (settings.IsOutdated()) {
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

void CheckGrammars(Checks& checks) {
  std::vector<std::string> names;
  for (const Language language : AllLanguages()) {
    const std::string name(NameOf(language));
    const Status parsed = SyntaxTree::Parse(language, "\n", Cancellation()).status();
    if (!parsed.ok())
      checks.push_back({"grammars", kFail, fmt::format("{}: {}", name, MessageOf(parsed))});
    if (parsed.ok() && (names.empty() || names.back() != name)) names.push_back(name);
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
      checks.push_back(
          {kind.name, is_needed ? kWarn : kOk, std::string(MessageOf(launch.status()))});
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

}  // namespace

StatusOr<api::Doctor::Result> Handle(Context& context, const api::Doctor::Params& /*params*/) {
  const Workspace& workspace = context.workspace();
  Checks checks = {{"daemon", kOk,
                    fmt::format("tandem {}, process {}, serving {}", ProductVersion(), getpid(),
                                workspace.root().path())},
                   {"log", kOk, workspace.locations().log}};
  CheckSettings(workspace.settings(), checks);
  CheckFiles(context.snapshot().tracker_state(), checks);
  CheckIndex(context.snapshot(), workspace.locations().index, checks);
  CheckGrammars(checks);
  CheckJournal(workspace, checks);
  CheckLanguageServers(context, checks);
  return api::Doctor::Result{std::move(checks)};
}

}  // namespace tandem
