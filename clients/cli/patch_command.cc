#include "clients/cli/patch_command.h"

#include <nlohmann/json.hpp>

#include "clients/cli/terminal.h"
#include "clients/launch/extension.h"
#include "editing/diff.h"
#include "protocol/base/glob_paths.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"
#include "protocol/json.h"

namespace tandem {
namespace {

using Action = PatchOptions::Action;

constexpr std::string_view kSnapshot = ".bak-tandem";
// A minified file is all one line.
constexpr size_t kLongestLineShown = 300;

std::vector<editing::ManagedFile> FilesOf(const UserLocations& user,
                                          std::vector<launch::DeclaredPatch> patches,
                                          bool reverts) {
  std::vector<editing::ManagedFile> files;
  for (launch::DeclaredPatch& patch : patches) {
    patch.feature.enabled = patch.feature.enabled && !reverts;
    if (patch.in_extension) {
      for (const std::string& folder : launch::FindExtensions(user, {}))
        launch::AddFeature(files, JoinPath(folder, patch.file), patch.feature,
                           launch::kExtensionSnapshot);
      continue;
    }
    std::vector<std::string> paths = GlobPaths("/", patch.file.substr(1));
    std::erase_if(paths, [](const std::string& path) { return path.ends_with(kSnapshot); });
    if (paths.empty() && patch.feature.enabled) paths = {patch.file};
    for (const std::string& path : paths) launch::AddFeature(files, path, patch.feature, kSnapshot);
  }
  return files;
}

// With `would`, what a run would do is told and not done.
std::string StateOf(const editing::Reconciled::Outcome& outcome, Action action, bool would) {
  if (!outcome.failure.ok()) return "skipped";
  if (outcome.was_applied == outcome.is_applied) return outcome.is_applied ? "applied" : "off";
  if (action == Action::kStatus)
    return outcome.was_applied ? "applied, but switched off" : "not applied";
  return fmt::format("{} {}", would ? "would be" : "now",
                     outcome.is_applied ? "applied" : "reverted");
}

std::string ShownDiff(const editing::FileChange& change) {
  const std::string diff = editing::UnifiedDiff({&change, 1}).value_or("");
  // Long lines are shown from a little before the first byte that differs.
  const std::string before = change.before.value_or("");
  const std::string after = change.after.value_or("");
  const size_t at = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t column = at - (std::string_view{before}.substr(0, at).rfind('\n') + 1);
  const size_t skipped = column - std::min(column, kLongestLineShown / 3);
  std::string shown;
  for (const std::string_view line : Split(Trim(diff), '\n')) {
    const bool is_cut = line.size() > std::max(kLongestLineShown, skipped) && skipped > 1;
    shown += is_cut ? fmt::format(
                          "{}…{}\n", line[0],
                          Abbreviate(line.substr(CharacterStart(line, skipped)), kLongestLineShown))
                    : Abbreviate(line, kLongestLineShown) + '\n';
  }
  return shown;
}

}  // namespace

int RunPatch(const PatchOptions& options, bool json) {
  const StatusOr<UserLocations> user = UserLocations::FromEnvironment();
  const auto patches = user.ok() ? launch::LoadDeclaredPatches(*user) : user.status();
  if (!patches.ok()) return Fail(patches.status(), json);
  const bool writes = options.action != Action::kStatus && !options.dry_run;
  Json report = {{"files", Json::array()}};
  std::string text;
  bool failed = false;
  for (const editing::ManagedFile& file :
       FilesOf(*user, *patches, options.action == Action::kRevert)) {
    const auto result =
        writes ? ReconcileFile({launch::PatchJournalOf(*user)}, file) : PlanReconcile(file);
    Json& entry = report["files"].emplace_back(Json{{"file", file.path}});
    if (!result.ok()) {
      entry["error"] = MessageOf(result.status());
      if (!json) Complain(MessageOf(result.status()));
      failed = true;
      continue;
    }
    const bool differs = !result->changes.empty();
    entry[writes ? "written" : "differs"] = differs;
    text += fmt::format("{}{}\n", EscapeControls(file.path),
                        !differs ? ""
                        : writes ? " (written)"
                                 : " (differs)");
    for (const editing::Reconciled::Outcome& outcome : result->outcomes) {
      const std::string state = StateOf(outcome, options.action, options.dry_run);
      Json& feature =
          entry["features"].emplace_back(Json{{"name", outcome.name}, {"state", state}});
      failed = failed || (options.action == Action::kRevert && outcome.is_applied);
      if (!outcome.failure.ok()) feature["reason"] = MessageOf(outcome.failure);
      text += fmt::format("  {}: {}{}{}\n", outcome.name, state,
                          outcome.failure.ok() ? "" : ", as ", MessageOf(outcome.failure));
    }
    if (differs && options.dry_run) text += ShownDiff(result->changes.front());
  }
  if (patches->empty())
    text = fmt::format("No [[patches]] are declared in {}. The launcher keeps up its own.",
                       user->settings);
  if (json) Print(DumpJson(report));
  if (!json && !text.empty()) PrintWithDiff(Trim(text));
  return failed ? kFailed : kDone;
}

}  // namespace tandem
