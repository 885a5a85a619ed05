// `context`: ranks the files for the goal, and has the mode pack them.
#include <algorithm>

#include "index/lookup/definitions.h"
#include "index/lookup/listing.h"
#include "index/query/fuzzy.h"
#include "protocol/base/strings.h"
#include "server/operations/context/pack.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

using Mode = api::ContextPack::Mode;
using Params = api::ContextPack::Params;

constexpr size_t kMostNamesakes = 5;
constexpr size_t kMostUnknownNames = 2;
constexpr size_t kMostDetailedFiles = 5;
constexpr size_t kMostExportsOfEach = 5;

bool IsSurvey(Mode mode) {
  return mode == Mode::kOverview || mode == Mode::kArchitecture || mode == Mode::kComposition;
}

// Outside git, only unsaved text counts as a change.
StatusOr<Changes> ChangesFor(Context& context, const Params& params, const std::string& scope) {
  StatusOr<Changes> changes = FindChanges(context.snapshot(), context.stop(), {}, scope);
  if (changes.ok()) {
    if (!changes->complete) context.MarkIncomplete("time ran out before all changes were found");
    return changes;
  }
  const bool any_unsaved =
      std::ranges::count(context.snapshot().buffers(), true, &JudgedBuffer::dirty) > 0;
  return params.changed_only && !any_unsaved ? changes : Changes();
}

rank::Request RequestFor(Pack& pack) {
  const Snapshot& snapshot = pack.context.snapshot();
  rank::Request request{.scope = pack.result.scope,
                        .files = snapshot.Files(pack.result.scope),
                        .changed = pack.changed,
                        .keep_unmatched = pack.params.changed_only || IsSurvey(pack.params.mode)};
  if (KindOfPath(snapshot, request.scope) == PathKind::kFile) {
    // A file that is named is looked at even if it is ignored.
    if (request.files.empty()) request.files = {{request.scope, LanguageOfPath(request.scope)}};
    request.keep_unmatched = true;
  }
  std::erase_if(request.files, [&](const SnapshotFile& file) {
    return file.language == Language::kNone || file.skip != Skip::kNone || !pack.Allows(file.path);
  });
  for (const JudgedBuffer& buffer : snapshot.buffers()) {
    request.open.insert(buffer.buffer->document()->path());
  }
  for (const Symbol& symbol : pack.requested) request.pinned.insert(symbol.path());
  return request;
}

std::string Suggesting(Context& context, std::string_view name, const std::string& scope) {
  const std::vector<std::string> near = NearNames(context.search(), name, scope);
  return fmt::format("{}{}", EscapeControls(Abbreviate(name, 80)),
                     near.empty() ? "" : " (near names: " + Join(near, ", ") + ")");
}

void FindRequested(Pack& pack) {
  for (const std::string& name : pack.params.symbols) {
    std::vector<Symbol> symbols = FindDefinitions(pack.context.search(), name, pack.result.scope);
    if (symbols.empty()) {
      pack.context.Warn("no symbol " + Suggesting(pack.context, name, pack.result.scope));
    } else if (symbols.size() > kMostNamesakes) {
      pack.context.Warn(fmt::format("{} has {} definitions, and {} are shown; qualify it",
                                    EscapeControls(name), symbols.size(), kMostNamesakes));
      symbols.resize(kMostNamesakes);
    }
    std::ranges::move(symbols, std::back_inserter(pack.requested));
  }
}

// A name that the goal spells and the code lacks is either new or misspelt.
void NoteUnknownNames(Pack& pack) {
  const rank::TermSet names = pack.files().empty()
                                  ? ~pack.goal.OfKind(rank::Term::Kind::kPair)
                                  : pack.goal.OfKind(rank::Term::Kind::kIdentifier);
  std::vector<std::string> unknown;
  for (size_t i = 0; i < pack.goal.terms().size() && unknown.size() < kMostUnknownNames; ++i) {
    if ((names & ~pack.ranking.found & rank::TermSet{1} << i) == 0) continue;
    unknown.push_back(Suggesting(pack.context, pack.goal.terms()[i].written, pack.result.scope));
  }
  if (!unknown.empty()) pack.context.Warn("no file searched has " + Join(unknown, " or "));
}

void ListWhatIsLeft(Pack& pack) {
  api::ContextPack::Result& result = pack.result;
  for (const std::string& path : pack.ranking.documents) {
    result.further_reads.push_back({"read", path});
  }
  if (pack.params.mode != Mode::kFull && pack.params.mode != Mode::kEditPrep) return;
  for (const rank::RankedFile& file : pack.files()) {
    if (std::ranges::count(result.items, file.path(), &api::ContextPack::Item::path) == 0) {
      result.lower_files.push_back(file.path());
    }
  }
  if (!result.lower_files.empty()) {
    result.further_reads.push_back({"skeleton", result.lower_files.front()});
  }
  const size_t matching = pack.ranking.matching_sources;
  result.unlisted_files = matching - std::min(matching, pack.ranking.sources.size());
}

api::ContextPack::Details DetailsOf(Pack& pack) {
  Search& search = pack.context.search();
  const std::vector<SnapshotFile> skipped = search.snapshot().SkippedSources(pack.result.scope);
  api::ContextPack::Details details{.matched = pack.ranking.found != 0,
                                    .skipped_files = skipped.size()};
  details.unparsed_files = std::ranges::count(skipped, Skip::kTimedOut, &SnapshotFile::skip);
  for (const rank::RankedFile& file : pack.files()) {
    if (pack.params.mode == Mode::kFull || details.files.size() == kMostDetailedFiles) break;
    api::ContextPack::RankedFile ranked{file.path(), file.outline->imports.size(),
                                        FindImporters(search, pack.modules, file.path()).size()};
    for (const Definition& definition : file.outline->definitions) {
      if (definition.exported && definition.parent == Definition::kNoParent &&
          ranked.exports.size() < kMostExportsOfEach) {
        ranked.exports.emplace_back(definition.name.In(file.document->text()));
      }
    }
    details.files.push_back(std::move(ranked));
  }
  return details;
}

}  // namespace

StatusOr<api::ContextPack::Result> Handle(Context& context, const Params& params) {
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  ASSIGN_OR_RETURN(const Changes changes, ChangesFor(context, params, scope));
  RETURN_IF_ERROR(context.Ignore(params.ignore));
  const rank::Goal goal(params.WholeGoal() + '\n' + Join(params.symbols, " "),
                        IsSurvey(params.mode));
  ModuleFinder modules(context.search());
  Pack pack{context, params, goal, modules, changes};
  pack.result = {.goal = params.WholeGoal(), .mode = params.mode, .scope = scope};
  for (const ChangedFile& file : changes.files) pack.changed.insert(file.path);
  for (const JudgedBuffer& buffer : context.snapshot().buffers()) {
    if (buffer.dirty) pack.changed.insert(buffer.buffer->document()->path());
  }
  for (const rank::Term& term : goal.terms()) {
    if (term.kind != rank::Term::Kind::kPair) pack.result.terms.push_back(term.written);
  }
  if (goal.overflowed()) {
    context.Warn(fmt::format("only the goal's first {} terms were used", rank::kMostTerms));
  }
  FindRequested(pack);
  const rank::Request request = RequestFor(pack);
  pack.ranking = rank::RankFiles(context.search(), modules, goal, request);

  constexpr std::array kPackers = {PackCode,        PackOverview,     PackEditPrep,
                                   PackComposition, PackArchitecture, PackTestImpact};
  kPackers[static_cast<size_t>(params.mode)](pack);
  std::ranges::stable_sort(pack.result.facts, {}, &api::ContextPack::Fact::section);
  ListWhatIsLeft(pack);
  if (params.details) pack.result.details = DetailsOf(pack);
  if (!request.files.empty()) NoteUnknownNames(pack);
  if (pack.files().empty()) {
    const bool has_code = std::ranges::any_of(request.files, IsCode, &SnapshotFile::language);
    pack.result.headline = has_code ? "No source file has the goal's words. Try others, or map."
                           : params.changed_only ? "No source file has changed."
                           : request.files.empty()
                               ? "No source files here."
                               : "No source files here; grep searches other text.";
    context.FoundNothingIn(scope);
  }
  context.Searched(scope);
  return std::move(pack.result);
}

}  // namespace tandem
