#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "index/store/outline_codec.h"
#include "index/store/schema.h"
#include "index/store/segments.h"

namespace tandem {

// Typed reads of the index. A cheap view of a transaction, which must outlive it.
class StoreReader {
 public:
  explicit StoreReader(lmdb::Transaction& transaction) : transaction_(transaction) {}

  std::optional<FileRecord> File(std::string_view path) const;
  // The files at or under `scope`, in no promised order.
  void ForEachFile(std::string_view scope, const std::function<void(FileRecord)>& visit) const;
  // The source files that have no outline and never will, each with its reason.
  std::vector<FileRecord> SkippedSources() const;

  ContentId FindContent(ContentKey key) const;
  std::optional<ContentRecord> Content(ContentId content) const;
  // The paths that hold it; none for a spare.
  std::vector<std::string> PathsOf(ContentId content) const;

  std::optional<Outline> OutlineOf(ContentId content) const;
  std::optional<OutlineCounts> CountsOf(ContentId content) const;
  bool TimedOut(ContentId content) const;

  // Contents whose outline is still to be made.
  uint64_t UnparsedCount() const;
  bool IsUnparsed(ContentId content) const;
  void ForEachUnparsed(const std::function<bool(ContentId)>& visit) const;

  std::vector<TermHit> Definers(std::string_view name) const;
  // The contents that may hold `name` as a whole word: all of them, if it has no terms.
  std::vector<ContentId> Mentioners(std::string_view name) const;
  // The blocks that hold every term of a dictionary. They last as long as the transaction.
  std::vector<SegmentBlock> Blocks(Dictionary dictionary) const {
    return BlocksOf(transaction_, dictionary);
  }

 private:
  lmdb::Transaction& transaction_;
};

}  // namespace tandem
