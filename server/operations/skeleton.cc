#include "index/query/listing.h"
#include "index/query/symbol_id.h"
#include "protocol/base/hash.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

using Row = api::Skeleton::Row;

// Anything deeper is shown at this depth, which keeps the reply within any JSON parser's limit.
constexpr size_t kDeepestShown = 24;
// A folder's outline stops here even without a budget.
constexpr size_t kMostRows = 100'000;
// No row takes fewer tokens.
constexpr size_t kLeastTokensPerRow = 3;

api::SymbolInfo Describe(const Import& import, const Document& document) {
  const std::string& text = document.text();
  const ByteRange name = !import.alias.empty()  ? import.alias
                         : !import.name.empty() ? import.name
                                                : import.source;
  api::SymbolInfo info{.file = document.path(),
                       .name = std::string(name.In(text)),
                       .kind = SymbolKind::kImport,
                       .signature = CollapseSpace(Abbreviate(import.extent.In(text), 200)),
                       .name_range = document.lines().RangeOf(name),
                       .extent = document.lines().RangeOf(import.extent),
                       .exported = import.reexported,
                       .source = CollapseSpace(import.source.In(text))};
  info.symbol_id = FormatSymbolId(info.file, info.kind, info.name, info.extent,
                                  static_cast<uint32_t>(StableHash(info.signature)));
  return info;
}

bool IsShown(const Definition& definition, const Definition* parent,
             const api::Skeleton::Params& params) {
  const bool is_public = definition.visibility == Visibility::kPublic;
  if (!params.public_only)
    return params.include_private || definition.visibility != Visibility::kPrivate;
  if (definition.exported || definition.kind == SymbolKind::kImpl) return true;
  if (parent == nullptr) return is_public && !definition.owner.empty();
  if (definition.kind == SymbolKind::kProperty && parent->kind == SymbolKind::kMethod)
    return is_public;
  return is_public && parent->kind != SymbolKind::kFunction &&
         parent->kind != SymbolKind::kMethod && parent->kind != SymbolKind::kNamespace;
}

StatusOr<api::Skeleton::File> SkeletonOf(Context& context, const std::string& path,
                                         const api::Skeleton::Params& params) {
  ASSIGN_OR_RETURN(const Outlined outlined, context.search().Open(path));
  const Document& document = *outlined.document;
  const JudgedBuffer* buffer = context.snapshot().BufferAt(path);
  api::Skeleton::File file{.path = path,
                           .language = std::string(NameOf(document.language())),
                           .total_lines = document.lines().line_count(),
                           .unsaved = buffer != nullptr && buffer->dirty};
  const uint32_t start =
      document.lines().LineStart(std::clamp<int64_t>(params.start_line - 1, 0, INT32_MAX));
  for (const Import& import : outlined.outline->imports) {
    if (params.include_imports && import.extent.end > start &&
        (import.reexported || !params.public_only)) {
      file.rows.push_back({0, Describe(import, document)});
    }
  }

  const std::vector<Definition>& definitions = outlined.outline->definitions;
  const FileSymbolIds ids(outlined);
  // For each definition, its depth; nothing if it is hidden.
  std::vector<std::optional<size_t>> depths(definitions.size());
  for (Symbol symbol{outlined}; symbol.index < definitions.size(); ++symbol.index) {
    if (context.search().OutOfTime()) break;
    const int32_t parent = symbol.definition().parent;
    const bool nested = parent != Definition::kNoParent;
    if ((nested && !depths[parent]) || symbol.definition().extent.end <= start) continue;
    if (!IsShown(symbol.definition(), nested ? &definitions[parent] : nullptr, params)) continue;
    const size_t depth = nested ? std::min(depths[parent].value_or(0) + 1, kDeepestShown) : 0;
    depths[symbol.index] = depth;
    file.rows.push_back({depth, Describe(symbol, ids.Of(symbol))});
  }
  context.Shows(path);
  return file;
}

}  // namespace

StatusOr<api::Skeleton::Result> Handle(Context& context, const api::Skeleton::Params& params) {
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  api::Skeleton::Result result;
  result.is_folder = KindOfPath(context.snapshot(), scope) == PathKind::kFolder;
  if (!result.is_folder) {
    ASSIGN_OR_RETURN(result.files.emplace_back(), SkeletonOf(context, scope, params));
    return result;
  }

  const size_t most_rows =
      std::min<size_t>(kMostRows, context.budget().value_or(INT32_MAX) / kLeastTokensPerRow);
  size_t rows = 0;
  for (const std::string& path : SourcesIn(context.snapshot(), scope)) {
    if (rows > most_rows || context.search().OutOfTime()) {
      ++result.omitted_files;
      continue;
    }
    StatusOr<api::Skeleton::File> file = SkeletonOf(context, path, params);
    if (!file.ok()) {
      context.search().NoteFailure(file.status());
      continue;
    }
    rows += 1 + std::count_if(file->rows.begin(), file->rows.end(), [](const Row& row) {
              return row.symbol.kind != SymbolKind::kImport;
            });
    result.files.push_back(*std::move(file));
  }
  context.Searched(scope);
  if (result.files.empty()) context.FoundNothingIn(scope);
  return result;
}

}  // namespace tandem
