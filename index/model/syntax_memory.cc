#include "index/model/syntax_memory.h"

namespace tandem {

void Baselines::NoteIndexed(const DocumentPtr& document, bool replaces_another) {
  if (!IsCode(document->language())) return;
  const std::lock_guard lock(mutex_);
  if (replaces_another) {
    texts_.try_emplace(document->path(), nullptr);
  } else if (syntax::IsAlwaysDoubted(document->language()) && !texts_.contains(document->path())) {
    Put(document, kRoomWhileIndexing);
  }
}

void Baselines::Set(const DocumentPtr& document) {
  const std::lock_guard lock(mutex_);
  Put(document, kRoom);
}

std::optional<DocumentPtr> Baselines::Find(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto found = texts_.find(path);
  return found == texts_.end() ? std::nullopt : std::optional(found->second);
}

void Baselines::Put(const DocumentPtr& document, size_t room) {
  const auto size_of = [](const DocumentPtr& kept) {
    return kept == nullptr ? 0 : sizeof(Document) + 2 * kept->path().size() + kept->text().size();
  };
  if (bytes_ + size_of(document) > room) return;
  DocumentPtr& kept = texts_[document->path()];
  bytes_ = bytes_ + size_of(document) - size_of(kept);
  kept = document;
}

}  // namespace tandem
