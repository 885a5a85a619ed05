#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "server/lsp/documents.h"
#include "server/workspace.h"

namespace tandem {

// Tells an editor's plugin about the index, transactions and shells. A state is sent the first
// time, and after that only if it has changed.
class EventFeed {
 public:
  EventFeed(Workspace& workspace, const Documents& documents, std::function<void(std::string)> send)
      : workspace_(workspace), documents_(documents), send_(std::move(send)) {}

  void OnIndexProgress();
  void OnEdit(const CommittedEdit& edit);
  void OnShellsChanged();

 private:
  void Notify(std::string_view method, Json params);

  Workspace& workspace_;
  const Documents& documents_;
  const std::function<void(std::string)> send_;
  // As they were last sent. Only an index that is ready is at 100.
  std::optional<int> percent_;
  std::optional<std::vector<std::string>> shell_ids_;
};

}  // namespace tandem
