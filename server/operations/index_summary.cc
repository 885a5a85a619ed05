#include "server/operations/index_summary.h"

#include <algorithm>

#include "protocol/base/hash.h"

namespace tandem {
namespace {

constexpr size_t kMostSkippedListed = 100;
constexpr size_t kMostFilesListed = 1000;
constexpr int64_t kNsPerMs = 1'000'000;

}  // namespace

api::IndexSummary SummariseIndex(Context& context, const Census& census) {
  const Snapshot& snapshot = context.snapshot();
  // A few files that the indexer has yet to store have just been counted all the same.
  const bool ready = !context.search().lacks_outlines() && !snapshot.progress().is_substantial();
  api::IndexSummary summary{.ready = ready,
                            .percent = ready ? 100 : snapshot.progress().percent,
                            .files = census.files.size(),
                            .source_files = census.source_files,
                            .symbols = census.symbols,
                            .languages = census.languages};
  std::vector<const CountedFile*> skipped;
  for (const CountedFile& file : census.files) {
    if (file.skip != Skip::kNone) skipped.push_back(&file);
  }
  std::stable_partition(skipped.begin(), skipped.end(),
                        [](auto* file) { return IsCode(file->language); });
  summary.skipped_total = skipped.size();
  skipped.resize(std::min(skipped.size(), kMostSkippedListed));
  for (const CountedFile* file : skipped) {
    summary.skipped.push_back({file->path, DescribeSkip(file->skip, snapshot.limits())});
  }
  if (!ready && context.caller().kind == Caller::Kind::kCommandLine && !context.has_waited())
    context.WaitForIndex();
  return summary;
}

api::Index::Details DetailIndex(Context& context, const Census& census) {
  // It can be taken only once, and the request may be run again.
  auto& turnover = context.Kept<std::optional<Turnover>>("turnover");
  if (!turnover) turnover = context.workspace().model().TakeTurnover();
  api::Index::Details details{.deleted = turnover->removed};
  const StatusOr<OpenFile> store =
      OpenRegularFile(JoinPath(context.workspace().locations().index, "data.mdb"));
  if (store.ok()) details.written_ms = store->stamp.modified_ns / kNsPerMs;
  context.snapshot().WithStore([&](const StoreReader& reader) {
    for (const CountedFile& file : census.files) {
      if (!IsCode(file.language) || file.skip != Skip::kNone) continue;
      ++(turnover->read.contains(StableHash(file.path)) ? details.updated : details.reused);
      if (details.files.size() == kMostFilesListed) continue;
      if (const std::optional<FileRecord> record = reader.File(file.path)) {
        details.files.push_back({file.path, record->stamp.size,
                                 record->stamp.modified_ns / kNsPerMs, record->key,
                                 record->content});
      }
    }
  });
  return details;
}

}  // namespace tandem
