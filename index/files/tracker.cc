#include "index/files/tracker.h"

#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "index/files/crawler.h"
#include "index/files/folder_map.h"
#include "index/files/watch_table.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr size_t kMaxProblems = 20;

// An index can name any path, such as "../secret" or the "folder/" of a sparse checkout.
bool IsWorkspacePath(std::string_view path) {
  const auto is_name = [](std::string_view part) {
    return !part.empty() && part != "." && part != ".." && part.size() <= NAME_MAX;
  };
  const std::vector<std::string_view> parts = Split(path, '/');
  return path.empty() || std::all_of(parts.begin(), parts.end(), is_name);
}

StatusOr<std::shared_ptr<Watcher>> ChooseWatcher(TrackerOptions& options) {
  if (options.poll) return Error(ErrorCode::kUnavailable, "the settings ask for polling");
  if (options.watcher) return std::move(options.watcher);
  return OpenSystemWatcher();
}

}  // namespace

class Tracker::Impl {
 public:
  Impl(Root root, TrackerOptions options)
      : root_(std::move(root)),
        environment_{options.home, options.system_git_config},
        watches_(ChooseWatcher(options)) {}

  std::vector<Listing> Drain() {
    PathSet repositories;
    CollectAlarms(repositories);
    for (const std::string& path : folders_.troubled()) {
      const Folder& folder = *folders_.Find(path);
      if (!folder.inputs.polling_reason().empty()) stale_.insert(path);
      if (folder.git && !folder.git->inputs.polling_reason().empty()) repositories.insert(path);
    }
    WidenForIgnoreFiles();
    for (const std::string& path : repositories) {
      if (!stale_.contains(path) && !LiesUnderAny(path, stale_)) ReloadRepository(path);
    }
    if (stale_.empty()) return {};
    return crawler_.List(std::exchange(stale_, {}));
  }

  void Suspect(std::string_view path) {
    if (IsWorkspacePath(path)) stale_.emplace(path);
  }

  void Select(const std::shared_ptr<const Selection>& selection) {
    if (loader_.Select(selection)) stale_.emplace();
  }

  int descriptor() const { return watches_.descriptor(); }

  TrackerState State() const {
    TrackerState state{.watched_folders = folders_.all().size()};
    if (folders_.all().empty()) return state;
    state.in_git = folders_.Nearest("").second.rules.repository() != nullptr;
    size_t unsaid = 0;
    const auto describe = [&](const Inputs& inputs) {
      if (state.polling_reason.empty()) state.polling_reason = inputs.polling_reason();
      for (const std::string& problem : inputs.problems()) {
        if (std::count(state.problems.begin(), state.problems.end(), problem) > 0) continue;
        if (state.problems.size() < kMaxProblems) {
          state.problems.push_back(problem);
        } else {
          ++unsaid;
        }
      }
    };
    for (const std::string& path : folders_.troubled()) {
      const Folder& folder = folders_.Nearest(path).second;
      if (!folder.inputs.watches_folder()) --state.watched_folders;
      describe(folder.inputs);
      if (folder.git) describe(folder.git->inputs);
    }
    if (unsaid > 0) state.problems.push_back(fmt::format("and {} more", unsaid));
    return state;
  }

  bool WouldInclude(std::string_view path) const {
    return !path.empty() && RulesIn(ParentOf(path)).AdmitsFile(root_.Absolute(path));
  }

  bool IsHiddenFromAgents(std::string_view path) const {
    const Rules rules = RulesIn(ParentOf(path));
    if (path.empty()) return rules.hides_folder();
    const std::string absolute = root_.Absolute(path);
    const bool as_file = rules.HidesFromAgents(absolute, EntryKind::kFile);
    const bool as_folder = rules.HidesFromAgents(absolute, EntryKind::kFolder);
    if (as_file == as_folder) return as_file;
    struct stat info {};
    return lstat(absolute.c_str(), &info) == 0 && S_ISDIR(info.st_mode) ? as_folder : as_file;
  }

 private:
  void CollectAlarms(PathSet& repositories) {
    const std::optional<std::vector<Alarm>> alarms = watches_.TakeAlarms();
    if (!alarms) {
      stale_.emplace();
      return;
    }
    for (const Alarm& alarm : *alarms) {
      const std::string& path = alarm.recipient.folder;
      if (alarm.recipient.part == Recipient::Part::kRepository) {
        repositories.insert(path);
      } else if (alarm.entry.empty()) {
        stale_.insert(path);
      } else {
        NoteChangedEntry(path, alarm.entry, alarm.entry_is_folder);
      }
    }
  }

  // An entry that the rules leave out needs no listing: a change of the rules is news of its own.
  void NoteChangedEntry(const std::string& parent, std::string_view name, bool is_folder) {
    const Folder& folder = *folders_.Find(parent);
    if (name == kDotGit) {
      if (folder.git == nullptr) stale_.insert(parent);
      return;
    }
    std::string path = JoinPath(parent, name);
    const std::string absolute = root_.Absolute(path);
    const bool admitted = is_folder ? folder.rules.ForSubfolder(absolute).AdmitsAnyIn(absolute)
                                    : folder.rules.AdmitsFile(absolute);
    if (admitted || IgnoreFileNamed(name)) stale_.insert(std::move(path));
  }

  void WidenForIgnoreFiles() {
    for (const std::string& path : stale_) {
      const Folder* parent = folders_.Find(ParentOf(path));
      if (parent && loader_.IsChangedIgnoreFile(ParentOf(path), NameOfFile(path), *parent)) {
        stale_.emplace(ParentOf(path));
      }
    }
  }

  void ReloadRepository(const std::string& path) {
    std::unique_ptr<GitProbe>& known = folders_.Find(path)->git;
    const std::shared_ptr<Repository> repository = known->repository;
    const std::unique_ptr<GitProbe> fresh = loader_.Probe(path, /*load=*/repository != nullptr);
    if (fresh->location != known->location ||
        (repository && repository->settings_hash != fresh->repository->settings_hash)) {
      stale_.insert(path);
      return;
    }
    known->inputs = std::move(fresh->inputs);
    folders_.ReviewTrouble(path);
    if (repository == nullptr) return;
    const GitIndex before = std::exchange(repository->index, std::move(fresh->repository->index));
    for (const GitIndex::Entry& entry : repository->index.Difference(before)) {
      const std::string absolute = JoinPath(repository->top, entry.path);
      if (!IsWithin(absolute, root_.path()) || !IsWorkspacePath(entry.path)) continue;
      const std::optional<std::string_view> scope = ScopeOfIndexChange(
          *repository, path, RelativeTo(root_.path(), absolute), entry.submodule);
      if (!scope) continue;
      // Where case is ignored, the index may spell a name otherwise than the disk does.
      stale_.emplace(repository->letter_case == LetterCase::kExact ? *scope : ParentOf(*scope));
    }
  }

  // What has to be listed again now that `path` has come into, or gone from, the index of the
  // repository at `top`. Usually nothing: a file that is not ignored is listed either way.
  std::optional<std::string_view> ScopeOfIndexChange(const Repository& repository,
                                                     std::string_view top, std::string_view path,
                                                     bool submodule) {
    const Folder* folder = folders_.Find(top);
    if (folder->rules.repository() != &repository || path == top) return std::nullopt;
    for (std::string_view step = StepTowards(top, path); step != path;
         step = StepTowards(step, path)) {
      folder = folders_.Find(step);
      if (folder == nullptr || folder->git) return step;
      if (!folder->rules.AdmitsAnyIn(root_.Absolute(step))) return step;
    }
    if (submodule || folder->rules.GitIgnores(root_.Absolute(path))) return path;
    return std::nullopt;
  }

  // Folders that were not crawled are read now: they may hold an .aiignore, or be new.
  Rules RulesIn(std::string_view path) const {
    const FolderLoader loader(root_, environment_, nullptr);
    std::string_view reached;
    Folder folder;
    if (folders_.all().empty()) {
      folder = loader.StartRoot();
      loader.Finish("", Markers::All(), folder);
    } else {
      const auto& [known_path, known] = folders_.Nearest(path);
      reached = known_path;
      folder.rules = known.rules;
    }
    while (reached.size() < path.size()) {
      reached = StepTowards(reached, path);
      folder = loader.Start(reached, folder.rules.ForSubfolder(root_.Absolute(reached)));
      loader.Finish(reached, Markers::All(), folder);
    }
    return folder.rules;
  }

  const Root root_;
  const GitEnvironment environment_;
  WatchTable watches_;
  FolderLoader loader_{root_, environment_, &watches_};
  FolderMap folders_;
  Crawler crawler_{loader_, folders_};
  PathSet stale_ = {""};
};

Tracker::Tracker(Root root, TrackerOptions options)
    : impl_(std::make_unique<Impl>(std::move(root), std::move(options))) {}
Tracker::~Tracker() = default;

std::vector<Listing> Tracker::Drain() { return impl_->Drain(); }
void Tracker::Suspect(std::string_view path) { impl_->Suspect(path); }
void Tracker::Select(const std::shared_ptr<const Selection>& selection) {
  impl_->Select(selection);
}
int Tracker::descriptor() const { return impl_->descriptor(); }
TrackerState Tracker::state() const { return impl_->State(); }
bool Tracker::WouldInclude(std::string_view path) { return impl_->WouldInclude(path); }
bool Tracker::IsHiddenFromAgents(std::string_view path) { return impl_->IsHiddenFromAgents(path); }

}  // namespace tandem
