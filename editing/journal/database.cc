#include "editing/journal/database.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "editing/journal/format.h"
#include "protocol/base/path.h"

namespace tandem::editing {
namespace {

// Up to this size verifying takes milliseconds, and also finds decay that leaves no stamp.
constexpr uint64_t kAlwaysVerifiedBytes = uint64_t{8} << 20;
constexpr uint64_t kMaxSealBytes = 128;

}  // namespace

StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& folder) {
  std::unique_ptr<Database> database(new Database(folder));
  Status status = database->Lock();
  if (status.ok()) status = database->Load();
  if (status.ok()) return database;
  if (CodeOf(status) == ErrorCode::kJournalUnavailable) return status;
  return Error(ErrorCode::kJournalUnavailable,
               "cannot open the journal: {}; remove the cause, then run `tandem daemon stop`",
               MessageOf(status));
}

Database::~Database() {
  const bool sound = seal_.valid() && !damaged_ && CheckUntouched().ok();
  environment_.reset();
  if (sound) {
    // Without a seal the next start is merely slower.
    WriteAll(seal_.get(), lmdb::Environment::SealOf(folder_), "seal").IgnoreError();
  }
  // Closing would not release it while a child that has yet to exec shares the descriptor.
  if (lock_.valid()) flock(lock_.get(), LOCK_UN);
}

// A second process would take the first one's commit in progress for a crash, and roll it back.
Status Database::Lock() {
  RETURN_IF_ERROR(CreatePrivateFolder(folder_));
  lock_ = Descriptor(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock_.valid() && flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) return OkStatus();
  if (errno != EWOULDBLOCK) return ErrnoError(errno, "lock", folder_);
  return Error(ErrorCode::kJournalUnavailable,
               "the journal in {} is in use by another process; let it finish, or stop it",
               folder_);
}

Status Database::Load() {
  const std::string seal_path = JoinPath(folder_, "seal");
  const StatusOr<FileBytes> seal = ReadFile(seal_path, kMaxSealBytes);
  const bool used_before = seal.ok() || CodeOf(seal.status()) != ErrorCode::kPathNotFound;
  const FileStamp stamp = lmdb::Environment::DataStamp(folder_);
  if (used_before && stamp.size == 0) return Damaged();
  verified_ = stamp.size <= kAlwaysVerifiedBytes || !seal.ok() ||
              seal->bytes != lmdb::Environment::SealOf(folder_);
  if (verified_ && stamp.size != 0) RETURN_IF_ERROR(Verify(used_before));
  StatusOr<std::shared_ptr<lmdb::Environment>> opened =
      lmdb::Environment::Open(folder_, JournalTables());
  // What a full disk left of the file that was just made would pass for a damaged journal.
  if (!opened.ok() && stamp.size == 0) unlink(lmdb::Environment::DataFile(folder_).c_str());
  ASSIGN_OR_RETURN(environment_, std::move(opened));
  RETURN_IF_ERROR(Write([&](lmdb::Transaction& all) { return CheckVersion(all, used_before); }));
  seal_ = Descriptor(
      open(seal_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!seal_.valid()) return ErrnoError(errno, "write", seal_path);
  // LMDB syncs its file, but not the file's name.
  if (!used_before && fsync(lock_.get()) != 0) return ErrnoError(errno, "sync", folder_);
  return OkStatus();
}

Status Database::Verify(bool used_before) const {
  const StatusOr<std::vector<std::string>> tables = lmdb::Environment::Verify(folder_);
  if (!tables.ok()) return CodeOf(tables.status()) == ErrorCode::kIo ? Damaged() : tables.status();
  // Opening would put an empty table in the place of a lost one.
  for (const std::string& name : JournalTables().tables) {
    if (used_before && std::ranges::count(*tables, name) == 0) return Damaged();
  }
  return OkStatus();
}

Status Database::CheckVersion(lmdb::Transaction& transaction, bool used_before) const {
  const uint64_t version = GetNumber(transaction, kMeta, kVersionKey);
  if (version > kFormatVersion) {
    return Error(ErrorCode::kJournalUnavailable,
                 "the journal in {} has format {}, from a newer tandem, and this one reads up to "
                 "format {}; upgrade tandem",
                 folder_, version, kFormatVersion);
  }
  if (version != 0) return OkStatus();
  if (used_before || transaction.Count(kRecords) != 0) return Damaged();
  PutNumber(transaction, kMeta, kVersionKey, kFormatVersion);
  return OkStatus();
}

Status Database::Damaged() const {
  return Error(ErrorCode::kJournalUnavailable,
               "the journal in {} is damaged; move it aside to start with an empty history, or "
               "restore that folder from a backup, then run `tandem daemon stop`",
               folder_);
}

Status Database::CheckUntouched() {
  if (environment_->Untouched()) return OkStatus();
  return Error(ErrorCode::kJournalUnavailable,
               "another program has changed the journal in {}; run `tandem daemon stop`, and the "
               "next daemon checks it",
               folder_);
}

Status Database::Run(const Body& body, lmdb::Transaction& transaction) {
  Status status = body(transaction);
  if (transaction.damaged()) damaged_ = true;
  return transaction.status().ok() ? status : transaction.status();
}

Status Database::Read(const Body& body) {
  RETURN_IF_ERROR(CheckUntouched());
  const std::unique_ptr<lmdb::Transaction> transaction = environment_->Read();
  const Status status = Run(body, *transaction);
  return transaction->damaged() ? Damaged() : status;
}

Status Database::Write(const Body& body) {
  if (damaged_) return Damaged();
  RETURN_IF_ERROR(CheckUntouched());
  const Status status =
      environment_->Write([&](lmdb::Transaction& transaction) { return Run(body, transaction); });
  return !status.ok() && damaged_ ? Damaged() : status;
}

}  // namespace tandem::editing
