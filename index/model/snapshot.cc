#include "index/model/snapshot.h"

#include <algorithm>

#include "index/model/model.h"
#include "index/syntax/shebang.h"

namespace tandem {
namespace {

// Only a file whose name says nothing is opened, for its `#!` line, and only by the first to ask.
Language LanguageOnDisk(const Root& root, const Change& change) {
  const FoundFile& file = change.file;
  const std::atomic_ref language(change.language);
  const std::atomic_ref known(change.language_known);
  if (known) return language;
  Language found = LanguageOfPath(file.path);
  if (found == Language::kNone && !file.symlink) {
    const StatusOr<OpenFile> open = OpenRegularFile(root.Absolute(file.path));
    if (!open.ok()) return found;
    found = LanguageOf(file.path,
                       ReadAt(open->descriptor.get(), 0, kMaxShebangBytes, file.path).value_or(""));
  }
  language = found;
  known = true;
  return found;
}

}  // namespace

Snapshot::Snapshot(Model& model, Indexer::View view, std::shared_ptr<const Revision> revision)
    : model_(model),
      view_(std::move(view)),
      revision_(std::move(revision)),
      transaction_(view_.store != nullptr ? view_.store->Read() : nullptr),
      progress_(model.progress()) {
  progress_.files_to_read = view_.backlog->changes().size();
  WithStore([&](const StoreReader& store) { progress_.files_to_parse = store.UnparsedCount(); });
  if (!progress_.complete()) progress_.percent = std::min(progress_.percent, 99);
}

Snapshot::Snapshot(const Snapshot& whole, std::function<bool(std::string_view)> is_ignored)
    : model_(whole.model_),
      whole_(&whole),
      is_ignored_(std::move(is_ignored)),
      view_(whole.view_),
      revision_(whole.revision_),
      progress_(whole.progress_),
      for_editor_(whole.for_editor_),
      buffers_(whole.buffers_),
      shown_(whole.shown_) {}

std::unique_ptr<Snapshot> Snapshot::Without(
    std::function<bool(std::string_view path)> is_ignored) const {
  return std::unique_ptr<Snapshot>(new Snapshot(*this, std::move(is_ignored)));
}

Snapshot::~Snapshot() {
  if (transaction_ != nullptr) view_.store->NoteDamageMetBy(*transaction_);
}

void Snapshot::Overlay(std::vector<JudgedBuffer> buffers, std::optional<EditorId> viewer) {
  buffers_ = std::move(buffers);
  for_editor_ = viewer.has_value();
  for (const JudgedBuffer& candidate : buffers_) {
    if (for_editor_ ? candidate.editor != viewer : !candidate.dirty) continue;
    const JudgedBuffer*& shown = shown_[candidate.buffer->document()->path()];
    if (shown == nullptr || shown->buffer->sequence() < candidate.buffer->sequence()) {
      shown = &candidate;
    }
  }
}

const Root& Snapshot::root() const { return model_.root_; }

const ParseLimits& Snapshot::limits() const { return model_.parser_.limits(); }

Parser& Snapshot::parser() const { return model_.parser_; }

const JudgedBuffer* Snapshot::BufferAt(std::string_view path) const {
  const auto found = shown_.find(path);
  return found == shown_.end() ? nullptr : found->second;
}

bool Snapshot::IsHiddenInStore(std::string_view path) const {
  return shown_.contains(path) || view_.backlog->Find(path) != nullptr ||
         (is_ignored_ && is_ignored_(path));
}

void Snapshot::ForEachUnstored(std::string_view scope,
                               const std::function<void(SnapshotFile)>& visit) const {
  if (whole_ != nullptr) {
    return whole_->ForEachUnstored(scope, [&](SnapshotFile file) {
      if (!is_ignored_(file.path)) visit(std::move(file));
    });
  }
  const auto skip_for = [&](uint64_t size) {
    return size > limits().max_file_bytes ? Skip::kTooLarge : Skip::kNone;
  };
  for (const auto& [path, shown] : shown_) {
    if (!shown->included || !IsWithin(path, scope)) continue;
    const Document& document = *shown->buffer->document();
    visit({document.path(), document.language(), skip_for(document.text().size())});
  }
  for (const Change* change : view_.backlog->Within(scope)) {
    const FoundFile& file = change->file;
    if (change->removed || shown_.contains(file.path)) continue;
    visit({file.path, LanguageOnDisk(root(), *change),
           file.symlink ? Skip::kSymlink : skip_for(file.stamp.size)});
  }
}

std::vector<SnapshotFile> Snapshot::Files(std::string_view scope) const {
  std::vector<SnapshotFile> files;
  WithStore([&](const StoreReader& store) {
    store.ForEachFile(scope, [&](FileRecord file) {
      if (IsHiddenInStore(file.path)) return;
      files.push_back({std::move(file.path), file.language, file.skip, file.content});
    });
  });
  ForEachUnstored(scope, [&](SnapshotFile file) { files.push_back(std::move(file)); });
  const auto by_path = [](const SnapshotFile& a, const SnapshotFile& b) { return a.path < b.path; };
  if (!std::is_sorted(files.begin(), files.end(), by_path)) {
    std::stable_sort(files.begin(), files.end(), by_path);
  }
  return files;
}

std::vector<std::string> Snapshot::UnstoredSources(std::string_view scope) const {
  std::vector<std::string> paths;
  ForEachUnstored(scope, [&](SnapshotFile file) {
    if (IsCode(file.language) && file.skip == Skip::kNone) {
      paths.push_back(std::move(file.path));
    }
  });
  return paths;
}

std::vector<SnapshotFile> Snapshot::SkippedSources(std::string_view scope) const {
  std::vector<SnapshotFile> files;
  WithStore([&](const StoreReader& store) {
    for (FileRecord& file : store.SkippedSources()) {
      if (!IsWithin(file.path, scope) || IsHiddenInStore(file.path)) continue;
      files.push_back({std::move(file.path), file.language, file.skip});
    }
  });
  ForEachUnstored(scope, [&](SnapshotFile file) {
    if (IsCode(file.language) && file.skip == Skip::kTooLarge) {
      files.push_back(std::move(file));
    }
  });
  return files;
}

std::vector<std::string> Snapshot::PathsOf(const StoreReader& store, ContentId content,
                                           std::string_view scope) const {
  std::vector<std::string> paths = store.PathsOf(content);
  std::erase_if(paths, [&](auto& path) { return !IsWithin(path, scope) || IsHiddenInStore(path); });
  return paths;
}

StatusOr<DocumentPtr> Snapshot::Load(const std::string& path) const {
  if (const JudgedBuffer* shown = BufferAt(path)) return shown->buffer->document();
  StatusOr<FileBytes> file =
      ReadFile(root().Absolute(path), kMaxDocumentBytes, path.empty() ? "." : path);
  if (const std::optional<std::string>* replaced = revision_->Replaced(path)) {
    if (!*replaced) return ErrnoError(ENOENT, "read", path);
    return Document::FromBytes(path, **replaced);
  }
  RETURN_IF_ERROR(file.status());
  ASSIGN_OR_RETURN(DocumentPtr document, Document::FromBytes(path, std::move(file->bytes)));

  // inotify misses writes through mmap or an outside hard link; this is where they come to light.
  if (view_.backlog->Find(path) == nullptr) {
    std::optional<FileRecord> stored;
    WithStore([&](const StoreReader& store) { stored = store.File(path); });
    if (stored && stored->skip == Skip::kNone && !document->IsStill(*stored)) {
      model_.indexer_.Distrust({&path, 1});
    }
  }
  return document;
}

Status Snapshot::CheckAllowed(std::string_view path) const {
  if (for_editor_) return OkStatus();
  const std::lock_guard lock(model_.mutex_);
  if (!model_.tracker_.IsHiddenFromAgents(path)) return OkStatus();
  return Error(ErrorCode::kPermissionDenied, "{} is hidden from agents by an .aiignore file", path);
}

StatusOr<OutlinePtr> Snapshot::OutlineOf(const Document& document, const Cancellation& stop) const {
  const ContentKey key = document.key();
  std::optional<Outline> stored;
  WithStore([&](const StoreReader& store) { stored = store.OutlineOf(store.FindContent(key)); });
  if (stored) return std::make_shared<const Outline>(*std::move(stored));
  return model_.parser_.OutlineOf(document, stop);
}

StatusOr<SyntaxTreePtr> Snapshot::TreeOf(const Document& document, const Cancellation& stop) const {
  return model_.parser_.TreeOf(document, stop);
}

StatusOr<binding::BindingsPtr> Snapshot::BindingsOf(const Document& document,
                                                    std::span<const ByteRange> skipped_bodies,
                                                    const Cancellation& stop) const {
  return model_.parser_.BindingsOf(document, skipped_bodies, stop);
}

void Snapshot::WithStore(const std::function<void(const StoreReader&)>& read) const {
  if (whole_ != nullptr) return whole_->WithStore(read);
  if (transaction_ == nullptr) return;
  const std::lock_guard lock(transaction_mutex_);
  read(StoreReader(*transaction_));
}

bool Snapshot::damaged() const {
  if (whole_ != nullptr) return whole_->damaged();
  return transaction_ != nullptr && (transaction_->damaged() || view_.store->damaged());
}

TrackerState Snapshot::tracker_state() const {
  const std::lock_guard lock(model_.mutex_);
  return model_.tracker_.state();
}

void Snapshot::InParallel(size_t count, const std::function<void(size_t)>& body) const {
  model_.helpers_.ForEach(count, body);
}

}  // namespace tandem
