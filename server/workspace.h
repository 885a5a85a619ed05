#pragma once

#include <functional>
#include <memory>

#include "editing/journal.h"
#include "index/model/model.h"
#include "protocol/locations.h"
#include "server/settings.h"

namespace tandem {

// Everything that a daemon serves. Any thread may use it, within the rules of each part.
class Workspace {
 public:
  // Recovers the journal before the model looks at any file.
  Workspace(const Root& root, Locations locations, Settings settings, ThreadPool& readers,
            std::function<void()> on_index_progress);

  const Root& root() const { return model_.root(); }
  const Locations& locations() const { return locations_; }
  const Settings& settings() const { return settings_; }
  Model& model() { return model_; }

  // Fails if the journal could not be opened. Edits are then refused, and reads go on.
  StatusOr<editing::Journal*> journal() const;

 private:
  const Locations locations_;
  const Settings settings_;
  const StatusOr<std::unique_ptr<editing::Journal>> journal_;
  Model model_;
};

}  // namespace tandem
