#include "editing/journal/format.h"

#include <algorithm>

#include "protocol/base/bytes.h"

namespace tandem::editing {
namespace {

// Roughly what LMDB spends on an entry besides its value.
constexpr size_t kEntryOverhead = 64;

// A tag is never renumbered, nor used again for something else.
enum class RecordTag : uint64_t {
  kTime = 1,
  kAuthor = 2,
  kClient = 3,
  kDescription = 4,
  kState = 5,
  kLineage = 6,  // Kind, edit, reverts.
  kRevertedBy = 7,
  kFile = 8,
  kCreatedFolder = 9,
  kSpareFolder = 10,
};

enum class FileTag : uint64_t {
  kPath = 1,
  kTarget = 2,
  kBefore = 3,
  kAfter = 4,
  kMovedFrom = 5,
  kLines = 6,        // Added, removed.
  kPermissions = 7,  // Mode, user, group.
  kTemporary = 8,
  kInPlace = 9,
  kExecutable = 10,
};

template <class Tag>
std::string Text(Tag tag, std::string_view bytes) {
  std::string field;
  AppendVarint(static_cast<uint64_t>(tag), field);
  AppendString(bytes, field);
  return field;
}

template <class Tag, class... Values>
std::string Numbers(Tag tag, Values... values) {
  std::string bytes;
  (AppendVarint(static_cast<uint64_t>(values), bytes), ...);
  return Text(tag, bytes);
}

template <class... Values>
void ReadNumbers(ByteReader& reader, Values&... values) {
  ((values = static_cast<Values>(reader.Varint())), ...);
}

// Calls `visit` with the tag and the bytes of each field. False if any was cut short.
template <class Tag, class Visit>
bool ReadFields(std::string_view bytes, Visit visit) {
  ByteReader fields(bytes);
  while (!fields.done()) {
    const auto tag = static_cast<Tag>(fields.Varint());
    ByteReader field(fields.String());
    visit(tag, field);
    if (!field.ok()) return false;
  }
  return fields.ok();
}

std::string EncodeFile(const FileRecord& file) {
  using enum FileTag;
  std::string bytes = Text(kPath, file.path) + Numbers(kTarget, file.target) +
                      Numbers(kLines, file.lines.added, file.lines.removed) +
                      Text(kTemporary, file.temporary) + Numbers(kInPlace, file.in_place);
  if (file.before) bytes += Numbers(kBefore, *file.before);
  if (file.after) bytes += Numbers(kAfter, *file.after);
  if (file.executable) bytes += Numbers(kExecutable, *file.executable);
  if (!file.moved_from.empty()) bytes += Text(kMovedFrom, file.moved_from);
  if (const std::optional<Permissions>& kept = file.permissions) {
    bytes += Numbers(kPermissions, kept->mode, kept->user, kept->group);
  }
  return bytes;
}

bool DecodeFile(std::string_view bytes, FileRecord& file) {
  using enum FileTag;
  const bool whole = ReadFields<FileTag>(bytes, [&](FileTag tag, ByteReader& field) {
    if (tag == kPath) file.path = field.rest();
    if (tag == kTarget) ReadNumbers(field, file.target);
    if (tag == kBefore) file.before = field.Varint();
    if (tag == kAfter) file.after = field.Varint();
    if (tag == kMovedFrom) file.moved_from = field.rest();
    if (tag == kLines) ReadNumbers(field, file.lines.added, file.lines.removed);
    if (tag == kTemporary) file.temporary = field.rest();
    if (tag == kInPlace) ReadNumbers(field, file.in_place);
    if (tag == kExecutable) file.executable = field.Varint() != 0;
    if (tag == kPermissions) {
      Permissions& kept = file.permissions.emplace();
      ReadNumbers(field, kept.mode, kept.user, kept.group);
    }
  });
  return whole && !file.path.empty() && file.target <= Target::kBuffer;
}

}  // namespace

lmdb::Options JournalTables() {
  return {.tables = {"meta", "records", "unfinished", "blobs", "uses"}, .durable = true};
}

uint64_t GetNumber(lmdb::Transaction& transaction, lmdb::Table table, std::string_view key) {
  return ByteReader(transaction.Get(table, key).value_or("")).Varint();
}

void PutNumber(lmdb::Transaction& transaction, lmdb::Table table, std::string_view key,
               uint64_t number) {
  std::string bytes;
  AppendVarint(number, bytes);
  transaction.Put(table, key, bytes);
}

void CountIn(lmdb::Transaction& transaction, size_t size) {
  const uint64_t total = GetNumber(transaction, kMeta, kBytesKey);
  PutNumber(transaction, kMeta, kBytesKey, total + size + kEntryOverhead);
}

void CountOut(lmdb::Transaction& transaction, size_t size) {
  const uint64_t total = GetNumber(transaction, kMeta, kBytesKey);
  PutNumber(transaction, kMeta, kBytesKey, total - std::min(total, size + kEntryOverhead));
}

std::string EncodeState(State state) { return Numbers(RecordTag::kState, state); }

std::string EncodeRevertedBy(uint64_t transaction) {
  return Numbers(RecordTag::kRevertedBy, transaction);
}

std::string EncodeRecord(const Record& record) {
  using enum RecordTag;
  const Lineage& lineage = record.lineage;
  std::string bytes = Numbers(kTime, record.time_ms) + Text(kAuthor, record.by.author) +
                      Text(kClient, record.by.client) + Text(kDescription, record.by.description) +
                      EncodeState(record.state) +
                      Numbers(kLineage, lineage.kind, lineage.edit, lineage.reverts);
  if (record.reverted_by != 0) bytes += EncodeRevertedBy(record.reverted_by);
  for (const FileRecord& file : record.files) bytes += Text(kFile, EncodeFile(file));
  for (const std::string& folder : record.created_folders) bytes += Text(kCreatedFolder, folder);
  for (const std::string& folder : record.spare_folders) bytes += Text(kSpareFolder, folder);
  return bytes;
}

std::optional<Record> DecodeRecord(uint64_t number, std::string_view bytes) {
  using enum RecordTag;
  Record record{.number = number};
  Lineage& lineage = record.lineage;
  bool files_whole = true;
  const bool whole = ReadFields<RecordTag>(bytes, [&](RecordTag tag, ByteReader& field) {
    if (tag == kTime) ReadNumbers(field, record.time_ms);
    if (tag == kAuthor) record.by.author = field.rest();
    if (tag == kClient) record.by.client = field.rest();
    if (tag == kDescription) record.by.description = field.rest();
    if (tag == kState) ReadNumbers(field, record.state);
    if (tag == kLineage) ReadNumbers(field, lineage.kind, lineage.edit, lineage.reverts);
    if (tag == kRevertedBy) ReadNumbers(field, record.reverted_by);
    if (tag == kFile) files_whole &= DecodeFile(field.rest(), record.files.emplace_back());
    if (tag == kCreatedFolder) record.created_folders.emplace_back(field.rest());
    if (tag == kSpareFolder) record.spare_folders.emplace_back(field.rest());
  });
  // A chain that only leads forward has an end.
  const bool sensible = record.state <= State::kRolledBack && lineage.kind <= Kind::kRedo &&
                        (record.reverted_by == 0 || record.reverted_by > number);
  if (!whole || !files_whole || !sensible) return std::nullopt;
  return record;
}

}  // namespace tandem::editing
