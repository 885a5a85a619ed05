// The journal's LMDB environment, guarded so that damage is an error rather than a crash.
//
// LMDB trusts its file, so only a file that we trust is handed to it. Verifying all of it at each
// start would take seconds for a large journal. Instead, closing writes the file's stamp into
// `seal`, and a large file that still has that stamp is not read through. Opening empties the
// seal, so whatever ends the process, the next start verifies. That the seal exists at all shows
// that there was a database, so that one cut to nothing is not taken for a new one. While open,
// the stamp is checked before each transaction.
//
// One thread at a time may write. Any may read meanwhile.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "index/store/lmdb.h"
#include "protocol/base/file.h"

namespace tandem::editing {

class Database {
 public:
  using Body = std::function<Status(lmdb::Transaction&)>;

  // Every failure is kJournalUnavailable.
  static StatusOr<std::unique_ptr<Database>> Open(const std::string& folder);
  ~Database();

  Status Read(const Body& body);
  Status Write(const Body& body);

  // Whether Open read all of it.
  bool verified() const { return verified_; }

 private:
  explicit Database(std::string folder) : folder_(std::move(folder)) {}

  Status Lock();
  Status Load();
  Status Verify(bool used_before) const;
  Status CheckVersion(lmdb::Transaction& transaction, bool used_before) const;
  Status CheckUntouched();

  Status Run(const Body& body, lmdb::Transaction& transaction);
  Status Damaged() const;

  const std::string folder_;
  Descriptor lock_;
  Descriptor seal_;
  std::shared_ptr<lmdb::Environment> environment_;
  bool verified_ = false;
  std::atomic<bool> damaged_ = false;
};

}  // namespace tandem::editing
