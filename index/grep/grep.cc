#include "index/grep/grep.h"

#include <algorithm>

#include "index/grep/narrowing.h"
#include "index/grep/searched_file.h"
#include "index/lookup/listing.h"
#include "index/lookup/symbol.h"
#include "index/roles/auxiliary.h"

namespace tandem {
namespace {

// For fetching the page, once time has run out.
constexpr auto kGrace = std::chrono::seconds(5);

std::vector<SnapshotFile> WalkIgnoredFolder(Search& search, const std::string& scope) {
  std::vector<SnapshotFile> files;
  for (std::vector<std::string> folders = {scope}; !folders.empty() && !search.OutOfTime();) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    for (Entry& entry : ListIgnoredFolder(search.snapshot(), folder)) {
      if (entry.is_symlink || NameOfFile(entry.path) == ".git") continue;
      if (entry.is_folder) {
        folders.push_back(std::move(entry.path));
      } else {
        files.push_back({std::move(entry.path)});
      }
    }
  }
  return files;
}

void KeepTextFilesOf(const GrepRequest& request, std::vector<SnapshotFile>& files) {
  const bool excludes = request.glob.starts_with('!');
  const auto matches = GlobMatcher(request.scope, request.glob.substr(excludes ? 1 : 0));
  std::erase_if(files, [&](const SnapshotFile& file) {
    return file.skip == Skip::kSymlink || file.skip == Skip::kBinary ||
           (!request.glob.empty() && matches(file.path) == excludes);
  });
}

void NoteOutcome(Search& search, const Status& outcome) {
  if (outcome.ok()) return;
  // A binary, or a file that has just been deleted, holds nothing that the answer lacks.
  const ErrorCode code = CodeOf(outcome);
  if (code != ErrorCode::kUnsupportedFormat && code != ErrorCode::kPathNotFound) {
    search.NoteFailure(outcome);
  }
}

struct Counted {
  const SnapshotFile* file;
  uint64_t hits = 0;
};

// The files that have hits, in the order of results.
StatusOr<std::vector<Counted>> CountHits(Search& search, const LinePattern& pattern,
                                         const std::vector<SnapshotFile>& files, bool is_named) {
  Gathered<Counted> gathered;
  Status refusal;
  search.snapshot().InParallel(files.size(), [&](size_t index) {
    if (search.OutOfTime()) return;
    Counted counted{&files[index]};
    const StatusOr<SearchedFile> file =
        SearchedFile::Open(search.snapshot(), files[index], search.stop());
    const Status outcome = file.ok() ? file->Count(pattern, counted.hits) : file.status();
    if (counted.hits > 0) gathered.Add(counted);
    if (is_named && !outcome.ok() && CodeOf(outcome) != ErrorCode::kTimeout &&
        CodeOf(outcome) != ErrorCode::kLimitExceeded) {
      refusal = outcome;
    }
    NoteOutcome(search, outcome);
  });
  RETURN_IF_ERROR(refusal);
  std::vector<Counted> counts = gathered.Take();
  std::sort(counts.begin(), counts.end(),
            [](const Counted& a, const Counted& b) { return a.file->path < b.file->path; });
  const auto product_end = std::stable_partition(
      counts.begin(), counts.end(),
      [](const Counted& counted) { return !IsAuxiliaryPath(counted.file->path); });
  std::stable_partition(counts.begin(), product_end,
                        [](const Counted& counted) { return IsCode(counted.file->language); });
  return counts;
}

std::vector<GrepHit> FetchPage(Search& search, const LinePattern& pattern,
                               const GrepRequest& request, const std::vector<Counted>& counts,
                               const Cancellation& stop) {
  struct Slice {
    const SnapshotFile* file;
    uint64_t skip;
    uint64_t count;
    std::vector<GrepHit> hits;
  };
  std::vector<Slice> slices;
  uint64_t skip = request.offset;
  uint64_t wanted = request.limit;
  for (const auto& [file, hits] : counts) {
    const uint64_t skipped = std::min(skip, hits);
    const uint64_t count = std::min(wanted, hits - skipped);
    if (count > 0) slices.push_back({file, skipped, count});
    skip -= skipped;
    wanted -= count;
  }
  search.snapshot().InParallel(slices.size(), [&](size_t index) {
    Slice& slice = slices[index];
    const StatusOr<SearchedFile> file = SearchedFile::Open(search.snapshot(), *slice.file, stop);
    NoteOutcome(search, file.ok() ? file->Fetch(pattern, slice.skip, slice.count, request.context,
                                                slice.hits)
                                  : file.status());
  });
  std::vector<GrepHit> page;
  for (Slice& slice : slices) {
    std::move(slice.hits.begin(), slice.hits.end(), std::back_inserter(page));
  }
  return page;
}

}  // namespace

StatusOr<GrepHits> Grep(Search& search, const LinePattern& pattern, const GrepRequest& request,
                        const Cancellation& cancellation) {
  GrepHits hits;
  std::vector<SnapshotFile> files = search.snapshot().Files(request.scope);
  const bool is_named = KindOfPath(search.snapshot(), request.scope) == PathKind::kFile;
  if (is_named) {
    files.resize(1, {request.scope});
  } else {
    if (files.empty() && !request.scope.empty()) files = WalkIgnoredFolder(search, request.scope);
    KeepTextFilesOf(request, files);
  }
  hits.files_in_scope = files.size();
  if (request.use_index && !is_named) DropFilesThatCannotMatch(search, pattern, files);
  hits.files_read = files.size();

  ASSIGN_OR_RETURN(const std::vector<Counted> counts, CountHits(search, pattern, files, is_named));
  for (const Counted& counted : counts) hits.total += counted.hits;
  hits.files_with_hits = counts.size();
  hits.page = FetchPage(search, pattern, request, counts,
                        search.ran_out_of_time() ? cancellation.Within(kGrace) : search.stop());
  return hits;
}

}  // namespace tandem
