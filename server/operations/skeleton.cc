#include "index/lookup/listing.h"
#include "index/lookup/symbol.h"
#include "index/query/changes.h"
#include "index/roles/auxiliary.h"
#include "index/syntax/data.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/skeleton_file.h"

namespace tandem {
namespace {

using File = api::Skeleton::File;
using Params = api::Skeleton::Params;
using Result = api::Skeleton::Result;

// A folder's outline stops here even without a budget.
constexpr size_t kMostRows = 100'000;
// No row takes fewer tokens.
constexpr size_t kLeastTokensPerRow = 2;
constexpr size_t kFilesAtOnce = 32;

StatusOr<Changes> ChangesUnder(Context& context, const std::string& scope, const Params& params) {
  ASSIGN_OR_RETURN(Changes changes,
                   FindChanges(context.snapshot(), context.stop(), params.base, scope));
  if (!changes.complete) context.MarkIncomplete("time ran out while comparing files with git");
  const auto is_deleted = [](const ChangedFile& f) {
    return f.kind == ChangedFile::Kind::kDeleted;
  };
  if (const size_t deleted = std::ranges::count_if(changes.files, is_deleted); deleted > 0) {
    context.Warn(fmt::format("deleted: {}{}",
                             api::ShownPath(std::ranges::find_if(changes.files, is_deleted)->path),
                             deleted > 1 ? " and " + Count(deleted - 1, "more file") : ""));
  }
  if (changes.files.empty()) {
    context.Warn(fmt::format("{} has not changed since {}", api::ShownPath(scope),
                             params.base.empty() ? "HEAD" : EscapeControls(params.base)));
  }
  return changes;
}

// The folder's code, or its data and prose if it has no code. Product code comes before tests, and
// what is near the top before what is deep.
std::vector<std::string> RankedSources(const Snapshot& snapshot, const std::string& scope,
                                       const std::optional<Changes>& changes) {
  std::vector<SnapshotFile> files = snapshot.Files(scope);
  std::erase_if(files, [&](const SnapshotFile& file) {
    return (!IsCode(file.language) && !IsData(file.path)) || file.skip != Skip::kNone ||
           (changes && changes->Find(file.path) == nullptr);
  });
  const auto is_code = [](const SnapshotFile& file) { return IsCode(file.language); };
  if (std::ranges::any_of(files, is_code)) std::erase_if(files, std::not_fn(is_code));
  std::vector<std::tuple<bool, size_t, std::string>> ranked;
  ranked.reserve(files.size());
  for (const SnapshotFile& file : files) {
    ranked.emplace_back(IsAuxiliaryPath(file.path), std::ranges::count(file.path, '/'), file.path);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> paths;
  paths.reserve(ranked.size());
  for (auto& [is_auxiliary, depth, path] : ranked) paths.push_back(std::move(path));
  return paths;
}

// Nothing for a file that cannot be outlined.
std::vector<std::optional<File>> SkeletonsOf(Search& search, std::span<const std::string> paths,
                                             Params params) {
  params.offset = 0;
  std::vector<std::optional<File>> files(paths.size());
  search.snapshot().InParallel(paths.size(), [&](size_t i) {
    const StatusOr<Outlined> file = search.Open(paths[i]);
    if (!file.ok()) return search.NoteFailure(file.status());
    files[i] = SkeletonOf(search, *file, params, true);
  });
  return files;
}

void FillPage(Context& context, std::span<const std::string> paths, const Params& params,
              Result& result) {
  // Where files without a match are left out, the offset counts only those that have one.
  size_t to_skip = result.offset;
  if (!params.selective()) paths = paths.subspan(std::min(std::exchange(to_skip, 0), paths.size()));
  const size_t most_essential = context.budget().value_or(INT32_MAX) / kLeastTokensPerRow;
  size_t essential = 0;
  size_t rows = 0;
  const auto is_full = [&] {
    return essential > most_essential || rows > kMostRows ||
           params.max_files == std::ssize(result.files);
  };
  const auto stop_with = [&](size_t left) {
    result.omitted_files = left;
    result.omitted_files_unseen = params.selective();
  };
  while (!paths.empty()) {
    std::vector<std::optional<File>> files =
        SkeletonsOf(context.search(), paths.first(std::min(paths.size(), kFilesAtOnce)), params);
    if (context.search().OutOfTime()) return stop_with(paths.size());
    for (std::optional<File>& file : files) {
      paths = paths.subspan(1);
      if (!file || (params.selective() && file->rows.empty())) continue;
      if (to_skip > 0) {
        --to_skip;
        continue;
      }
      if (is_full()) return stop_with(paths.size() + 1);
      essential += 2 + std::ranges::count(file->rows, 0U, &api::Skeleton::Row::rank);
      rows += 1 + file->rows.size();
      context.Shows(file->path);
      result.files.push_back(*std::move(file));
    }
  }
}

}  // namespace

StatusOr<Result> Handle(Context& context, const Params& params) {
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  Result result{.is_folder = KindOfPath(context.snapshot(), scope) == PathKind::kFolder,
                .mode = params.mode,
                .lists_signatures = params.signatures,
                .offset = static_cast<size_t>(params.offset)};
  std::optional<Changes> changes;
  if (params.changed_only) {
    ASSIGN_OR_RETURN(changes, ChangesUnder(context, scope, params));
  }
  if (result.is_folder) {
    FillPage(context, RankedSources(context.snapshot(), scope, changes), params, result);
    context.Searched(scope);
    if (result.files.empty()) context.FoundNothingIn(scope);
    return result;
  }

  ASSIGN_OR_RETURN(Outlined file, context.search().Open(scope));
  if (IsData(scope) && file.outline->definitions.size() >= kMostKeys) {
    context.MarkIncomplete(fmt::format("past {} keys, only the top level is outlined", kMostKeys));
  }
  const bool is_left_out = changes && changes->files.empty();
  if (is_left_out) file.outline = std::make_shared<const Outline>();
  // An editor's outline is a tree of definitions, which routes would overlap.
  const bool with_landmarks = !is_left_out && context.caller().kind != Caller::Kind::kEditor;
  result.files.push_back(SkeletonOf(context.search(), file, params, with_landmarks));
  context.Shows(scope);
  return result;
}

}  // namespace tandem
