#include "index/lookup/definitions.h"
#include "index/query/fuzzy.h"
#include "index/query/occurrences.h"
#include "index/query/uses.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/server_symbols.h"
#include "server/operations/skeleton_file.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

using Kind = api::Symbols::Kind;

// Of more uses than this, no language server is asked.
constexpr size_t kMostRefinedUses = 2000;

api::Symbols::Match MatchOf(const Symbol& symbol) {
  api::SymbolInfo info = Describe(symbol);
  const Range range = info.name_range;
  return {.kind = Kind::kDefinition,
          .file = symbol.path(),
          .range = range,
          .context = ContextOf(*symbol.document, symbol.definition().name),
          .symbol = std::move(info)};
}

api::Symbols::Match MatchOf(const JudgedUse& use, Kind wanted,
                            std::span<const Candidate> candidates) {
  const Document& document = *use.file.document;
  const std::optional<Symbol> enclosing = EnclosingSymbol(use.file, use.range.begin);
  return {
      .kind =
          use.import != nullptr && wanted != Kind::kReference ? Kind::kImport : Kind::kReference,
      .file = document.path(),
      .range = document.lines().RangeOf(use.range),
      .context = ContextOf(document, use.range),
      .certain = use.proven.has_value(),
      .enclosing = enclosing ? enclosing->QualifiedName() : "",
      .target =
          use.proven && candidates.size() > 1 ? candidates[*use.proven].symbol.QualifiedName() : "",
      .via = use.via,
      .module = use.import != nullptr ? std::string(use.import->source.In(document.text())) : "",
      .import_id = use.import != nullptr ? DescribeImport(*use.import, document).symbol_id : "",
      .reexported = use.import != nullptr && use.import->reexported,
      .by_server = use.by_server};
}

// What a request is about, before its uses are looked for.
struct Subject {
  std::string name;
  std::string scope;
  std::vector<Symbol> definitions;
  // What its uses are resolved against, wherever that is defined.
  std::vector<Candidate> candidates;
  // More than `definitions` holds, if a fuzzy search stopped after the page.
  size_t definition_count = 0;
  // False if they were reached from a use, by its name alone.
  bool certain = true;
  bool by_server = false;
};

StatusOr<Subject> SubjectOfTarget(Context& context, const api::Symbols::Params& params) {
  ASSIGN_OR_RETURN(const Resolution resolution, ResolveTarget(context, params.target, params.path));
  if (!params.any_candidate || resolution.name.empty())
    RETURN_IF_ERROR(RequireOne(context, resolution));
  Subject subject{.name = resolution.name,
                  .candidates = resolution.candidates,
                  .certain = !resolution.by_name_only,
                  .by_server = resolution.by_server};
  for (const auto& [symbol, declarations] : resolution.candidates) {
    subject.name = symbol.name();
    // No code refers to a key or a heading.
    if (!IsCode(symbol.document->language())) subject.scope = symbol.path();
    subject.definitions.push_back(symbol);
    subject.definitions.insert(subject.definitions.end(), declarations.begin(), declarations.end());
  }
  // Nothing tells where else a name that the workspace does not define means the same.
  if (resolution.candidates.empty()) subject.scope = params.path;
  return subject;
}

StatusOr<Subject> SubjectOfQuery(Context& context, const api::Symbols::Params& params) {
  Subject subject{.name = std::string(Trim(params.query))};
  ASSIGN_OR_RETURN(subject.scope, context.ResolveExistingPath(params.path));
  if (params.fuzzy) {
    FuzzyMatches matches =
        FindDefinitionsFuzzily(context.search(), subject.name, subject.scope,
                               params.offset + params.limit, params.kind == Kind::kExport);
    if (!matches.total_is_exact) context.Warn("total is a lower bound; a longer query narrows it");
    subject.definitions = std::move(matches.symbols);
    subject.definition_count = matches.total;
    return subject;
  }
  if (params.kind != Kind::kReference && params.kind != Kind::kImport) {
    subject.definitions = FindDefinitions(context.search(), subject.name, subject.scope);
  }
  if (params.kind != Kind::kDefinition) {
    const bool has_all = subject.scope.empty() && !subject.definitions.empty();
    std::vector<Symbol> all =
        has_all ? subject.definitions : FindDefinitions(context.search(), subject.name, "");
    // Those in an ignored file are found only by its path.
    if (all.empty()) all = subject.definitions;
    subject.candidates = GroupDeclarations(all);
  }
  return subject;
}

struct UsePage {
  std::vector<JudgedUse> page;
  size_t total = 0;
  size_t proven = 0;
};

StatusOr<UsePage> PageOfUses(Context& context, const UseQuery& query, size_t offset, size_t limit,
                             bool may_refine) {
  ModuleFinder modules(context.search());
  // A language server would bring back the imports and files that were asked to be left out.
  if (may_refine && query.candidates.size() == 1 &&
      IsServerRunning(context, query.candidates[0].symbol.path())) {
    const Uses ours = FindUses(context.search(), modules, query, 0, kMostRefinedUses);
    if (ours.total <= kMostRefinedUses) {
      ASSIGN_OR_RETURN(const std::vector<JudgedUse> all,
                       RefineUses(context, query.candidates[0], ours.page, query.scope,
                                  query.filter.references));
      const auto rest = std::span(all).subspan(std::min(offset, all.size()));
      const auto page = rest.first(std::min(limit, rest.size()));
      const size_t proven =
          std::ranges::count_if(all, [](const Use& use) { return use.proven.has_value(); });
      return UsePage{{page.begin(), page.end()}, all.size(), proven};
    }
  }
  Uses uses = FindUses(context.search(), modules, query, offset, limit);
  UsePage page{.total = uses.total, .proven = uses.proven};
  for (Use& use : uses.page) page.page.push_back({std::move(use)});
  return page;
}

}  // namespace

StatusOr<api::Symbols::Result> Handle(Context& context, const api::Symbols::Params& params) {
  RETURN_IF_ERROR(context.Ignore(params.ignore));
  ASSIGN_OR_RETURN(Subject subject, params.target.given() ? SubjectOfTarget(context, params)
                                                          : SubjectOfQuery(context, params));
  const Kind kind = params.kind;
  std::erase_if(subject.definitions, [&](const Symbol& symbol) {
    return kind == Kind::kReference || kind == Kind::kImport ||
           (kind == Kind::kExport && !symbol.definition().exported);
  });

  const auto limit = static_cast<size_t>(params.limit);
  api::Symbols::Result result;
  result.query = subject.name;
  result.offset = params.offset;
  result.total = std::max(subject.definition_count, subject.definitions.size());
  const size_t first = std::min<size_t>(result.offset, subject.definitions.size());
  result.items.resize(std::min(limit, subject.definitions.size() - first));
  context.snapshot().InParallel(result.size(), [&](size_t i) {
    api::Symbols::Match& match = result.items[i] = MatchOf(subject.definitions[first + i]);
    match.certain = subject.certain;
    match.by_server = subject.by_server;
  });
  if (!params.fuzzy && kind != Kind::kDefinition) {
    const bool references = kind == Kind::kAll || kind == Kind::kReference;
    const bool imports = params.include_imports || !references;
    const UseFilter filter{.references = references,
                           .imports = imports && kind != Kind::kExport,
                           .reexports = imports};
    const UseQuery query{.written = subject.name,
                         .candidates = subject.candidates,
                         .scope = subject.scope,
                         .filter = filter,
                         .modules_too = !params.target.given()};
    ASSIGN_OR_RETURN(
        const UsePage uses,
        PageOfUses(context, query, result.offset - std::min(result.offset, result.total),
                   limit - result.size(), imports && params.ignore.empty()));
    if (filter.references && context.caller().kind != Caller::Kind::kEditor)
      WarnOfTemplates(context, QualifiedName(subject.name).name, subject.scope);
    result.total += uses.total;
    result.proven_uses = uses.proven;
    result.possible_uses = uses.total - uses.proven;
    for (const JudgedUse& use : uses.page)
      result.items.push_back(MatchOf(use, kind, subject.candidates));
  }

  if (params.any_candidate && result.has_more()) {
    context.MarkIncomplete(
        fmt::format("only {} of {} references are shown", result.size(), result.total));
  }
  for (const api::Symbols::Match& match : result.items) context.Shows(match.file);
  context.Searched(subject.scope);
  if (result.total == 0) context.FoundNothingIn(subject.scope);
  if (result.total == 0 && !params.target.given() &&
      context.caller().kind != Caller::Kind::kEditor) {
    result.near_names = NearNames(context.search(), subject.name, subject.scope);
  }
  return result;
}

}  // namespace tandem
