#include "index/query/listing.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

constexpr int64_t kDefaultLimit = 1000;

}  // namespace

StatusOr<api::Files::Result> Handle(Context& context, const api::Files::Params& params) {
  ASSIGN_OR_RETURN(const std::string path, context.ResolveExistingPath(params.path));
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

  const bool on_command_line = context.caller().kind == Caller::Kind::kCommandLine;
  const auto limit =
      static_cast<size_t>(params.limit.value_or(on_command_line ? INT64_MAX : kDefaultLimit));
  api::Files::Result result;
  result.offset = params.offset;
  result.total = entries.size();
  for (size_t i = result.offset; i < entries.size() && result.size() < limit; ++i) {
    result.items.push_back(
        {std::move(entries[i].path), entries[i].is_folder, entries[i].is_symlink});
  }
  return result;
}

}  // namespace tandem
