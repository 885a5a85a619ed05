#include "clients/setup/plan.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "clients/launch/extension.h"
#include "clients/setup/recipes.h"
#include "editing/managed/user_files.h"
#include "protocol/base/encoding.h"
#include "protocol/base/environment.h"
#include "protocol/base/strings.h"
#include "protocol/base/utf8.h"

namespace tandem::setup {
namespace {

Status CheckWritable(const std::string& path) {
  struct stat info {};
  std::string nearest = path;
  while (!nearest.empty() && stat(nearest.c_str(), &info) != 0) nearest = ParentOf(nearest);
  // The mode is looked at too, since root may write anything.
  if (nearest.empty() || (access(nearest.c_str(), W_OK) == 0 && (info.st_mode & 0222) != 0))
    return OkStatus();
  return Error(ErrorCode::kPermissionDenied,
               "{} is read-only; if it is meant to change, make it writable first", nearest);
}

Status CheckNameable(const std::string& program) {
  if (IsUtf8(program) && EscapeControls(program) == program) return OkStatus();
  return Error(ErrorCode::kInvalidInput,
               "a config cannot hold the path {}; install tandem elsewhere",
               EscapeControls(program));
}

class Planner {
 public:
  Planner(const Client& client, const Site& site, const Wish& wish)
      : client_(client), name_(client.name), site_(site), wish_(wish) {}

  StatusOr<Plan> Run(const Recipe& recipe) && {
    const std::string record_path = JoinPath(launch::PatchJournalOf(site_.user), "setup.json");
    ASSIGN_OR_RETURN(plan_.record, editing::ReadUserFile(record_path));
    StatusOr<Record> record = Record::Parse(plan_.record.before);
    if (!record.ok()) return WithContext(record.status(), record_path);
    record_ = *std::move(record);
    for (const Config& config : recipe.configs) RETURN_IF_ERROR(Add(config));
    if (wish_.revert && client_.name == kLauncher) RETURN_IF_ERROR(Unpatch());
    if (!wish_.revert)
      plan_.notes.insert(plan_.notes.end(), recipe.notes.begin(), recipe.notes.end());
    ReleaseFolders();
    plan_.record.after = record_.Bytes();
    return std::move(plan_);
  }

 private:
  const Written* Recorded(const std::string& real_path) const {
    const auto file = record_.files.find(real_path);
    return file != record_.files.end() && file->second.contains(name_) ? &file->second.at(name_)
                                                                       : nullptr;
  }

  const std::string& Choose(const std::vector<std::string>& paths) const {
    auto chosen = std::ranges::find_if(paths, [&](const std::string& path) {
      return Exists(path) && Recorded(RealPath(path).value_or("")) != nullptr;
    });
    if (chosen == paths.end()) chosen = std::ranges::find_if(paths, Exists);
    return chosen == paths.end() ? paths.back() : *chosen;
  }

  Status Add(const Config& config) {
    const std::string& path = Choose(config.paths);
    plan_.paths.push_back(path);
    ASSIGN_OR_RETURN(const std::string real, RealPath(path));
    if (config.in_project && !IsWithin(real, site_.root->path())) {
      return Error(ErrorCode::kPathOutsideRoot,
                   "{} leads out of the project, to {}; replace the link, or use --user", path,
                   real);
    }
    ASSIGN_OR_RETURN(editing::FileChange change, editing::ReadUserFile(real));
    const Written* recorded = Recorded(real);
    Written written = recorded != nullptr && change.before ? *recorded : Written();
    if (const Status edited = Edit(config.entry, change, written); !edited.ok())
      return WithContext(edited, path);
    if (wish_.revert) {
      record_.files[real].erase(name_);
      if (record_.files[real].empty()) record_.files.erase(real);
    }
    if (change.after == change.before) return OkStatus();
    RETURN_IF_ERROR(CheckWritable(real));
    // A client may go on to keep its account there.
    if (!change.before && !config.in_project) change.permissions = {0600, geteuid(), getegid()};
    if (!wish_.revert) {
      plan_.grants_shell = client_.serves_agent && !written.no_shell;
      record_.files[real][name_] = std::move(written);
      for (std::string folder(ParentOf(real)); !folder.empty() && !Exists(folder);
           folder = ParentOf(folder))
        record_.made_folders.insert(folder);
    }
    plan_.changes.push_back(std::move(change));
    return OkStatus();
  }

  Status Edit(const Entry& entry, editing::FileChange& change, Written& written) {
    std::optional<DecodedText> file = Decode(change.before.value_or(""));
    if (!file) return Error(ErrorCode::kUnsupportedFormat, "it is not a text file");
    // A config that was never set up need not even parse.
    if (wish_.revert && file->text.find("tandem") == std::string::npos && client_.name != kLauncher)
      return OkStatus();
    if (!change.before) written.made_file = true;
    RETURN_IF_ERROR(Reconcile(entry, wish_, file->text, written, plan_.notes));
    ASSIGN_OR_RETURN(change.after, Encode(file->text, file->encoding));
    if (written.made_file && file->text.empty()) change.after.reset();
    return OkStatus();
  }

  // Nothing would take the launcher's patches back once it is gone.
  Status Unpatch() {
    for (editing::ManagedFile& file : launch::ExtensionsUnpatched(site_.user)) {
      file.snapshot_suffix.clear();
      ASSIGN_OR_RETURN(editing::ReconciledFile result, editing::PlanReconcile(file));
      if (const Status writable = CheckWritable(file.path);
          !writable.ok() && !result.changes.empty()) {
        plan_.notes.push_back(fmt::format("left patched: {}", MessageOf(writable)));
        continue;
      }
      for (const editing::Reconciled::Outcome& outcome : result.outcomes) {
        if (outcome.failure.ok()) continue;
        plan_.notes.push_back(
            fmt::format("{}: {}: {}", file.path, outcome.name, MessageOf(outcome.failure)));
      }
      std::ranges::move(result.changes, std::back_inserter(plan_.changes));
    }
    return OkStatus();
  }

  void ReleaseFolders() {
    for (const std::string& folder : record_.made_folders) {
      const auto is_inside = [&](const auto& file) { return IsWithin(file.first, folder); };
      if (std::ranges::none_of(record_.files, is_inside)) plan_.spare_folders.push_back(folder);
    }
    for (const std::string& folder : plan_.spare_folders) record_.made_folders.erase(folder);
  }

  const Client& client_;
  const std::string name_;
  const Site& site_;
  const Wish wish_;
  Record record_;
  Plan plan_;
};

}  // namespace

StatusOr<Plan> MakePlan(const Client& client, const Site& site, const Request& request) {
  ASSIGN_OR_RETURN(const Recipe recipe, client.recipe(site, request.for_user));
  if (!request.wish.revert) {
    RETURN_IF_ERROR(CheckNameable(site.program));
    RETURN_IF_ERROR(recipe.obstacle);
  }
  return Planner(client, site, request.wish).Run(recipe);
}

Status Carry(const Client& client, const Site& site, const Request& request) {
  const bool reverts = request.wish.revert;
  // The link is there for as long as a setting names it.
  if (client.name == kLauncher && !reverts) RETURN_IF_ERROR(KeepLauncherLink(site, true));
  Plan plan;
  const auto changes = [&]() -> StatusOr<std::vector<editing::FileChange>> {
    ASSIGN_OR_RETURN(plan, MakePlan(client, site, request));
    plan.changes.push_back(plan.record);
    return plan.changes;
  };
  RETURN_IF_ERROR(editing::UserJournal{launch::PatchJournalOf(site.user)}.Write(
      fmt::format("{} {}", reverts ? "Revert" : "Set up", client.name), changes));
  // One that holds anything else stays.
  for (const std::string& folder : std::views::reverse(plan.spare_folders)) rmdir(folder.c_str());
  return client.name == kLauncher && reverts ? KeepLauncherLink(site, false) : OkStatus();
}

}  // namespace tandem::setup
