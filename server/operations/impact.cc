#include <set>

#include "index/impact/related_tests.h"
#include "index/impact/relatives.h"
#include "index/impact/seeds.h"
#include "index/impact/test_command.h"
#include "index/lookup/listing.h"
#include "index/query/occurrences.h"
#include "index/roles/auxiliary.h"
#include "index/roles/test_files.h"
#include "protocol/api/read.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/lines.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

using Impact = api::Impact;

constexpr size_t kMostFiles = 100;
constexpr size_t kMostSeedsWithRelatives = 50;
constexpr size_t kMostTestsRead = 50;

// What a request starts from.
struct Start {
  std::string about;
  std::vector<Seed> seeds;
  // The source files that they are in.
  std::vector<std::string> files;
  // Tests that are themselves among what is asked about.
  std::vector<std::string> tests;
  // Files that a runner loads for all the tests in their folders.
  std::vector<std::string> set_ups;
  // Uses under this are no news.
  std::optional<std::string> inside;
};

void KeepFirstFiles(Context& context, std::vector<std::string>& paths) {
  if (paths.size() <= kMostFiles) return;
  context.MarkIncomplete(fmt::format("only {} of {} files were followed; pass a narrower path",
                                     kMostFiles, paths.size()));
  std::ranges::sort(paths, PathPrecedes);
  paths.resize(kMostFiles);
}

StatusOr<Start> StartOfTarget(Context& context, const Impact::Params& params) {
  ASSIGN_OR_RETURN(const Resolution resolution, ResolveTarget(context, params.target, params.path));
  RETURN_IF_ERROR(RequireOne(context, resolution));
  const Candidate& candidate = resolution.candidates.front();
  if (!IsCode(candidate.symbol.document->language())) {
    return Error(ErrorCode::kUnsupportedFormat,
                 "{} is data or prose, which code does not refer to by name; use grep",
                 api::ShownPath(candidate.symbol.path()));
  }
  WarnOfTemplates(context, candidate.symbol.name(), "");
  Start start{.seeds = {{candidate}}, .files = {candidate.symbol.path()}};
  for (const Symbol& declaration : candidate.declarations)
    start.files.push_back(declaration.path());
  return start;
}

StatusOr<Start> StartOfPath(Context& context, const std::string& scope) {
  Start start{.about = api::ShownPath(scope.empty() ? "." : scope), .inside = scope};
  std::vector<std::string> paths = SourcesIn(context.snapshot(), scope);
  KeepFirstFiles(context, paths);
  for (const std::string& path : paths) {
    const StatusOr<Outlined> file = context.search().Open(path);
    if (!file.ok() && path == scope) return file.status();
    if (!file.ok()) continue;
    start.files.push_back(path);
    if (HasTestName(path)) start.tests.push_back(path);
    if (IsCode(file->document->language())) {
      std::ranges::move(SeedsOfFile(context.search(), *file), std::back_inserter(start.seeds));
    }
  }
  return start;
}

StatusOr<Start> StartOfLines(Context& context, const std::string& path, const std::string& lines) {
  ASSIGN_OR_RETURN(const api::Read::LineSpan span, api::Read::Params{.lines = lines}.ParseLines());
  ASSIGN_OR_RETURN(const Outlined file, context.search().Open(path));
  const uint64_t total = file.document->lines().line_count();
  if (span.first > total) return NoSuchLine(path, total, span.first);
  Start start{.about = fmt::format("{}:{}-{}", api::ShownPath(path), span.first,
                                   std::min(span.last, total)),
              .files = {path}};
  if (IsCode(file.document->language())) {
    start.seeds = SeedsOfLines(context.search(), file, span.first - 1, span.last - 1);
  }
  return start;
}

StatusOr<Start> StartOfChanges(Context& context, const std::string& scope,
                               const std::string& base) {
  ASSIGN_OR_RETURN(const Changes changes,
                   FindChanges(context.snapshot(), context.stop(), base, scope));
  if (!changes.complete) context.MarkIncomplete("time ran out while comparing files with git");
  Start start{.about = changes.files.empty() ? "Nothing differs from " +
                                                   (base.empty() ? "HEAD" : EscapeControls(base))
                                             : Count(changes.files.size(), "changed file")};
  std::vector<std::string> paths;
  for (const ChangedFile& change : changes.files) {
    const bool is_code = IsCode(LanguageOfPath(change.path));
    if (is_code && context.snapshot().CheckAllowed(change.path).ok()) paths.push_back(change.path);
  }
  KeepFirstFiles(context, paths);
  for (const std::string& path : paths) {
    const ChangedFile& change = *changes.Find(path);
    const bool exists = change.kind != ChangedFile::Kind::kDeleted;
    if (exists) start.files.push_back(path);
    if (exists && HasTestName(path)) start.tests.push_back(path);
    if (NameOfFile(path) == "conftest.py") start.set_ups.push_back(path);
    StatusOr<std::vector<Seed>> seeds = SeedsOfChange(context.search(), change);
    if (!seeds.ok()) context.search().NoteFailure(seeds.status());
    if (seeds.ok()) std::ranges::move(*seeds, std::back_inserter(start.seeds));
  }
  std::ranges::stable_partition(start.seeds, &Seed::removed);
  return start;
}

template <class Item, class Make>
void Append(Impact::List<Item>& list, int64_t limit, const Make& make) {
  if (list.total++ < static_cast<size_t>(limit)) list.items.push_back(make());
}

void AddImports(Search& search, ModuleFinder& modules, const std::string& path, int64_t limit,
                Impact::Result& result) {
  const StatusOr<Outlined> file = search.Open(path);
  if (!file.ok()) return;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Import& import : file->outline->imports) {
    const std::vector<std::string>& files = modules.ModuleOf(*file, import).files;
    Impact::Imported imported{path, CollapseSpace(import.source.In(file->document->text())),
                              files.empty() ? "" : files.front()};
    if (seen.emplace(imported.specifier, imported.resolved_path).second) {
      Append(result.imports, limit, [&] { return imported; });
    }
  }
}

Impact::Reference ReferenceOf(const Reach& reach) {
  const Document& document = *reach.use.file.document;
  const std::optional<Symbol> enclosing = EnclosingSymbol(reach.use.file, reach.use.range.begin);
  return {.path = document.path(),
          .position = document.lines().PositionOf(reach.use.range.begin),
          .symbol = reach.symbol.QualifiedName(),
          .enclosing = enclosing ? enclosing->QualifiedName() : "",
          .via = reach.use.via,
          .context = ContextOf(document, reach.use.range),
          .depth = reach.depth,
          .certain = reach.proven,
          .of_removed = reach.of_removed};
}

// Best first: changed ones, those that references lead to, and then those that only look related.
std::vector<Impact::Test> TestsOf(Search& search, ModuleFinder& modules, const Start& start,
                                  const Callers& callers) {
  std::vector<Impact::Test> tests;
  std::set<std::string> seen;
  const auto add = [&](const std::string& path, std::string reason, bool certain) {
    // Where runners go by a file's name, one without it is a helper.
    const Language language = LanguageOfPath(path);
    const bool is_helper =
        (language == Language::kPython || language == Language::kGo) && !HasTestName(path);
    if (!is_helper && seen.insert(path).second) tests.push_back({path, std::move(reason), certain});
  };
  for (const std::string& path : start.tests)
    add(path, start.inside ? "is a test itself" : "has changed", true);
  for (const bool proven : {true, false}) {
    for (const Reach& reach : callers.reaches) {
      if (reach.proven != proven || !IsInTest(reach.use)) continue;
      add(reach.use.file.document->path(),
          fmt::format("{} {}{}", proven ? "uses" : "may use", reach.symbol.QualifiedName(),
                      reach.depth == 1 ? "" : fmt::format(", at depth {}", reach.depth)),
          proven);
    }
  }
  for (const std::string& set_up : start.set_ups) {
    for (const std::string& path : SourcesIn(search.snapshot(), std::string(ParentOf(set_up)))) {
      if (path.ends_with(".py")) add(path, "is set up by " + api::ShownPath(set_up), false);
    }
  }
  TestFinder finder(search, modules);
  // Importing a file says little about one of its symbols, unless nothing better is known.
  const bool wants_importers = tests.empty() || start.inside.has_value();
  for (const std::string& path : start.files) {
    const StatusOr<Outlined> file = search.Open(path);
    if (!file.ok() || HasTestName(path)) continue;
    for (const RelatedTest& test : finder.TestsOf(*file, {}, kMostTestsRead)) {
      const bool imports = test.reason == TestLink::kImport;
      if (test.named_alike || (imports && wants_importers)) {
        add(test.path,
            test.path == path ? "holds its own tests"
                              : fmt::format("{} {}", imports ? "imports" : "is named after",
                                            api::ShownPath(path)),
            false);
      }
    }
  }
  for (const std::string& path : tests.empty() ? start.files : std::vector<std::string>()) {
    for (const std::string& test : TestsThroughImporters(search, modules, path)) {
      add(test, fmt::format("imports {} by way of other files", api::ShownPath(path)), false);
    }
  }
  return tests;
}

std::string_view NameOf(Relative::Relation relation) {
  constexpr std::array kNames = {"extends", "implements", "overrides", "overridden_by",
                                 "implemented_by"};
  return kNames[static_cast<size_t>(relation)];
}

}  // namespace

StatusOr<Impact::Result> Handle(Context& context, const Impact::Params& params) {
  std::string scope;
  if (!params.target.given()) {
    // What a change has deleted is no longer there.
    ASSIGN_OR_RETURN(scope, params.changed ? context.ResolvePath(params.path)
                                           : context.ResolveExistingPath(params.path));
  }
  ASSIGN_OR_RETURN(const Start start, params.target.given() ? StartOfTarget(context, params)
                                      : params.changed ? StartOfChanges(context, scope, params.base)
                                      : !params.lines.empty()
                                          ? StartOfLines(context, scope, params.lines)
                                          : StartOfPath(context, scope));
  Search& search = context.search();
  ModuleFinder modules(search);
  Impact::Result result{.about = start.about};
  for (const Seed& seed : start.seeds) {
    Append(result.subjects, params.limit, [&] {
      return Impact::Subject{Describe(seed.candidate.symbol), seed.removed};
    });
  }

  const Callers callers = FindCallers(search, modules, start.seeds, static_cast<int>(params.depth));
  if (callers.symbols_left > 0) {
    context.MarkIncomplete(
        fmt::format("the uses of {} were not looked for; ask about less, or with a smaller depth",
                    Count(callers.symbols_left, "more symbol")));
  }
  for (const Reach& reach : callers.reaches) {
    const std::string& path = reach.use.file.document->path();
    if (reach.depth > params.depth || (start.inside && IsWithin(path, *start.inside))) continue;
    Append(result.references, params.limit, [&] {
      context.Shows(path);
      return ReferenceOf(reach);
    });
  }
  result.references.total += callers.uses_left;

  if (start.seeds.size() > kMostSeedsWithRelatives) {
    context.Warn(fmt::format("overrides and subtypes were looked for only for the first {} symbols",
                             kMostSeedsWithRelatives));
  }
  for (size_t i = 0; i < std::min(start.seeds.size(), kMostSeedsWithRelatives); ++i) {
    if (start.seeds[i].removed) continue;
    const Candidate& subject = start.seeds[i].candidate;
    for (const Relative& relative : FindRelatives(search, modules, subject)) {
      if (start.inside && IsWithin(relative.symbol.path(), *start.inside)) continue;
      Append(result.relatives, params.limit, [&] {
        return Impact::Relative{relative.symbol.path(),          relative.symbol.Line(),
                                relative.symbol.QualifiedName(), NameOf(relative.relation),
                                subject.symbol.QualifiedName(),  relative.proven};
      });
    }
  }

  std::set<std::string> importers;
  for (const std::string& path : start.files) {
    if (params.include_imports) AddImports(search, modules, path, params.limit, result);
    for (const Importer& importer : FindImporters(search, modules, path)) {
      if ((start.inside && IsWithin(importer.path, *start.inside)) ||
          !importers.insert(importer.path).second)
        continue;
      Append(result.importers, params.limit, [&] {
        return Impact::Importer{importer.path, importer.line};
      });
    }
  }

  std::vector<std::string> to_run;
  for (const Impact::Test& test : TestsOf(search, modules, start, callers)) {
    to_run.push_back(test.path);
    Append(result.tests, params.limit, [&] { return test; });
  }
  result.test_command = TestCommandFor(search, to_run);
  context.Searched("");
  return result;
}

}  // namespace tandem
