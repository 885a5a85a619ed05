#pragma once

#include <span>
#include <string>
#include <string_view>

#include "index/store/store_reader.h"

namespace tandem {

// Changes to the index that keep its tables in step. A cheap view of a write transaction.
class StoreWriter : public StoreReader {
 public:
  explicit StoreWriter(lmdb::Transaction& transaction)
      : StoreReader(transaction), transaction_(transaction) {}

  // Adds contents, as spares until a file holds them. `words` numbers them from 0.
  void AddContents(std::span<const ContentRecord> contents, std::span<const Block> words);

  // Finds the file's content by its key. Returns false, and changes nothing, if there is none.
  bool PutFile(FileRecord file);
  void RemoveFile(std::string_view path);

  // Each of these three takes a content off the list of those to parse.
  void PutOutline(ContentId content, std::string_view encoded_outline);
  void MarkTimedOut(ContentId content);
  void ForgoOutline(ContentId content);
  // `names` numbers `contents` from 0.
  void AddNames(std::span<const ContentId> contents, std::span<const Block> names);

  // Drops the spares that were let go first, once spares outweigh the most that was in use lately.
  void CollectGarbage();

 private:
  void Hold(ContentId content, std::string_view path);
  void Release(ContentId content, std::string_view path);
  void Forget(ContentId content);
  int64_t WeightOf(ContentId content) const;

  lmdb::Transaction& transaction_;
};

}  // namespace tandem
