#include "index/query/census.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem {

Census TakeCensus(Search& search, const std::string& scope) {
  const Snapshot& snapshot = search.snapshot();
  Census census;
  for (SnapshotFile& file : snapshot.Files(scope)) census.files.push_back({std::move(file)});
  snapshot.WithStore([&](const StoreReader& store) {
    for (CountedFile& file : census.files) {
      if (!IsCode(file.language) || file.content == kNoContent) continue;
      const std::optional<OutlineCounts> counts = store.CountsOf(file.content);
      if (counts) file.counts = *counts;
      if (!counts && store.TimedOut(file.content)) file.skip = Skip::kTimedOut;
    }
  });
  search.ForEachUnindexed(scope, [&](const Outlined& outlined) {
    const std::string& path = outlined.document->path();
    const auto file = std::partition_point(census.files.begin(), census.files.end(),
                                           [&](const CountedFile& f) { return f.path < path; });
    if (file == census.files.end() || file->path != path) return;
    file->language = outlined.document->language();
    file->counts = {static_cast<uint32_t>(outlined.outline->definitions.size()),
                    static_cast<uint32_t>(outlined.outline->imports.size())};
  });
  for (const CountedFile& file : census.files) {
    if (!IsCode(file.language) || file.skip != Skip::kNone) continue;
    ++census.languages[std::string(NameOf(file.language))];
    ++census.source_files;
    census.symbols += file.counts.definitions;
    census.imports += file.counts.imports;
  }
  return census;
}

size_t BulkOf(const CountedFile& file) {
  constexpr size_t kLargeModule = 100;
  return std::min<size_t>(file.counts.definitions, kLargeModule);
}

std::string DescribeSkip(Skip skip, const ParseLimits& limits) {
  switch (skip) {
    case Skip::kNone:
      return "";
    case Skip::kSymlink:
      return "a symbolic link, not followed";
    case Skip::kBinary:
      return "binary";
    case Skip::kTooLarge:
      return "larger than " + FormatSize(limits.max_file_bytes);
    case Skip::kUnreadable:
      return "unreadable";
    case Skip::kTimedOut:
      return fmt::format("not parsed within {} ms", limits.timeout.count());
  }
  return "";
}

}  // namespace tandem
