#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "editing/journal.h"
#include "index/model/model.h"
#include "protocol/locations.h"
#include "server/settings/settings.h"

namespace tandem {

namespace language {
class LanguageServers;
}
namespace shell {
class Registry;
}

// Everything that a daemon serves. Any thread may use it, within the rules of each part.
class Workspace {
 public:
  // Recovers the journal before the model looks at any file.
  Workspace(const Root& root, Locations locations, Settings settings, ThreadPool& readers,
            std::function<void()> on_index_progress);

  ~Workspace();

  const Root& root() const { return root_; }
  const Locations& locations() const { return locations_; }
  // As they were at the start.
  const Settings& settings() const { return settings_; }
  // Read again if they have changed. While a file is broken, they stay as they were.
  std::shared_ptr<const Settings> current_settings();
  // What is wrong with that file, if one is broken.
  Status settings_failure() const;
  language::LanguageServers& language_servers() { return *language_servers_; }
  shell::Registry& shells() { return *shells_; }
  // The last few files that have changed on disk, or that an edit may have broken.
  std::vector<std::string> FilesInHand() const;
  void NoteInHand(const std::string& path);
  Model& model() { return model_; }

  // Fails if the journal could not be opened. Edits are then refused, and reads go on.
  StatusOr<editing::Journal*> journal() const;

 private:
  // Puts the current settings' patterns in force.
  std::shared_ptr<const Selection> ApplyPatterns();
  void OnChanges(std::span<const ChangePtr> changes);

  const Root root_;
  const Locations locations_;
  const Settings settings_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Settings> current_settings_ = std::make_shared<Settings>(settings_);
  Status settings_failure_;
  // These two are used under the model's lock.
  ProjectPatterns applied_patterns_;
  std::shared_ptr<const Selection> selection_;
  std::deque<std::string> in_hand_;
  const std::unique_ptr<language::LanguageServers> language_servers_;
  const std::unique_ptr<shell::Registry> shells_;
  const StatusOr<std::unique_ptr<editing::Journal>> journal_;
  Model model_;
};

}  // namespace tandem
