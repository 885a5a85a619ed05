// What checking syntax remembers, all of it bounded and lost when the daemon stops.
// Any thread may use it.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <optional>
#include <string>

#include "index/model/document.h"
#include "index/model/lru_cache.h"
#include "index/syntax/mistake.h"

namespace tandem {

// The first text that was seen of each file. The index stores no text, and judging every file as
// it is indexed would slow that down, so the texts themselves are kept, as far as there is room.
class Baselines {
 public:
  // `replaces_another` if the index had a different text for the file.
  void NoteIndexed(const DocumentPtr& document, bool replaces_another);
  // For a file that is being worked on. Files that were merely indexed leave room for these.
  void Set(const DocumentPtr& document);

  // Nothing if the file has not been seen; null if it changed before its text could be kept.
  std::optional<DocumentPtr> Find(const std::string& path);

 private:
  static constexpr size_t kRoomWhileIndexing = 16 << 20;
  static constexpr size_t kRoom = 32 << 20;

  void Put(const DocumentPtr& document, size_t room);

  std::mutex mutex_;
  absl::flat_hash_map<std::string, DocumentPtr> texts_;
  size_t bytes_ = 0;
};

struct SyntaxMemory {
  Baselines baselines;
  // By the hash of a whole text or of a part.
  LruCache<syntax::Mistakes> mistakes{8 << 20};
};

}  // namespace tandem
