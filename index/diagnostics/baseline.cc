#include "index/diagnostics/baseline.h"

#include "index/files/git_objects.h"
#include "index/files/repository.h"
#include "index/model/syntax_memory.h"
#include "protocol/base/path.h"

namespace tandem {
namespace {

DocumentPtr SavedText(const Snapshot& snapshot, const std::string& path) {
  StatusOr<FileBytes> file =
      ReadFile(snapshot.root().Absolute(path), snapshot.limits().max_file_bytes);
  return std::make_shared<const Document>(path, file.ok() ? std::move(file->bytes) : "");
}

StatusOr<std::string> ReadAtHead(const std::string& git_dir, std::string_view path) {
  const auto opened = GitObjects::Open(git_dir);
  if (!opened.ok()) return opened.status();
  const GitObjects& objects = **opened;
  const std::optional<GitObjectId> tree = objects.TreeOf("HEAD").value_or(std::nullopt);
  const auto blob = tree ? objects.FindFile(*tree, std::string(path)) : std::nullopt;
  if (!blob) return ErrnoError(ENOENT, "read", path);
  return objects.ReadBlob(*blob);
}

}  // namespace

DocumentPtr FirstText(const Snapshot& snapshot, const DocumentPtr& document) {
  const std::string& path = document->path();
  Baselines& baselines = snapshot.parser().syntax_memory().baselines;
  if (const std::optional<DocumentPtr> kept = baselines.Find(path)) return *kept;
  DocumentPtr saved = snapshot.BufferAt(path) != nullptr ? SavedText(snapshot, path) : document;
  bool has_changed = false;
  snapshot.WithStore([&](const StoreReader& store) {
    const std::optional<FileRecord> stored = store.File(path);
    has_changed = stored && stored->skip == Skip::kNone && stored->key != saved->key();
  });
  if (has_changed) return nullptr;
  baselines.Set(saved);
  return saved;
}

DocumentPtr CommittedText(const Snapshot& snapshot, const std::string& path) {
  const std::string absolute = snapshot.root().Absolute(path);
  Inputs unwatched;
  const std::optional<GitLocation> location =
      RepositoryAround(std::string(ParentOf(absolute)), unwatched);
  if (!location) return nullptr;
  StatusOr<std::string> bytes = ReadAtHead(location->git_dir, RelativeTo(location->top, absolute));
  return bytes.ok() ? Document::FromBytes(path, *std::move(bytes)).value_or(nullptr) : nullptr;
}

DocumentPtr BaselineOf(const Snapshot& snapshot, const DocumentPtr& document) {
  DocumentPtr committed = CommittedText(snapshot, document->path());
  return committed != nullptr ? committed : FirstText(snapshot, document);
}

}  // namespace tandem
