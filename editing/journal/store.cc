#include "editing/journal/store.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "editing/journal/format.h"
#include "editing/journal/images.h"
#include "protocol/base/bytes.h"

namespace tandem::editing {
namespace {

using lmdb::Transaction;

std::optional<Record> Parse(Transaction& transaction, std::string_view key,
                            std::string_view value) {
  std::optional<Record> record = DecodeRecord(ByteReader(key).Fixed<uint64_t>(), value);
  if (!record) transaction.ReportDamage();
  return record;
}

StatusOr<Record> Load(Transaction& transaction, uint64_t number) {
  const std::string key = FixedKey(number);
  if (const std::optional<std::string_view> value = transaction.Get(kRecords, key)) {
    if (std::optional<Record> record = Parse(transaction, key, *value)) return *std::move(record);
  }
  const bool pruned = number != 0 && number <= GetNumber(transaction, kMeta, kLastKey);
  return Error(ErrorCode::kTransactionNotFound,
               "transaction {} {}; `history` lists those there are", number,
               pruned ? "has been pruned from the history" : "does not exist");
}

// Does nothing to a record that has been pruned.
void Amend(Transaction& transaction, uint64_t number, std::string_view field) {
  const std::optional<std::string_view> stored = transaction.Get(kRecords, FixedKey(number));
  if (!stored) return;
  const std::string amended = std::string(*stored).append(field);
  CountOut(transaction, stored->size());
  CountIn(transaction, amended.size());
  transaction.Put(kRecords, FixedKey(number), amended);
}

void Finish(Transaction& transaction, uint64_t number, State state) {
  Amend(transaction, number, EncodeState(state));
  transaction.Delete(kUnfinished, FixedKey(number));
}

Status Nothing(Transaction& /*transaction*/) { return OkStatus(); }

void Drop(Transaction& transaction, const Record& record) {
  for (const FileRecord& file : record.files) {
    if (file.before) ReleaseImage(transaction, *file.before);
    if (file.after) ReleaseImage(transaction, *file.after);
  }
  const std::string key = FixedKey(record.number);
  CountOut(transaction, transaction.Get(kRecords, key).value_or("").size());
  transaction.Delete(kRecords, key);
}

std::optional<Record> OldestFinished(Transaction& transaction) {
  std::optional<Record> oldest;
  transaction.Scan(kRecords, {}, [&](std::string_view key, std::string_view value) {
    if (transaction.Get(kUnfinished, key)) return true;
    oldest = Parse(transaction, key, value);
    return false;
  });
  return oldest;
}

uint64_t LatestCommitted(Transaction& transaction) {
  uint64_t latest = 0;
  transaction.ScanBackward(kRecords, [&](std::string_view key, std::string_view value) {
    const std::optional<Record> record = Parse(transaction, key, value);
    if (record && record->state == State::kCommitted) latest = record->number;
    return latest == 0;
  });
  return latest;
}

}  // namespace

StatusOr<std::unique_ptr<Store>> Store::Open(const std::string& folder, Disk& disk) {
  ASSIGN_OR_RETURN(std::unique_ptr<Database> database, Database::Open(folder));
  return std::make_unique<Store>(std::move(database), disk);
}

Store::~Store() {
  if (!unwritten_rollbacks_.empty()) Write(Nothing).IgnoreError();
}

Status Store::Write(const Database::Body& body) {
  const auto with_rollbacks = [&](Transaction& transaction) {
    for (const uint64_t number : unwritten_rollbacks_)
      Finish(transaction, number, State::kRolledBack);
    return body(transaction);
  };
  Status status = disk_.WriteJournal([&] { return database_->Write(with_rollbacks); });
  if (status.ok()) unwritten_rollbacks_.clear();
  if (status.ok() || CodeOf(status) == ErrorCode::kJournalUnavailable) return status;
  return WithContext(status, "cannot write the journal, whose disk may be full");
}

Status Store::Prepare(Record& record, std::span<const FileChange> files) {
  return Write([&](Transaction& transaction) {
    record.number = GetNumber(transaction, kMeta, kLastKey) + 1;
    PutNumber(transaction, kMeta, kLastKey, record.number);
    for (size_t i = 0; i < files.size(); ++i) {
      if (files[i].before) record.files[i].before = RetainImage(transaction, *files[i].before);
      if (files[i].after) record.files[i].after = RetainImage(transaction, *files[i].after);
    }
    const std::string bytes = EncodeRecord(record);
    transaction.Append(kRecords, FixedKey(record.number), bytes);
    CountIn(transaction, bytes.size());
    transaction.Put(kUnfinished, FixedKey(record.number), "");
    return OkStatus();
  });
}

Status Store::MarkCommitted(const Record& record) {
  return Write([&](Transaction& transaction) {
    Finish(transaction, record.number, State::kCommitted);
    if (record.lineage.reverts != 0)
      Amend(transaction, record.lineage.reverts, EncodeRevertedBy(record.number));
    return OkStatus();
  });
}

Status Store::MarkRolledBack(const Record& record) {
  unwritten_rollbacks_.push_back(record.number);
  return Write(Nothing);
}

// With nothing to drop, LMDB neither writes nor syncs.
Status Store::Prune(int64_t oldest_ms, uint64_t max_bytes) {
  return Write([&](Transaction& transaction) {
    const uint64_t spared = LatestCommitted(transaction);
    while (const std::optional<Record> oldest = OldestFinished(transaction)) {
      const bool too_large =
          oldest->number != spared && GetNumber(transaction, kMeta, kBytesKey) > max_bytes;
      if (oldest->time_ms >= oldest_ms && !too_large) break;
      Drop(transaction, *oldest);
    }
    return OkStatus();
  });
}

Status Store::Visit(const std::function<bool(Record&)>& visit) const {
  return database_->Read([&](Transaction& transaction) {
    // A record is undone if the one that reverts it, which comes earlier here, is not.
    absl::flat_hash_map<uint64_t, bool> undone;
    transaction.ScanBackward(kRecords, [&](std::string_view key, std::string_view value) {
      std::optional<Record> record = Parse(transaction, key, value);
      if (!record) return false;
      if (record->reverted_by != 0 && !undone[record->reverted_by]) {
        undone[record->number] = true;
        record->state = State::kUndone;
      }
      return visit(*record);
    });
    return OkStatus();
  });
}

StatusOr<std::vector<Record>> Store::Unfinished() const {
  std::vector<Record> records;
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) {
    transaction.ScanBackward(kUnfinished, [&](std::string_view key, std::string_view) {
      StatusOr<Record> record = Load(transaction, ByteReader(key).Fixed<uint64_t>());
      if (!record.ok()) transaction.ReportDamage();
      if (record.ok()) records.push_back(*std::move(record));
      return true;
    });
    return OkStatus();
  }));
  std::erase_if(records, [&](const Record& record) {
    return std::ranges::count(unwritten_rollbacks_, record.number) > 0;
  });
  return records;
}

StatusOr<Record> Store::Find(uint64_t number) const {
  Record record;
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) -> Status {
    ASSIGN_OR_RETURN(record, Load(transaction, number));
    for (uint64_t next = record.reverted_by; next != 0;) {
      record.state = record.state == State::kUndone ? State::kCommitted : State::kUndone;
      ASSIGN_OR_RETURN(const Record link, Load(transaction, next));
      next = link.reverted_by;
    }
    return OkStatus();
  }));
  return record;
}

StatusOr<std::vector<FileChange>> Store::FilesOf(uint64_t number) const {
  std::vector<FileChange> files;
  RETURN_IF_ERROR(database_->Read([&](Transaction& transaction) -> Status {
    ASSIGN_OR_RETURN(const Record record, Load(transaction, number));
    for (const FileRecord& file : record.files) {
      Image before = file.before ? LoadImage(transaction, *file.before) : std::nullopt;
      Image after = file.after ? LoadImage(transaction, *file.after) : std::nullopt;
      if ((file.before && !before) || (file.after && !after)) {
        return Error(ErrorCode::kJournalUnavailable,
                     "the journal has lost its copy of {} from transaction {}; restore the file "
                     "from version control, or the journal from a backup",
                     file.path, number);
      }
      files.push_back({file.path, std::move(before), std::move(after), file.lines, file.permissions,
                       file.target, file.moved_from, file.executable});
    }
    return OkStatus();
  }));
  return files;
}

}  // namespace tandem::editing
