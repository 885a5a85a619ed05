#include "editing/managed/user_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

#include "editing/journal.h"
#include "protocol/base/encoding.h"
#include "protocol/base/file.h"
#include "protocol/base/path.h"

namespace tandem::editing {
namespace {

constexpr int kMostPlans = 5;
constexpr uint64_t kMostHistoryBytes = 256 << 20;
constexpr auto kLockPause = std::chrono::milliseconds(5);

StatusOr<Descriptor> Lock(const std::string& path, Clock::duration patience) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file.valid()) return ErrnoError(errno, "open", path);
  for (const auto deadline = Clock::now() + patience; flock(file.get(), LOCK_EX | LOCK_NB) != 0;) {
    if (errno != EWOULDBLOCK) return ErrnoError(errno, "lock", path);
    if (Clock::now() > deadline)
      return Error(ErrorCode::kTimeout, "another tandem is writing, and holds {}", path);
    std::this_thread::sleep_for(kLockPause);
  }
  return file;
}

}  // namespace

StatusOr<FileChange> ReadUserFile(const std::string& path) {
  ASSIGN_OR_RETURN(std::string real, RealPath(path));
  StatusOr<FileBytes> file = ReadFile(real, kMaxFileBytes);
  if (!file.ok() && CodeOf(file.status()) != ErrorCode::kPathNotFound) return file.status();
  const Image image = file.ok() ? Image(std::move(file->bytes)) : std::nullopt;
  return FileChange{std::move(real), image, image};
}

Status UserJournal::Write(const std::string& description,
                          const std::function<StatusOr<std::vector<FileChange>>()>& plan) const {
  RETURN_IF_ERROR(CreatePrivateFolder(folder));
  ASSIGN_OR_RETURN(const Descriptor lock, Lock(JoinPath(folder, "lock"), patience));
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Journal> journal,
      Journal::Open({.folder = JoinPath(folder, "journal"), .max_bytes = kMostHistoryBytes}));
  for (int attempt = 1;; ++attempt) {
    ChangeSet changes;
    ASSIGN_OR_RETURN(changes.files, plan());
    std::erase_if(changes.files, [](const FileChange& file) { return file.before == file.after; });
    ASSIGN_OR_RETURN(const CommitResult result,
                     journal->Commit(changes, {"tandem", "", description}));
    if (!result.stale) return OkStatus();
    if (attempt == kMostPlans)
      return Error(ErrorCode::kConflict, "{}; nothing was changed", *result.stale);
  }
}

StatusOr<ReconciledFile> PlanReconcile(const ManagedFile& file) {
  ASSIGN_OR_RETURN(FileChange change, ReadUserFile(file.path));
  if (!change.before && !file.may_be_missing)
    return Error(ErrorCode::kPathNotFound, "{} does not exist", file.path);
  std::optional<DecodedText> decoded =
      Decode(std::exchange(change.after, std::nullopt).value_or(""));
  if (!decoded) return Error(ErrorCode::kUnsupportedFormat, "{} is not a text file", file.path);
  Reconciled result = Reconcile(std::move(decoded->text), file.features);
  ASSIGN_OR_RETURN(change.after, Encode(result.wanted, decoded->encoding));
  ReconciledFile reconciled{.outcomes = std::move(result.outcomes)};
  if (change.after == change.before.value_or("")) return reconciled;
  if (change.after->empty() && file.may_be_missing) change.after.reset();

  FileChange snapshot{.path = change.path + file.snapshot_suffix};
  struct stat info {};
  const bool wants_snapshot =
      lstat(snapshot.path.c_str(), &info) != 0 && stat(change.path.c_str(), &info) == 0;
  reconciled.changes.push_back(std::move(change));
  if (!wants_snapshot) return reconciled;
  // It may hold secrets, as the file may.
  snapshot.permissions = {info.st_mode & 0666, info.st_uid, info.st_gid};
  ASSIGN_OR_RETURN(snapshot.after, Encode(result.clean, decoded->encoding));
  reconciled.changes.push_back(std::move(snapshot));
  return reconciled;
}

StatusOr<ReconciledFile> ReconcileFile(const UserJournal& journal, const ManagedFile& file) {
  ASSIGN_OR_RETURN(ReconciledFile reconciled, PlanReconcile(file));
  if (reconciled.changes.empty()) return reconciled;
  RETURN_IF_ERROR(
      journal.Write("Reconcile " + file.path, [&]() -> StatusOr<std::vector<FileChange>> {
        ASSIGN_OR_RETURN(reconciled, PlanReconcile(file));
        return reconciled.changes;
      }));
  return reconciled;
}

}  // namespace tandem::editing
