#include "index/model/buffer.h"

#include <algorithm>
#include <vector>

#include "protocol/base/hash.h"

namespace tandem {
namespace {

constexpr size_t kMaxRememberedTexts = 32;
// No larger text fits in a message from an editor.
constexpr uint64_t kLargestComparedBytes = 128 << 20;

uint64_t FingerprintOf(std::string_view text) { return StableHash(AsEditorsKeepIt(text)); }

}  // namespace

struct Buffer::DiskHistory {
  // Adds the disk's text, if it is new. A file that cannot be read counts as empty.
  void Observe(const Root& root, const std::string& path) {
    const StatusOr<OpenFile> file = OpenRegularFile(root.Absolute(path));
    if (file.ok() && settled && file->stamp == stamp) return;
    stamp = file.ok() ? file->stamp : FileStamp();
    settled = file.ok() && IsSettled(stamp);
    StatusOr<DocumentPtr> disk = Status(absl::StatusCode::kNotFound, "");
    if (file.ok() && stamp.size <= kLargestComparedBytes) {
      disk = Document::FromBytes(path,
                                 ReadAt(file->descriptor.get(), 0, stamp.size, path).value_or(""));
    }
    const uint64_t fingerprint = FingerprintOf(disk.ok() ? std::string_view((*disk)->text()) : "");
    if (!texts.empty() && texts.back() == fingerprint) return;
    if (texts.size() == kMaxRememberedTexts) texts.erase(texts.begin() + 1);
    texts.push_back(fingerprint);
  }

  std::mutex mutex;
  // The buffer as it was opened or saved, until the disk is first looked at.
  DocumentPtr origin;
  bool saved = false;
  // Fingerprints, oldest first. The first is the one that the buffer started from.
  std::vector<uint64_t> texts;
  FileStamp stamp;
  bool settled = false;
};

Buffer::Buffer(DocumentPtr document, int64_t version, std::shared_ptr<DiskHistory> history)
    : document_(std::move(document)),
      version_(version),
      sequence_([] {
        static std::atomic<uint64_t> changes = 0;
        return ++changes;
      }()),
      history_(std::move(history)) {}

BufferPtr Buffer::Opened(DocumentPtr document, int64_t version) {
  auto history = std::make_shared<DiskHistory>();
  history->origin = document;
  return BufferPtr(new Buffer(std::move(document), version, std::move(history)));
}

BufferPtr Buffer::Changed(std::string text, int64_t version) const {
  return BufferPtr(new Buffer(std::make_shared<Document>(document_->path(), std::move(text)),
                              version, history_));
}

BufferPtr Buffer::Saved() const {
  BufferPtr saved = Opened(document_, version_);
  saved->history_->saved = true;
  return saved;
}

BufferState Buffer::Judge(const Root& root,
                          const std::function<bool(ContentKey)>& was_on_disk) const {
  DiskHistory& history = *history_;
  std::vector<uint64_t>& texts = history.texts;
  const std::lock_guard lock(history.mutex);
  history.Observe(root, document_->path());
  if (const DocumentPtr origin = std::move(history.origin)) {
    // A write may have slipped in between the editor's reading the file and our first look.
    const bool overtaken =
        !history.settled && !origin->text().empty() && was_on_disk(origin->key());
    if (history.saved || overtaken) texts.insert(texts.begin(), FingerprintOf(origin->text()));
  }
  if (found_clean_) return {};

  if (!fingerprint_) fingerprint_ = FingerprintOf(document_->text());
  const auto match = std::find(texts.rbegin(), texts.rend(), *fingerprint_);
  if (match == texts.rend()) return {.dirty = true, .conflict = texts.front() != texts.back()};
  texts.erase(texts.begin(), std::prev(match.base()));
  found_clean_ = true;
  return {};
}

}  // namespace tandem
