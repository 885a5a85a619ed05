#include <algorithm>

#include "index/query/entry_points.h"
#include "index/query/listing.h"
#include "protocol/base/strings.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

constexpr size_t kMostEntryPoints = 20;
constexpr size_t kFolderDepth = 2;

// The folder of `path`, cut to kFolderDepth parts below `scope`.
std::string_view TopFolderOf(std::string_view path, std::string_view scope) {
  const std::string_view folder = ParentOf(path);
  size_t end = scope.size();
  for (size_t depth = 0; depth < kFolderDepth && end < folder.size(); ++depth)
    end = folder.find('/', end + 1);
  return folder.substr(0, end);
}

std::vector<api::Map::Folder> LargestFolders(const Census& census, std::string_view scope) {
  std::map<std::string_view, api::Map::Folder> by_path;
  for (const CountedFile& file : census.files) {
    api::Map::Folder& folder = by_path[TopFolderOf(file.path, scope)];
    ++folder.files;
    folder.symbols += file.counts.definitions;
  }
  std::vector<api::Map::Folder> folders;
  folders.reserve(by_path.size());
  for (const auto& [path, folder] : by_path)
    folders.push_back({std::string(path), folder.files, folder.symbols});
  // Code first: a folder of a thousand translations says little about a project.
  std::stable_sort(folders.begin(), folders.end(), [](const auto& a, const auto& b) {
    return std::pair(a.symbols, a.files) > std::pair(b.symbols, b.files);
  });
  return folders;
}

}  // namespace

StatusOr<api::Map::Result> Handle(Context& context, const api::Map::Params& params) {
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  if (KindOfPath(context.snapshot(), scope) == PathKind::kFile) {
    return Error(ErrorCode::kInvalidInput, "{} is a file; map takes a folder, and skeleton a file",
                 EscapeControls(scope));
  }
  const Census census = TakeCensus(context.search(), scope);
  api::Map::Result result{
      .root = context.workspace().root().path(),
      .path = scope,
      .languages = census.languages,
      .files = census.files.size(),
      .source_files = census.source_files,
      .symbols = census.symbols,
      .imports = census.imports,
      .entry_points = FindEntryPoints(context.search(), census, scope, kMostEntryPoints),
      .folders = LargestFolders(census, scope)};
  for (const CountedFile& file : census.files) {
    result.skipped_files += file.skip == Skip::kNone ? 0 : 1;
    if (result.readme.empty() && ParentOf(file.path) == scope &&
        ToLower(NameOfFile(file.path)).starts_with("readme")) {
      result.readme = file.path;
    }
  }
  context.Searched(scope);
  if (census.files.empty()) context.FoundNothingIn(scope);
  return result;
}

}  // namespace tandem
