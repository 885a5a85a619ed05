#pragma once

#include <condition_variable>
#include <map>

#include "index/lookup/definitions.h"
#include "index/model/model.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temp_folder.h"

namespace tandem {

// A real model of a temporary folder, with its index outside it.
class LiveModel {
 public:
  explicit LiveModel(const TempFolder& folder, ModelOptions options = {},
                     const std::string& index = "index") {
    options.store.folder = JoinPath(folder.home(), index);
    options.tracker.home = folder.home();
    options.tracker.system_git_config = "";
    options.on_progress = [this] {
      const std::lock_guard lock(mutex_);
      progressed_.notify_all();
    };
    model_.emplace(folder.root(), std::move(options), helpers_);
  }

  Model& model() { return *model_; }

  void AwaitIndex() {
    while (!Take()->progress().complete()) {
      std::unique_lock lock(mutex_);
      progressed_.wait(lock, [&] { return model_->progress().complete(); });
    }
  }

  std::unique_ptr<Snapshot> Take(std::optional<EditorId> editor = std::nullopt) {
    Viewpoint viewpoint{.editor = editor};
    for (const auto& [owner, buffer] : buffers_) viewpoint.buffers.push_back({owner.first, buffer});
    return model_->TakeSnapshot(viewpoint);
  }

  // Calls `query` with a search of a new snapshot.
  template <class Query>
  auto Ask(const Query& query) {
    const std::unique_ptr<Snapshot> snapshot = Take();
    Search search(*snapshot, Cancellation(), std::nullopt);
    return query(search);
  }

  // "path:line" for each definition.
  std::vector<std::string> Find(std::string_view name) {
    return Ask([&](Search& search) { return Places(FindDefinitions(search, name, "")); });
  }

  static std::vector<std::string> Places(const std::vector<Symbol>& symbols) {
    std::vector<std::string> places;
    places.reserve(symbols.size());
    for (const Symbol& symbol : symbols)
      places.push_back(fmt::format("{}:{}", symbol.path(), symbol.Line() + 1));
    return places;
  }

  // What an editor does. The daemon takes a snapshot after each, to check the syntax.
  void Open(const std::string& path, std::string text, EditorId editor = 1) {
    buffers_[{editor, path}] = Buffer::Opened(std::make_shared<Document>(path, std::move(text)), 0);
    Take();
  }
  void Type(const std::string& path, std::string text, EditorId editor = 1) {
    buffers_[{editor, path}] = buffers_.at({editor, path})->Changed(std::move(text), 1);
    Take();
  }
  void Saved(const std::string& path, EditorId editor = 1) {
    buffers_[{editor, path}] = buffers_.at({editor, path})->Saved();
  }

 private:
  std::mutex mutex_;
  std::condition_variable progressed_;
  std::map<std::pair<EditorId, std::string>, BufferPtr> buffers_;
  ThreadPool helpers_{"helper", 2};
  std::optional<Model> model_;
};

}  // namespace tandem
