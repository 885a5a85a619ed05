#include "server/workspace.h"

#include <algorithm>

#include "editing/journal/disk.h"

namespace tandem {
namespace {

StatusOr<std::unique_ptr<editing::Journal>> OpenJournal(const Root& root,
                                                        const Locations& locations,
                                                        const Settings& settings) {
  auto journal =
      editing::Journal::Open({.folder = locations.journal,
                              .root = root.path(),
                              .max_age = std::chrono::days(settings.history_max_days),
                              .max_bytes = static_cast<uint64_t>(settings.history_max_bytes)});
  if (!journal.ok()) {
    Log(LogLevel::kError, "{}", MessageOf(journal.status()));
    return journal;
  }
  for (const editing::Recovery& recovery : (*journal)->recovered()) {
    Log(LogLevel::kWarning, "{}", Describe(recovery));
  }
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

}  // namespace

Workspace::Workspace(const Root& root, Locations locations, Settings settings, ThreadPool& readers,
                     std::function<void()> on_index_progress)
    : locations_(std::move(locations)),
      settings_(std::move(settings)),
      journal_(OpenJournal(root, locations_, settings_)),
      model_(root,
             {.store = {.folder = locations_.index},
              .tracker = {.home = locations_.user.home, .poll = settings_.poll},
              .limits = {static_cast<uint64_t>(settings_.max_file_bytes),
                         std::chrono::milliseconds(settings_.parse_timeout_ms)},
              .is_own_file = OwnFiles(root, locations_.user),
              .index_threads = settings_.index_threads > 0
                                   ? static_cast<size_t>(settings_.index_threads)
                                   : CoreCount(),
              .on_progress = std::move(on_index_progress)},
             readers) {}

StatusOr<editing::Journal*> Workspace::journal() const {
  RETURN_IF_ERROR(journal_.status());
  return journal_->get();
}

}  // namespace tandem
