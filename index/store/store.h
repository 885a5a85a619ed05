// The index on disk. It is a cache: whatever is wrong with it, it is deleted and built again.
//
// Commits are not synced, so a power cut can tear the file. A clean shutdown syncs it and leaves
// a seal that holds its stamp; a file that does not match its seal is verified before use.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "index/store/store_writer.h"

namespace tandem {

struct StoreOptions {
  std::string folder;
  // Whatever else the stored facts depend on. An index with another value is rebuilt.
  std::string settings;
  // The folders of indexes that are likely to hold the same texts, such as other worktrees'.
  std::function<std::vector<std::string>()> siblings = [] { return std::vector<std::string>(); };
  size_t map_bytes = lmdb::Options().map_bytes;
};

class Store {
 public:
  // With no index yet, starts from a copy of a sibling's. Its stamps fit no file here, so each file
  // is read again, but none that has the same text is parsed.
  // Fails only if the folder cannot be written.
  static StatusOr<std::shared_ptr<Store>> Open(const StoreOptions& options);
  // Starts an empty index. Readers of the one that it replaces are not disturbed.
  static StatusOr<std::shared_ptr<Store>> Create(const StoreOptions& options);

  Store(std::string folder, std::shared_ptr<lmdb::Environment> environment)
      : folder_(std::move(folder)), environment_(std::move(environment)) {}

  std::unique_ptr<lmdb::Transaction> Read() const { return environment_->Read(); }
  // `change` may run more than once; see lmdb::Environment::Write.
  Status Write(const std::function<void(StoreWriter&)>& change);

  // Call when done with a transaction from Read(), so that any damage that it met is known.
  void NoteDamageMetBy(const lmdb::Transaction& transaction);
  bool damaged() const { return damaged_ || !environment_->Untouched(); }

  // Call after the last write.
  void Seal();

 private:
  const std::string folder_;
  const std::shared_ptr<lmdb::Environment> environment_;
  std::atomic<bool> damaged_ = false;
};

}  // namespace tandem
