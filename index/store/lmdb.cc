#include "index/store/lmdb.h"

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <lmdb.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "index/store/pages.h"
#include "protocol/base/hash.h"
#include "protocol/base/path.h"

namespace tandem::lmdb {
namespace {

using Checksum = uint32_t;

constexpr unsigned kMaxReaders = 1024;
constexpr int kCopyAttempts = 3;
constexpr size_t kLeastMapBytes = size_t{1} << 20;

MDB_val ToValue(std::string_view bytes) { return {bytes.size(), const_cast<char*>(bytes.data())}; }

std::string_view ToView(const MDB_val& value) {
  return {static_cast<const char*>(value.mv_data), value.mv_size};
}

Checksum ChecksumOf(std::string_view key, std::string_view value) {
  return static_cast<Checksum>(StableHash(value, StableHash(key)));
}

bool MeansDamage(int code) {
  return code == MDB_CORRUPTED || code == MDB_PAGE_NOTFOUND || code == MDB_INVALID ||
         code == MDB_VERSION_MISMATCH || code == MDB_INCOMPATIBLE || code == MDB_PANIC;
}

Status ToStatus(int code, const std::string& folder) {
  if (code == MDB_SUCCESS) return OkStatus();
  if (MeansDamage(code)) return Error(ErrorCode::kIo, "the database in {} is damaged", folder);
  return Error(ErrorCode::kIo, "the database in {} failed: {}", folder, mdb_strerror(code));
}

// LMDB makes this file sparse and maps it, so that a full disk would be a SIGBUS.
Status ReserveLockFile(const std::string& folder) {
  constexpr off_t kBytes = 128 + 64 * off_t{kMaxReaders};
  const std::string path = JoinPath(folder, "lock.mdb");
  const Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  const int error = file.valid() ? posix_fallocate(file.get(), 0, kBytes) : errno;
  return error == 0 ? OkStatus() : ErrnoError(error, "write", path);
}

}  // namespace

Transaction::Transaction(std::shared_ptr<Environment> environment, bool writes)
    : environment_(std::move(environment)) {
  {
    const std::lock_guard lock(environment_->mutex_);
    ++environment_->open_transactions_;
  }
  if (!environment_->Untouched()) {
    ReportDamage();
    return;
  }
  Check(mdb_txn_begin(environment_->handle_, nullptr, writes ? 0 : MDB_RDONLY, &handle_));
}

Transaction::~Transaction() {
  if (handle_ != nullptr) mdb_txn_abort(handle_);
  const std::lock_guard lock(environment_->mutex_);
  if (--environment_->open_transactions_ == 0) environment_->idle_.notify_all();
}

bool Transaction::Check(int code) {
  if (code != MDB_SUCCESS && code != MDB_NOTFOUND && error_ == 0) error_ = code;
  return code == MDB_SUCCESS;
}

std::optional<std::string_view> Unchecked::Value() const {
  Checksum checksum = 0;
  if (stored.size() >= sizeof checksum) {
    const std::string_view value = stored.substr(0, stored.size() - sizeof checksum);
    std::memcpy(&checksum, stored.data() + value.size(), sizeof checksum);
    if (checksum == ChecksumOf(key, value)) return value;
  }
  transaction->ReportDamage();
  return std::nullopt;
}

std::optional<std::string_view> Transaction::Get(Table table, std::string_view key) {
  MDB_val wanted = ToValue(key);
  MDB_val stored;
  if (error_ != 0 || key.empty() || key.size() > kMaxKeyBytes ||
      !Check(mdb_get(handle_, environment_->tables_[table], &wanted, &stored))) {
    return std::nullopt;
  }
  return Unchecked{this, key, ToView(stored)}.Value();
}

void Transaction::Walk(Table table, std::string_view from, bool backward,
                       const std::function<bool(const Unchecked&)>& visit) {
  MDB_cursor* cursor = nullptr;
  if (error_ != 0 || !Check(mdb_cursor_open(handle_, environment_->tables_[table], &cursor)))
    return;
  const absl::Cleanup close = [&] { mdb_cursor_close(cursor); };
  const MDB_cursor_op step = backward ? MDB_PREV : MDB_NEXT;
  MDB_val key = ToValue(from);
  MDB_val stored;
  for (MDB_cursor_op move = from.empty() ? step : MDB_SET_RANGE;
       error_ == 0 && Check(mdb_cursor_get(cursor, &key, &stored, move)); move = step) {
    if (!visit({this, ToView(key), ToView(stored)})) return;
  }
}

void Transaction::Scan(Table table, std::string_view prefix, const Visitor& visit,
                       std::string_view from) {
  Walk(table, std::max(prefix, from), false, [&](const Unchecked& entry) {
    const std::optional<std::string_view> value = entry.Value();
    return value && entry.key.starts_with(prefix) && visit(entry.key, *value);
  });
}

std::vector<Unchecked> Transaction::Collect(Table table, std::string_view prefix) {
  std::vector<Unchecked> entries;
  Walk(table, prefix, false, [&](const Unchecked& entry) {
    if (entry.key.starts_with(prefix)) {
      entries.push_back(entry);
      return true;
    }
    // Checked now, since a damaged key would end the run early.
    entry.Value();
    return false;
  });
  return entries;
}

void Transaction::ScanBackward(Table table, const Visitor& visit) {
  Walk(table, {}, true, [&](const Unchecked& entry) {
    const std::optional<std::string_view> value = entry.Value();
    return value && visit(entry.key, *value);
  });
}

uint64_t Transaction::Count(Table table) {
  MDB_stat stat{};
  if (error_ == 0) Check(mdb_stat(handle_, environment_->tables_[table], &stat));
  return stat.ms_entries;
}

void Transaction::Store(Table table, std::string_view key, std::string_view value, unsigned flags) {
  const Checksum checksum = ChecksumOf(key, value);
  MDB_val stored_key = ToValue(key);
  MDB_val room{value.size() + sizeof checksum, nullptr};
  if (error_ != 0 || !Check(mdb_put(handle_, environment_->tables_[table], &stored_key, &room,
                                    flags | MDB_RESERVE))) {
    return;
  }
  char* out = static_cast<char*>(room.mv_data);
  std::memcpy(std::copy(value.begin(), value.end(), out), &checksum, sizeof checksum);
}

void Transaction::Put(Table table, std::string_view key, std::string_view value) {
  Store(table, key, value, 0);
}

void Transaction::Append(Table table, std::string_view key, std::string_view value) {
  Store(table, key, value, MDB_APPEND);
}

void Transaction::Delete(Table table, std::string_view key) {
  MDB_val doomed = ToValue(key);
  if (error_ == 0) Check(mdb_del(handle_, environment_->tables_[table], &doomed, nullptr));
}

void Transaction::ReportDamage() { Check(MDB_CORRUPTED); }

bool Transaction::damaged() const { return MeansDamage(error_); }

Status Transaction::status() const { return ToStatus(error_, environment_->folder_); }

std::string Environment::DataFile(const std::string& folder) {
  return JoinPath(folder, "data.mdb");
}

int Environment::OpenHandle(size_t tables, unsigned flags, size_t map_bytes) {
  int code = mdb_env_create(&handle_);
  if (code == MDB_SUCCESS) code = mdb_env_set_maxdbs(handle_, tables);
  if (code == MDB_SUCCESS) code = mdb_env_set_maxreaders(handle_, kMaxReaders);
  if (code == MDB_SUCCESS) code = mdb_env_set_mapsize(handle_, map_bytes);
  if (code == MDB_SUCCESS) code = mdb_env_open(handle_, folder_.c_str(), flags | MDB_NOTLS, 0600);
  if (code != MDB_SUCCESS && handle_ != nullptr) mdb_env_close(std::exchange(handle_, nullptr));
  return code;
}

StatusOr<std::shared_ptr<Environment>> Environment::Open(const std::string& folder,
                                                         Options options) {
  RETURN_IF_ERROR(CreatePrivateFolder(folder));
  RETURN_IF_ERROR(ReserveLockFile(folder));
  std::shared_ptr<Environment> environment(new Environment(folder));
  // Under a cap on address space, leave most of it to the heap.
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) {
    while (options.map_bytes > kLeastMapBytes && options.map_bytes > limit.rlim_cur / 16) {
      options.map_bytes /= 2;
    }
  }
  const unsigned flags = options.durable ? 0 : MDB_NOSYNC;
  RETURN_IF_ERROR(
      ToStatus(environment->OpenHandle(options.tables.size(), flags, options.map_bytes), folder));

  // LMDB leaves this one descriptor open across exec.
  if (int fd = -1; mdb_env_get_fd(environment->handle_, &fd) == MDB_SUCCESS) {
    fcntl(fd, F_SETFD, FD_CLOEXEC);
  }
  mdb_reader_check(environment->handle_, nullptr);
  environment->tables_.resize(options.tables.size());
  RETURN_IF_ERROR(environment->Write([&](Transaction& transaction) {
    for (size_t i = 0; i < options.tables.size() && transaction.error_ == 0; ++i) {
      transaction.Check(mdb_dbi_open(transaction.handle_, options.tables[i].c_str(), MDB_CREATE,
                                     &environment->tables_[i]));
    }
    return OkStatus();
  }));
  return environment;
}

Environment::~Environment() {
  if (handle_ != nullptr) mdb_env_close(handle_);
}

std::unique_ptr<Transaction> Environment::Read() {
  return std::unique_ptr<Transaction>(new Transaction(shared_from_this(), false));
}

bool Environment::Untouched() {
  const std::lock_guard lock(mutex_);
  if (stamp_ && !touched_) {
    FileStamp found = DataStamp(folder_);
    // A backup that links to the file moves this, and does no harm.
    found.changed_ns = stamp_->changed_ns;
    touched_ = found != *stamp_;
  }
  return !touched_;
}

Status Environment::Write(const std::function<Status(Transaction&)>& change) {
  const std::lock_guard writer(writer_mutex_);
  if (!Untouched()) return ToStatus(MDB_CORRUPTED, folder_);
  {
    const std::lock_guard lock(mutex_);
    stamp_.reset();
  }
  Status outcome = WriteAndGrow(change);
  // The clock of file times ticks coarsely. Set back, the time differs from any later write's.
  const timespec times[] = {{0, UTIME_OMIT}, {NowNs() / 1'000'000'000 - 2, 0}};
  utimensat(AT_FDCWD, DataFile(folder_).c_str(), times, 0);
  const std::lock_guard lock(mutex_);
  stamp_ = DataStamp(folder_);
  return outcome;
}

Status Environment::WriteAndGrow(const std::function<Status(Transaction&)>& change) {
  for (;;) {
    {
      Transaction transaction(shared_from_this(), true);
      Status outcome = transaction.error_ == 0 ? change(transaction) : OkStatus();
      if (outcome.ok() && transaction.error_ == 0) {
        transaction.Check(mdb_txn_commit(std::exchange(transaction.handle_, nullptr)));
      }
      if (transaction.error_ == 0) return outcome;
      if (transaction.error_ != MDB_MAP_FULL) return transaction.status();
    }
    RETURN_IF_ERROR(ToStatus(Grow(), folder_));
  }
}

int Environment::Grow() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return open_transactions_ == 0; });
  MDB_envinfo info{};
  mdb_env_info(handle_, &info);
  return mdb_env_set_mapsize(handle_, info.me_mapsize * 2);
}

Status Environment::Sync() { return ToStatus(mdb_env_sync(handle_, 1), folder_); }

StatusOr<std::vector<std::string>> Environment::Verify(const std::string& folder) {
  if (DataStamp(folder).size == 0) return std::vector<std::string>();
  ASSIGN_OR_RETURN(const OpenFile file, OpenRegularFile(DataFile(folder)));
  Status damaged = ToStatus(MDB_CORRUPTED, folder);
  const std::optional<std::vector<std::string>> names = CheckPages(file);
  const std::shared_ptr<Environment> environment(new Environment(folder));
  if (!names ||
      environment->OpenHandle(names->size(), MDB_RDONLY | MDB_NOLOCK, kLeastMapBytes) != 0) {
    return damaged;
  }
  Transaction transaction(environment, false);
  for (Table table = 0; table < names->size() && transaction.error_ == 0; ++table) {
    if (mdb_dbi_open(transaction.handle_, (*names)[table].c_str(), 0,
                     &environment->tables_.emplace_back()) != 0) {
      return damaged;
    }
    uint64_t found = 0;
    // Looking each key up again checks the keys of the branch pages, which a scan passes over.
    transaction.Scan(table, {}, [&](std::string_view key, std::string_view /*value*/) {
      found += transaction.Get(table, key) ? 1 : 0;
      return true;
    });
    if (found != transaction.Count(table)) return damaged;
  }
  if (transaction.error_ != 0) return damaged;
  return *names;
}

Status Environment::Copy(const std::string& from_folder, const std::string& to_folder) {
  const std::string from = DataFile(from_folder);
  const std::string to = DataFile(to_folder);
  RETURN_IF_ERROR(CreatePrivateFolder(to_folder));
  ASSIGN_OR_RETURN(const OpenFile source, OpenRegularFile(from));
  const auto heads = [&] { return ReadAt(source.descriptor.get(), 0, 2 * getpagesize(), from); };
  // A commit ends by rewriting one of the first two pages, and until then writes only pages that
  // are not in use. So a copy is whole if those two are the same after it as before.
  for (int attempt = 0; attempt < kCopyAttempts; ++attempt) {
    ASSIGN_OR_RETURN(const std::string before, heads());
    const Descriptor target(open(to.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!target.valid()) return ErrnoError(errno, "write", to);
    // On a file system that can, this shares the blocks.
    off_t offset = 0;
    ssize_t copied = 0;
    do {
      copied = copy_file_range(source.descriptor.get(), &offset, target.get(), nullptr, 1 << 30, 0);
    } while (copied > 0);
    if (copied < 0) return ErrnoError(errno, "write", to);
    if (heads() == StatusOr<std::string>(before)) return OkStatus();
  }
  return Error(ErrorCode::kUnavailable, "the database in {} keeps changing", from_folder);
}

FileStamp Environment::DataStamp(const std::string& folder) {
  struct stat info {};
  return stat(DataFile(folder).c_str(), &info) == 0 ? StampOf(info) : FileStamp();
}

std::string Environment::SealOf(const std::string& folder) {
  const FileStamp stamp = DataStamp(folder);
  return fmt::format("{} {} {} {}\n", stamp.size, stamp.inode, stamp.modified_ns, stamp.changed_ns);
}

}  // namespace tandem::lmdb
