// LMDB with ownership, checksums and a map that grows. The index and the journal each open one.
//
// Every value is stored with a checksum of its key and itself. A failure inside a transaction,
// be it LMDB's or a bad checksum, makes later reads find nothing and later writes do nothing;
// status() then tells why. So code that reads or writes checks once, at the end.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/file.h"

struct MDB_env;
struct MDB_txn;

namespace tandem::lmdb {

inline constexpr size_t kMaxKeyBytes = 511;

// An index into Options::tables.
using Table = size_t;

class Environment;
class Transaction;

// A value whose checksum is compared when it is used, so that a scan can leave that to several
// threads and pays nothing for the values that it passes over.
struct Unchecked {
  // Any thread may call it. Nothing if it is damaged, which its transaction then knows.
  std::optional<std::string_view> Value() const;

  Transaction* transaction = nullptr;
  std::string_view key;
  std::string_view stored;
};

// Views that it returns last until it ends or, if it writes, until its next write.
// It may move between threads, but only one may use it at a time.
class Transaction {
 public:
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  std::optional<std::string_view> Get(Table table, std::string_view key);

  // Returns whether to go on.
  using Visitor = std::function<bool(std::string_view key, std::string_view value)>;
  // Visits, in order, the keys that start with `prefix` and are not less than `from`.
  void Scan(Table table, std::string_view prefix, const Visitor& visit, std::string_view from = {});
  std::vector<Unchecked> Collect(Table table, std::string_view prefix);
  // Visits every key, the greatest first.
  void ScanBackward(Table table, const Visitor& visit);

  uint64_t Count(Table table);

  void Put(Table table, std::string_view key, std::string_view value);
  // Faster, and fills pages whole. `key` must be greater than every key in the table.
  void Append(Table table, std::string_view key, std::string_view value);
  // A missing key is no failure.
  void Delete(Table table, std::string_view key);

  // Records that a value could not be decoded.
  void ReportDamage();
  bool damaged() const;
  Status status() const;

 private:
  friend class Environment;
  Transaction(std::shared_ptr<Environment> environment, bool writes);

  bool Check(int code);
  void Store(Table table, std::string_view key, std::string_view value, unsigned flags);
  void Walk(Table table, std::string_view from, bool backward,
            const std::function<bool(const Unchecked&)>& visit);

  std::shared_ptr<Environment> environment_;
  MDB_txn* handle_ = nullptr;
  std::atomic<int> error_ = 0;
};

struct Options {
  std::vector<std::string> tables;
  // Whether a commit survives a power cut. Either way it survives the death of the process.
  bool durable = true;
  // Address space, not disk. Doubled when full, which has to wait for a moment without readers.
  size_t map_bytes = size_t{8} << 30;
};

class Environment : public std::enable_shared_from_this<Environment> {
 public:
  // Opens or creates the environment in `folder`, which one process uses at a time.
  static StatusOr<std::shared_ptr<Environment>> Open(const std::string& folder, Options options);

  // Checks every page and checksum of a closed environment, since LMDB trusts its file and can
  // crash on a damaged one. Returns the names of its tables; none if there is no database.
  static StatusOr<std::vector<std::string>> Verify(const std::string& folder);

  // Copies an environment that another process may be writing, and takes none of its locks. Fails
  // if it is never at rest. The copy has yet to be verified.
  static Status Copy(const std::string& from_folder, const std::string& to_folder);

  // The one file that holds an environment's data.
  static std::string DataFile(const std::string& folder);
  // All zeros if there is no such file.
  static FileStamp DataStamp(const std::string& folder);
  // The stamp as text. Kept at a clean close, it tells whether the file is still as it was left.
  static std::string SealOf(const std::string& folder);

  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

  // A consistent view, which never blocks a writer. Keep it short: it pins the pages it sees.
  std::unique_ptr<Transaction> Read();

  // Runs `change` and commits it, unless it fails. If the map is full, grows it and runs `change`
  // again from the start, so the calling thread must hold no other transaction.
  Status Write(const std::function<Status(Transaction&)>& change);

  // False once another program has changed or removed the file. Every transaction then fails as
  // damaged without looking at it, since junk can read as an empty table, or crash LMDB.
  bool Untouched();

  // Flushes the commits of an environment that is not durable.
  Status Sync();

 private:
  friend class Transaction;
  explicit Environment(std::string folder) : folder_(std::move(folder)) {}

  int OpenHandle(size_t tables, unsigned flags, size_t map_bytes);
  Status WriteAndGrow(const std::function<Status(Transaction&)>& change);
  int Grow();

  const std::string folder_;
  MDB_env* handle_ = nullptr;
  std::vector<unsigned> tables_;

  // Taken before `mutex_`.
  std::mutex writer_mutex_;
  std::mutex mutex_;
  std::condition_variable idle_;
  size_t open_transactions_ = 0;
  // As our last write left the file; nothing while one is under way.
  std::optional<FileStamp> stamp_;
  bool touched_ = false;
};

}  // namespace tandem::lmdb
