#include "index/model/batches.h"

#include <absl/container/flat_hash_set.h>

#include <cerrno>

#include "index/model/syntax_memory.h"
#include "index/store/segment_builder.h"
#include "index/store/terms.h"
#include "protocol/base/encoding.h"

namespace tandem {
namespace {

constexpr size_t kSniffedBytes = 8192;

// Fills in all of `record` but its path, and returns the text unless the file is skipped.
// `earlier` is what the index has for that path.
// Fails for want of descriptors, which says nothing about the file.
StatusOr<DocumentPtr> ReadForIndex(const Root& root, const ParseLimits& limits,
                                   const std::optional<FileRecord>& earlier, FileRecord& record) {
  record.skip = Skip::kUnreadable;
  errno = 0;
  const StatusOr<OpenFile> file = OpenRegularFile(root.Absolute(record.path));
  if (!file.ok() && (errno == EMFILE || errno == ENFILE)) return file.status();
  if (!file.ok()) return nullptr;
  record.stamp = file->stamp;
  const bool too_large = file->stamp.size > limits.max_file_bytes;
  const bool settled = IsSettled(file->stamp);
  StatusOr<std::string> bytes =
      ReadAt(file->descriptor.get(), 0, too_large ? kSniffedBytes : file->stamp.size, record.path);
  if (!bytes.ok()) return nullptr;
  record.stamp_trusted = settled;

  StatusOr<DocumentPtr> document = Document::FromBytes(record.path, *std::move(bytes));
  record.skip = !document.ok() ? Skip::kBinary : too_large ? Skip::kTooLarge : Skip::kNone;
  if (record.skip != Skip::kNone) return nullptr;
  if (earlier) (*document)->IsStill(*earlier);
  record.language = (*document)->language();
  record.key = (*document)->key();
  return *std::move(document);
}

DocumentPtr FindText(const Root& root, const UnparsedContent& content, const ParseLimits& limits) {
  const FileRecord wanted{.language = content.language, .key = content.key};
  for (const std::string& path : content.paths) {
    FileRecord record{.path = path};
    DocumentPtr document = ReadForIndex(root, limits, wanted, record).value_or(nullptr);
    if (document != nullptr && document->key() == content.key) return document;
  }
  return nullptr;
}

}  // namespace

StatusOr<WordBatch> ReadWords(const Root& root, std::span<const ChangePtr> changes, Store& store,
                              Parser& parser, const Cancellation& stop) {
  WordBatch batch;
  SegmentBuilder words;
  absl::flat_hash_set<ContentKey> seen;
  for (const ChangePtr& change : changes) {
    if (stop.ShouldStop()) return Error(ErrorCode::kCancelled, "indexing was stopped");
    std::optional<FileRecord>& record = batch.files.emplace_back();
    if (change->removed) continue;
    record = {.path = change->file.path,
              .stamp = change->file.stamp,
              .language = LanguageOfPath(change->file.path)};
    if (change->file.symlink) {
      record->stamp_trusted = change->stamp_trusted;
      record->skip = Skip::kSymlink;
      continue;
    }
    const std::unique_ptr<lmdb::Transaction> transaction = store.Read();
    const StoreReader stored(*transaction);
    const std::optional<FileRecord> earlier = stored.File(record->path);
    ASSIGN_OR_RETURN(const DocumentPtr document,
                     ReadForIndex(root, parser.limits(), earlier, *record));
    if (document == nullptr) continue;
    parser.syntax_memory().baselines.NoteIndexed(document, earlier && earlier->key != record->key);
    if (!seen.insert(record->key).second || stored.FindContent(record->key) != kNoContent) continue;
    ContentRecord& content = batch.contents.emplace_back(ContentRecord{
        document->key(), document->language(), static_cast<uint32_t>(document->text().size())});
    ForEachTerm(document->text(), [&](std::string_view term) {
      words.Add(term);
      ++content.words;
    });
    words.EndDocument();
  }
  batch.words = words.Finish();
  return batch;
}

OutlineBatch ParseOutlines(const Root& root, std::span<const UnparsedContent> contents,
                           Parser& parser, const Cancellation& stop) {
  OutlineBatch batch;
  SegmentBuilder names;
  for (const UnparsedContent& content : contents) {
    if (stop.ShouldStop()) break;
    const DocumentPtr document = FindText(root, content, parser.limits());
    if (document == nullptr) {
      batch.vanished.push_back(content.id);
      continue;
    }
    // A query may have parsed it already. Ours are not cached: they would push out those in use.
    const OutlinePtr recent = parser.RecentOutline(content.key);
    const StatusOr<Outline> outline =
        recent != nullptr ? *recent
                          : ExtractOutline(document->language(), document->text(),
                                           stop.WithinWork(parser.limits().timeout));
    if (!outline.ok()) {
      if (!stop.ShouldStop()) batch.timed_out.push_back(content.id);
      continue;
    }
    for (const Definition& definition : outline->definitions) {
      names.Add(definition.name.In(document->text()));
    }
    names.EndDocument();
    batch.parsed.push_back(content.id);
    batch.encoded_outlines.push_back(EncodeOutline(*outline));
  }
  batch.names = names.Finish();
  return batch;
}

}  // namespace tandem
