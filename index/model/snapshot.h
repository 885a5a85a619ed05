// The workspace at one moment, as one client sees it. Three layers: editors' buffers, changes on
// disk that are not stored yet, and one transaction of the store. The first layer that knows a
// path hides all that the lower ones hold for it.
//
// Text always comes from a buffer or the disk, and a stored outline is used only for text with
// the same hash. The threads of one query may share a snapshot. Keep it briefly.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "index/model/buffer.h"
#include "index/model/indexer.h"
#include "index/model/revision.h"

namespace tandem {

class Model;

// Who is looking, and what the editors had open when they asked.
struct Viewpoint {
  std::vector<OpenBuffer> buffers;
  // An editor sees its own buffers. Anyone else sees, of each file, the dirty one changed last.
  std::optional<EditorId> editor;
};

struct JudgedBuffer : OpenBuffer, BufferState {
  // Whether its file belongs to the workspace, rather than being ignored.
  bool included = false;
};

struct SnapshotFile {
  std::string path;
  Language language = Language::kNone;
  Skip skip = Skip::kNone;
  // kNoContent unless the store describes the file as it is now.
  ContentId content = kNoContent;
};

// The largest file that is held in memory whole.
inline constexpr uint64_t kMaxDocumentBytes = 64 << 20;

class Snapshot {
 public:
  ~Snapshot();

  // The same moment, as if the files that `is_ignored` were ignored. This must outlive it.
  std::unique_ptr<Snapshot> Without(std::function<bool(std::string_view path)> is_ignored) const;

  const Root& root() const;
  const ParseLimits& limits() const;
  Parser& parser() const;

  // The workspace's files at or under `scope`, sorted by path.
  std::vector<SnapshotFile> Files(std::string_view scope) const;
  // Those of them that are source files in one of the upper two layers.
  std::vector<std::string> UnstoredSources(std::string_view scope) const;
  // Those of them that are source files but have no outline, and never will.
  std::vector<SnapshotFile> SkippedSources(std::string_view scope) const;
  // The paths at or under `scope` at which the store's `content` is not hidden.
  std::vector<std::string> PathsOf(const StoreReader& store, ContentId content,
                                   std::string_view scope) const;

  // Any text file under the root, ignored or not.
  StatusOr<DocumentPtr> Load(const std::string& path) const;
  // Fails if the viewer is an agent and .aiignore covers `path`.
  Status CheckAllowed(std::string_view path) const;

  StatusOr<OutlinePtr> OutlineOf(const Document& document, const Cancellation& stop) const;
  StatusOr<SyntaxTreePtr> TreeOf(const Document& document, const Cancellation& stop) const;
  StatusOr<binding::BindingsPtr> BindingsOf(const Document& document,
                                            std::span<const ByteRange> skipped_bodies,
                                            const Cancellation& stop) const;

  // Every editor's buffers, and the one, if any, that this snapshot shows for `path`.
  std::span<const JudgedBuffer> buffers() const { return buffers_; }
  const JudgedBuffer* BufferAt(std::string_view path) const;
  bool IsUnsaved(std::string_view path) const {
    const JudgedBuffer* buffer = BufferAt(path);
    return buffer != nullptr && buffer->dirty;
  }

  // Calls `read` with the store, one thread at a time; not at all if there is no store.
  void WithStore(const std::function<void(const StoreReader&)>& read) const;
  // If so, whatever was read may be wrong. The next snapshot will be sound.
  bool damaged() const;

  const IndexProgress& progress() const { return progress_; }
  TrackerState tracker_state() const;

  // Calls `body` for each index below `count`, on several threads.
  void InParallel(size_t count, const std::function<void(size_t)>& body) const;

 private:
  friend class Model;
  Snapshot(Model& model, Indexer::View view, std::shared_ptr<const Revision> revision);
  Snapshot(const Snapshot& whole, std::function<bool(std::string_view)> is_ignored);
  void Overlay(std::vector<JudgedBuffer> buffers, std::optional<EditorId> viewer);
  bool IsHiddenInStore(std::string_view path) const;
  void ForEachUnstored(std::string_view scope,
                       const std::function<void(SnapshotFile)>& visit) const;

  Model& model_;
  // Set by Without(). The transaction and the buffers are then the whole's.
  const Snapshot* const whole_ = nullptr;
  const std::function<bool(std::string_view)> is_ignored_;
  const Indexer::View view_;
  const std::shared_ptr<const Revision> revision_;
  mutable std::mutex transaction_mutex_;
  const std::unique_ptr<lmdb::Transaction> transaction_;
  IndexProgress progress_;

  bool for_editor_ = false;
  std::vector<JudgedBuffer> buffers_;
  std::map<std::string_view, const JudgedBuffer*> shown_;
};

}  // namespace tandem
