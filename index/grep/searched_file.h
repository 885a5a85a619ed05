#pragma once

#include <functional>
#include <vector>

#include "index/grep/grep.h"
#include "index/query/lines.h"

namespace tandem {

// One file's part in a grep. One that is too large to be indexed is streamed from the disk.
class SearchedFile {
 public:
  static StatusOr<SearchedFile> Open(const Snapshot& snapshot, const SnapshotFile& file,
                                     const Cancellation& stop);
  static SearchedFile Of(DocumentPtr document, const Snapshot& snapshot, const Cancellation& stop);
  // A text that is no file of the workspace. `path` only names it.
  static SearchedFile Of(TextStream stream, const Snapshot& snapshot, const std::string& path,
                         const Cancellation& stop);

  // Null if it is streamed.
  const DocumentPtr& document() const { return document_; }

  // Both keep what they have found if they fail midway.
  Status Count(const LinePattern& pattern, uint64_t& count) const;
  Status Fetch(const LinePattern& pattern, uint64_t skip, uint64_t count, uint64_t context,
               std::vector<GrepHit>& hits) const;

 private:
  SearchedFile(const Snapshot& snapshot, const std::string& path, const Cancellation& stop)
      : snapshot_(snapshot), path_(path), stop_(stop) {}

  // Visits runs of whole lines, with \n for each line break, until `visit` returns false.
  Status ForEachWindow(const std::function<bool(std::string_view lines)>& visit) const;
  Status AddContext(uint64_t context, std::vector<GrepHit>& hits) const;
  void AddEnclosing(std::vector<GrepHit>& hits) const;

  const Snapshot& snapshot_;
  const std::string& path_;
  const Cancellation& stop_;
  DocumentPtr document_;
  TextStream stream_;
};

}  // namespace tandem
