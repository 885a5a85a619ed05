#include "server/lsp/event_feed.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "protocol/jsonrpc.h"
#include "server/operations/shells.h"

namespace tandem {

void EventFeed::OnIndexProgress() {
  const IndexProgress progress = workspace_.model().progress();
  const bool ready = progress.complete() || !progress.failure.ok();
  const int percent = ready ? 100 : std::min(progress.percent, 99);
  // Saving a few files must not make a status bar flicker.
  if (percent == percent_ || (percent_ == 100 && !progress.is_substantial())) return;
  percent_ = percent;
  Notify("tandem/status", {{"state", ready ? "ready" : "building"}, {"percent", percent}});
}

void EventFeed::OnEdit(const CommittedEdit& edit) {
  Json files = Json::array();
  for (const auto& [path, target] : edit.files)
    files.push_back({{"uri", documents_.UriOf(path)}, {"target", target}});
  Notify("tandem/edited", {{"transaction", edit.transaction},
                           {"author", edit.author},
                           {"description", edit.description},
                           {"files", std::move(files)}});
}

void EventFeed::OnShellsChanged() {
  std::vector<std::string> ids;
  Json shells = Json::array();
  for (const api::ShellInfo& shell : ListShells(workspace_)) {
    ids.push_back(shell.id);
    shells.push_back({{"shellId", shell.id},
                      {"status", shell.status},
                      {"command", shell.command},
                      {"cwd", shell.cwd}});
  }
  if (std::exchange(shell_ids_, ids) != ids)
    Notify("tandem/shells", {{"shells", std::move(shells)}});
}

void EventFeed::Notify(std::string_view method, Json params) {
  params["root"] = workspace_.root().path();
  send_(rpc::Notification(method, params));
}

}  // namespace tandem
