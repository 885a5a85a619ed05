#include "editing/journal.h"

#include <algorithm>

#include "editing/journal/commit.h"
#include "editing/journal/disk.h"
#include "editing/journal/rollback.h"
#include "editing/journal/store.h"
#include "protocol/base/log.h"
#include "protocol/base/path.h"

namespace tandem::editing {
namespace {

bool Touches(const Record& record, std::string_view path) {
  return path.empty() || std::ranges::any_of(record.files, [&](const FileRecord& file) {
           return IsWithin(file.path, path);
         });
}

Tree TreeOf(const JournalOptions& options) { return {*options.disk, options.root}; }

// The journal takes all files at once, so its failure is put down to the one that needs most room.
Status BlameLargest(const ChangeSet& changes, const Status& status) {
  const auto largest = std::ranges::max_element(changes.files, {}, [](const FileChange& file) {
    return (file.before ? file.before->size() : 0) + (file.after ? file.after->size() : 0);
  });
  if (largest == changes.files.end() || largest->origin.empty()) return status;
  return WithContext(status, fmt::format("{} ({}{})", largest->origin, largest->path,
                                         changes.files.size() > 1 ? ", the largest file" : ""));
}

void LogRecovery(const Recovery& recovery) { WriteLog(LogLevel::kWarning, Describe(recovery)); }

}  // namespace

Journal::Journal(JournalOptions options, std::unique_ptr<Store> store)
    : options_(std::move(options)), store_(std::move(store)) {}

Journal::~Journal() = default;

StatusOr<std::unique_ptr<Journal>> Journal::Open(JournalOptions options) {
  static Disk real_disk;
  if (options.disk == nullptr) options.disk = &real_disk;
  if (!options.now_ms) options.now_ms = [] { return NowNs() / 1'000'000; };
  ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(options.folder, *options.disk));
  std::unique_ptr<Journal> journal(new Journal(std::move(options), std::move(store)));
  ASSIGN_OR_RETURN(journal->recovered_, journal->Recover());
  journal->Prune();
  return journal;
}

StatusOr<std::vector<Recovery>> Journal::Recover() {
  ASSIGN_OR_RETURN(const std::vector<Record> unfinished, store_->Unfinished());
  std::vector<Recovery> recoveries;
  for (const Record& record : unfinished) {
    const StatusOr<std::vector<FileChange>> files = store_->FilesOf(record.number);
    Recovery recovery = files.ok()
                            ? RollBackAfterCrash(TreeOf(options_), record, *files,
                                                 JoinPath(options_.folder, "rescued"))
                            : Recovery{.transaction = record.number, .status = files.status()};
    if (recovery.status.ok()) recovery.status = store_->MarkRolledBack(record);
    LogRecovery(recovery);
    recoveries.push_back(std::move(recovery));
  }
  return recoveries;
}

// A rollback that succeeded later would take with it any edit made to its files meanwhile.
Status Journal::CheckSettled(const ChangeSet& changes) {
  ASSIGN_OR_RETURN(const std::vector<Recovery> recoveries, Recover());
  for (const Recovery& recovery : recoveries) {
    if (recovery.status.ok()) continue;
    ASSIGN_OR_RETURN(const Record record, Find(recovery.transaction));
    for (const FileChange& file : changes.files) {
      if (!Touches(record, file.path)) continue;
      return Error(ErrorCode::kIo, "{} cannot be edited yet: {}; remove the cause and try again",
                   file.path, Describe(recovery));
    }
  }
  return OkStatus();
}

Status Journal::Abandon(const Record& record, const ChangeSet& changes,
                        const std::vector<bool>& touched) {
  const Recovery recovery = RollBackAfterFailure(TreeOf(options_), record, changes.files, touched);
  LogRecovery(recovery);
  RETURN_IF_ERROR(recovery.status);
  store_->MarkRolledBack(record).IgnoreError();
  return OkStatus();
}

StatusOr<CommitResult> Journal::Commit(const ChangeSet& changes, const Attribution& by,
                                       const CommitHooks& hooks) {
  // An undo is recorded even so: the next one has to step past it.
  if (changes.files.empty() && changes.lineage.kind == Kind::kEdit) return CommitResult{};
  RETURN_IF_ERROR(CheckSettled(changes));
  if (changes.lineage.reverts != 0) {
    ASSIGN_OR_RETURN(const Record reverted, Find(changes.lineage.reverts));
    if (reverted.reverted_by != 0) {
      return CommitResult{.stale = fmt::format("transaction {} has been undone", reverted.number)};
    }
  }
  Committer committer(TreeOf(options_), changes);
  StatusOr<Record> record = committer.Inspect();
  if (committer.stale()) return CommitResult{.stale = committer.stale()};
  RETURN_IF_ERROR(record.status());
  record->time_ms = options_.now_ms();
  record->by = by;

  Status status = BlameLargest(changes, store_->Prepare(*record, changes.files));
  if (status.ok()) {
    status = hooks.edit_buffers();
    Status disk_restored;
    hooks.publish([&] {
      if (status.ok()) status = committer.Write(*record);
      if (status.ok()) status = BlameLargest(changes, store_->MarkCommitted(*record));
      if (!status.ok()) disk_restored = Abandon(*record, changes, committer.touched());
    });
    if (status.ok()) {
      Prune();
      return CommitResult{.transaction = record->number};
    }
    const Status buffers_restored = hooks.restore_buffers();
    if (!disk_restored.ok()) {
      return Error(CodeOf(status),
                   "{}; rolling back failed too ({}), and will be tried again before the next edit",
                   MessageOf(status), MessageOf(disk_restored));
    }
    if (!buffers_restored.ok()) {
      return Error(CodeOf(status), "{}; the disk is as it was, but {}", MessageOf(status),
                   MessageOf(buffers_restored));
    }
  }
  if (committer.stale()) return CommitResult{.stale = committer.stale()};
  return Error(CodeOf(status), "{}; nothing was changed", MessageOf(status));
}

Status Journal::CheckWritable(const ChangeSet& changes) const {
  Committer committer(TreeOf(options_), changes);
  const Status status = committer.Inspect().status();
  return committer.stale() ? OkStatus() : status;
}

void Journal::Prune() {
  const Status status =
      store_->Prune(options_.now_ms() - options_.max_age.count(), options_.max_bytes);
  if (!status.ok()) Log(LogLevel::kWarning, "cannot prune the history: {}", MessageOf(status));
}

StatusOr<std::vector<Record>> Journal::History(const HistoryQuery& query) const {
  std::vector<Record> records;
  RETURN_IF_ERROR(Visit([&](Record& record) {
    if (records.size() == query.limit) return false;
    if (Touches(record, query.path)) records.push_back(std::move(record));
    return true;
  }));
  return records;
}

Status Journal::Visit(const std::function<bool(Record&)>& visit) const {
  return store_->Visit(visit);
}

StatusOr<Record> Journal::Find(uint64_t transaction) const { return store_->Find(transaction); }

StatusOr<std::vector<FileChange>> Journal::FilesOf(uint64_t transaction) const {
  return store_->FilesOf(transaction);
}

}  // namespace tandem::editing
