// A file as one editor has it.
//
// LSP has no dirty flag, so it is worked out: a buffer is dirty when its text is none of those
// that the disk has had since the buffer last matched it. Comparing with the disk alone was
// rejected, since a buffer that is merely out of date would then hide newer text.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "index/model/document.h"

namespace tandem {

using EditorId = uint64_t;

struct BufferState {
  bool dirty = false;
  // Dirty, and the disk has changed too.
  bool conflict = false;
};

// Immutable: each change makes a new one. Only Judge touches the disk.
class Buffer {
 public:
  static std::shared_ptr<const Buffer> Opened(DocumentPtr document, int64_t version);
  std::shared_ptr<const Buffer> Changed(std::string text, int64_t version) const;
  std::shared_ptr<const Buffer> Saved() const;

  const DocumentPtr& document() const { return document_; }
  int64_t version() const { return version_; }
  // Greater in whichever buffer changed last, among all editors.
  uint64_t sequence() const { return sequence_; }

  // `was_on_disk` tells whether the index has met a text. Any thread may call this.
  BufferState Judge(const Root& root, const std::function<bool(ContentKey)>& was_on_disk) const;

 private:
  struct DiskHistory;

  Buffer(DocumentPtr document, int64_t version, std::shared_ptr<DiskHistory> history);

  const DocumentPtr document_;
  const int64_t version_;
  const uint64_t sequence_;
  // Shared by every version of the buffer from one opening or saving to the next.
  const std::shared_ptr<DiskHistory> history_;
  // Guarded by the history's mutex.
  mutable std::optional<uint64_t> fingerprint_;
  mutable bool found_clean_ = false;
};

using BufferPtr = std::shared_ptr<const Buffer>;

struct OpenBuffer {
  EditorId editor;
  BufferPtr buffer;
};

}  // namespace tandem
