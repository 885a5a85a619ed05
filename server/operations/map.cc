#include <algorithm>

#include "index/lookup/listing.h"
#include "index/map/about.h"
#include "index/map/folders.h"
#include "index/map/key_symbols.h"
#include "index/query/symbol_id.h"
#include "protocol/base/strings.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

constexpr size_t kMostEntryPoints = 20;
constexpr size_t kMostHotFiles = 10;
// The same for every page, so that all are cut from one list.
constexpr size_t kRoomWhenPaged = 100;
// Keeps a multiple of the budget from overflowing.
constexpr int64_t kAmpleBudget = 1'000'000;

// The shortest name, as the others are translations or on some detail.
std::string ReadmeIn(const Census& census, std::string_view scope) {
  std::string readme;
  for (const CountedFile& file : census.files) {
    if (ParentOf(file.path) != scope) continue;
    const std::string name = ToLower(NameOfFile(file.path));
    const bool is_prose =
        IsOneOf(name.substr(name.rfind('.') + 1),
                {"readme", "md", "markdown", "mdx", "rst", "txt", "adoc", "rdoc", "org"});
    if (name.starts_with("readme") && is_prose &&
        (readme.empty() || file.path.size() < readme.size())) {
      readme = file.path;
    }
  }
  return readme;
}

std::vector<api::Map::HotFile> HotFilesOf(const UseGraph& graph) {
  std::vector<api::Map::HotFile> hot;
  for (const UseGraph::File& file : graph.files) {
    if (file.standing != Standing::kProduct || file.imports + file.imported_by == 0) continue;
    hot.push_back({file.document->path(), file.imports, file.imported_by});
  }
  std::ranges::stable_sort(hot, std::greater(),
                           [](const auto& file) { return file.imports + file.imported_by; });
  hot.resize(std::min(hot.size(), kMostHotFiles));
  return hot;
}

api::Map::KeySymbol Describe(const KeySymbol& symbol) {
  const Document& document = *symbol.document;
  const std::string doc = DocOf(document.language(), symbol.definition(), document.text());
  return {.name = std::string(symbol.name()),
          .kind = symbol.definition().kind,
          .file = symbol.path(),
          .line = symbol.Line(),
          .used_by = symbol.users,
          .detail = {{symbol.Signature(), GistOf(doc, symbol.name()), SymbolIdOf(symbol)}}};
}

void AddFolders(const Census& census, const api::Map::Params& params, api::Map::Result& result) {
  if (params.limit || params.offset > 0) result.offset = params.offset;
  const std::vector<TopFolder> folders = FindTopFolders(
      census, result.path, result.offset ? kRoomWhenPaged : api::Map::FoldersFor(result.budget));
  result.total_folders = folders.size();
  for (size_t i = params.offset; i < folders.size(); ++i) {
    if (params.limit == std::ssize(result.folders)) {
      result.omitted_folders = folders.size() - i;
      break;
    }
    result.folders.push_back({folders[i].path, folders[i].files, folders[i].symbols});
  }
}

}  // namespace

StatusOr<api::Map::Result> Handle(Context& context, const api::Map::Params& params) {
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  if (KindOfPath(context.snapshot(), scope) == PathKind::kFile) {
    return Error(ErrorCode::kInvalidInput, "{} is a file; map takes a folder, and skeleton a file",
                 EscapeControls(scope));
  }
  RETURN_IF_ERROR(context.Ignore(params.ignore));
  Search& search = context.search();
  ModuleFinder modules(search);
  ProjectFiles files(search);
  const Census census = TakeCensus(search, scope);
  const std::vector<EntryPoint> entries = RankEntryPoints(
      search, modules, census, scope, context.workspace().current_settings()->patterns.entry_points,
      kMostEntryPoints);
  const UseGraph graph = BuildUseGraph(search, modules, census, scope);

  api::Map::Result result{
      .root = context.workspace().root().path(),
      .path = scope,
      .readme = ReadmeIn(census, scope),
      .budget = std::min(context.budget().value_or(api::Map::kSpec.budget), kAmpleBudget),
      .languages = census.languages,
      .files = census.files.size(),
      .source_files = census.source_files,
      .symbols = census.symbols,
      .imports = census.imports,
      .resolved_imports = graph.resolved_imports,
      .exports = graph.exports,
      .hot_files = HotFilesOf(graph)};
  result.about = DescribeProject(files, scope, result.readme, entries);
  result.skipped_files =
      census.files.size() - std::ranges::count(census.files, Skip::kNone, &CountedFile::skip);
  if (graph.sampled_files) result.sample = {*graph.sampled_files, graph.imports};
  for (const EntryPoint& entry : entries) result.entry_points.push_back({entry.path, entry.reason});
  AddFolders(census, params, result);
  for (const KeySymbol& symbol :
       FindKeySymbols(graph, entries, api::Map::KeySymbolsFor(result.budget))) {
    result.key_symbols.push_back(Describe(symbol));
  }
  context.Searched(scope);
  if (census.files.empty()) context.FoundNothingIn(scope);
  return result;
}

}  // namespace tandem
