#include "index/lookup/listing.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

constexpr int64_t kDefaultLimit = 1000;
constexpr size_t kMostOnDisk = 200'000;

// Each folder comes just before what it holds. Links are not followed.
Status ListDisk(Context& context, const std::string& folder, bool recursive,
                std::vector<Entry>& entries) {
  if (entries.size() > kMostOnDisk || context.stop().ShouldStop()) {
    return Error(ErrorCode::kLimitExceeded,
                 "there is too much to list, over {} entries; name a smaller folder",
                 entries.size());
  }
  for (const Entry& entry : ListIgnoredFolder(context.snapshot(), folder)) {
    entries.push_back(entry);
    if (recursive && entry.is_folder) RETURN_IF_ERROR(ListDisk(context, entry.path, true, entries));
  }
  return OkStatus();
}

StatusOr<std::vector<Entry>> EntriesOnDisk(Context& context, const std::string& path,
                                           const api::Files::Params& params) {
  if (!params.glob.empty()) return Error(ErrorCode::kInvalidInput, "pass glob or onDisk, not both");
  if (KindOfPath(context.snapshot(), path) == PathKind::kFile)
    return Error(ErrorCode::kInvalidInput, "{} is a file, not a folder", api::ShownPath(path));
  std::vector<Entry> entries;
  RETURN_IF_ERROR(ListDisk(context, path, params.recursive, entries));
  return entries;
}

std::vector<Entry> IndexedEntries(Context& context, const std::string& path,
                                  const api::Files::Params& params) {
  const Snapshot& snapshot = context.snapshot();
  std::vector<Entry> entries = params.glob.empty() ? ListFolder(snapshot, path, params.recursive)
                                                   : ListMatches(snapshot, path, params.glob);
  if (entries.empty() && params.glob.empty() && !path.empty()) {
    const bool is_file = KindOfPath(snapshot, path) == PathKind::kFile;
    entries = is_file ? std::vector<Entry>{{path}} : ListIgnoredFolder(snapshot, path);
    if (!entries.empty())
      context.Warn(
          is_file ? "this is not indexed: it is ignored, or not a regular file"
                  : "this folder is ignored, so it is not indexed and is listed one level deep");
  }

  if (entries.empty()) context.FoundNothingIn(path);
  return entries;
}

}  // namespace

StatusOr<api::Files::Result> Handle(Context& context, const api::Files::Params& params) {
  ASSIGN_OR_RETURN(const std::string path, context.ResolveExistingPath(params.path));
  ASSIGN_OR_RETURN(std::vector<Entry> entries, params.on_disk
                                                   ? EntriesOnDisk(context, path, params)
                                                   : IndexedEntries(context, path, params));

  const bool on_command_line = context.caller().kind == Caller::Kind::kCommandLine;
  const auto limit =
      static_cast<size_t>(params.limit.value_or(on_command_line ? INT64_MAX : kDefaultLimit));
  api::Files::Result result;
  result.offset = params.offset;
  result.total = entries.size();
  result.folder = path;
  for (size_t i = result.offset; i < entries.size() && result.size() < limit; ++i) {
    result.items.push_back(
        {std::move(entries[i].path), entries[i].is_folder, entries[i].is_symlink});
  }
  return result;
}

}  // namespace tandem
