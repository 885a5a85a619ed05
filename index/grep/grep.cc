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
// Of the texts that have hits. Other programs may write them before the page is fetched.
constexpr size_t kMostKeptBytes = 4 << 20;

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
  // The text that was counted, if there was room.
  DocumentPtr kept;
};

// The files that have hits, in the order of results.
StatusOr<std::vector<Counted>> CountHits(Search& search, const LinePattern& pattern,
                                         const std::vector<SnapshotFile>& files, bool is_named) {
  Gathered<Counted> gathered;
  Status refusal;
  std::atomic<size_t> bytes_with_hits = 0;
  search.snapshot().InParallel(files.size(), [&](size_t index) {
    if (search.OutOfTime()) return;
    Counted counted{&files[index]};
    const StatusOr<SearchedFile> file =
        SearchedFile::Open(search.snapshot(), files[index], search.stop());
    const Status outcome = file.ok() ? file->Count(pattern, counted.hits) : file.status();
    if (counted.hits > 0) {
      const DocumentPtr& document = file->document();
      if (document != nullptr && (bytes_with_hits += document->text().size()) <= kMostKeptBytes)
        counted.kept = document;
      gathered.Add(std::move(counted));
    }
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

// One file's part of a page.
struct Slice {
  const Counted* counted;
  uint64_t skip;
  uint64_t count;
  std::vector<GrepHit> hits;
};

Status FetchSlice(const Snapshot& snapshot, const LinePattern& pattern, uint64_t context,
                  const Cancellation& stop, Slice& slice) {
  const auto& [entry, counted, kept] = *slice.counted;
  const StatusOr<SearchedFile> file = kept != nullptr ? SearchedFile::Of(kept, snapshot, stop)
                                                      : SearchedFile::Open(snapshot, *entry, stop);
  uint64_t recounted = counted;
  if (file.ok()) {
    RETURN_IF_ERROR(file->Fetch(pattern, slice.skip, slice.count, context, slice.hits));
    // Not one that is streamed, which may be huge.
    if (kept == nullptr && file->document() != nullptr) {
      recounted = 0;
      RETURN_IF_ERROR(file->Count(pattern, recounted));
    }
  } else if (CodeOf(file.status()) != ErrorCode::kPathNotFound) {
    return file.status();
  }
  if (slice.hits.size() == slice.count && recounted == counted) return OkStatus();
  return Error(ErrorCode::kConflict, "{} changed during the search", entry->path);
}

std::vector<GrepHit> FetchPage(Search& search, const LinePattern& pattern,
                               const GrepRequest& request, const std::vector<Counted>& counts,
                               const Cancellation& stop) {
  std::vector<Slice> slices;
  uint64_t skip = request.offset;
  uint64_t wanted = request.limit;
  for (const Counted& counted : counts) {
    const uint64_t skipped = std::min(skip, counted.hits);
    const uint64_t count = std::min(wanted, counted.hits - skipped);
    if (count > 0) slices.push_back({&counted, skipped, count});
    skip -= skipped;
    wanted -= count;
  }
  search.snapshot().InParallel(slices.size(), [&](size_t index) {
    NoteOutcome(search,
                FetchSlice(search.snapshot(), pattern, request.context, stop, slices[index]));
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
