#include "server/workspace.h"

#include <algorithm>

#include "clients/language/language_servers.h"
#include "clients/worktrees.h"
#include "editing/journal/disk.h"
#include "index/files/path_patterns.h"
#include "index/roles/declared_tests.h"
#include "shell/registry.h"

namespace tandem {
namespace {

constexpr size_t kMostInHand = 100;

StatusOr<std::unique_ptr<editing::Journal>> OpenJournal(const Root& root,
                                                        const Locations& locations,
                                                        const Settings& settings) {
  auto journal =
      editing::Journal::Open({.folder = locations.journal,
                              .root = root.path(),
                              .max_age = std::chrono::days(settings.history_max_days),
                              .max_bytes = static_cast<uint64_t>(settings.history_max_bytes)});
  if (!journal.ok()) Log(LogLevel::kError, "{}", MessageOf(journal.status()));
  return journal;
}

std::function<bool(std::string_view)> OwnFiles(const Root& root, const UserLocations& user) {
  std::vector<std::string> folders;
  for (const std::string& folder : {user.caches, user.states}) {
    if (const StatusOr<std::string> inside = root.Resolve(folder); inside.ok())
      folders.push_back(*inside);
  }
  return [folders](std::string_view path) {
    return path.ends_with(editing::kTemporarySuffix) ||
           std::any_of(folders.begin(), folders.end(),
                       [&](auto& folder) { return IsWithin(path, folder); });
  };
}

std::vector<std::string> SiblingIndexes(const Root& root, const UserLocations& user) {
  std::vector<std::string> folders;
  for (const std::string& top : OtherWorktrees(root)) {
    folders.push_back(Locations(user, Locations::KeyOf(top)).index);
  }
  return folders;
}

}  // namespace

Workspace::Workspace(const Root& root, Locations locations, Settings settings, ThreadPool& readers,
                     std::function<void()> on_index_progress)
    : root_(root),
      locations_(std::move(locations)),
      settings_(std::move(settings)),
      language_servers_(std::make_unique<language::LanguageServers>(
          root_,
          JoinPath(JoinPath(locations_.user.caches, "servers"), NameOfFile(locations_.index)),
          [this] {
            const std::shared_ptr<const Settings> now = current_settings();
            return std::shared_ptr<const language::Config>(now, &now->language_servers);
          })),
      shells_(std::make_unique<shell::Registry>()),
      journal_(OpenJournal(root, locations_, settings_)),
      model_(root,
             {.store = {.folder = locations_.index,
                        .siblings = [this] { return SiblingIndexes(root_, locations_.user); }},
              .tracker = {.home = locations_.user.home, .poll = settings_.poll},
              .limits = {static_cast<uint64_t>(settings_.max_file_bytes),
                         std::chrono::milliseconds(settings_.parse_timeout_ms)},
              .is_own_file = OwnFiles(root, locations_.user),
              .selection = [this] { return ApplyPatterns(); },
              .index_threads = settings_.index_threads > 0
                                   ? static_cast<size_t>(settings_.index_threads)
                                   : CoreCount(),
              .on_progress = std::move(on_index_progress),
              .on_changes = std::bind_front(&Workspace::OnChanges, this)},
             readers) {}

Workspace::~Workspace() = default;

std::shared_ptr<const Settings> Workspace::current_settings() {
  const std::lock_guard lock(mutex_);
  if (current_settings_->IsOutdated() || current_settings_->HasTrustChanged() ||
      current_settings_->HaveCodebonesChanged()) {
    StatusOr<Settings> loaded = Settings::Load(locations_.user, root_);
    settings_failure_ = loaded.status();
    if (loaded.ok()) current_settings_ = std::make_shared<Settings>(*std::move(loaded));
  } else {
    settings_failure_ = OkStatus();
  }
  return current_settings_;
}

Status Workspace::settings_failure() const {
  const std::lock_guard lock(mutex_);
  return settings_failure_;
}

std::shared_ptr<const Selection> Workspace::ApplyPatterns() {
  const std::shared_ptr<const Settings> settings = current_settings();
  const ProjectPatterns& now = settings->patterns;
  if (now == applied_patterns_) return selection_;
  DeclareTests(now.tests);
  if (now.ignore != applied_patterns_.ignore || now.include != applied_patterns_.include) {
    selection_ = std::make_shared<const Selection>(
        Selection{root_.path(), PathPatterns(now.ignore), PathPatterns(now.include)});
  }
  applied_patterns_ = now;
  return selection_;
}

void Workspace::OnChanges(std::span<const ChangePtr> changes) {
  using enum language::DiskChange::Kind;
  std::vector<language::DiskChange> for_servers;
  for_servers.reserve(changes.size());
  for (const ChangePtr& change : changes) {
    for_servers.push_back({change->file.path, change->removed   ? kDeleted
                                              : change->created ? kCreated
                                                                : kChanged});
  }
  language_servers_->OnDiskChanges(std::move(for_servers));
  // A branch switch is nobody's work in hand.
  if (changes.size() > kMostInHand) return;
  for (const ChangePtr& change : changes) NoteInHand(change->file.path);
}

void Workspace::NoteInHand(const std::string& path) {
  const std::lock_guard lock(mutex_);
  std::erase(in_hand_, path);
  in_hand_.push_back(path);
  if (in_hand_.size() > kMostInHand) in_hand_.pop_front();
}

std::vector<std::string> Workspace::FilesInHand() const {
  const std::lock_guard lock(mutex_);
  return {in_hand_.begin(), in_hand_.end()};
}

StatusOr<editing::Journal*> Workspace::journal() const {
  RETURN_IF_ERROR(journal_.status());
  return journal_->get();
}

}  // namespace tandem
