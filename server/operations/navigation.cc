// The ways from the symbol at an editor's cursor to other places.
#include <nlohmann/json.hpp>

#include "index/impact/callers.h"
#include "index/impact/calls.h"
#include "index/impact/relatives.h"
#include "protocol/base/strings.h"
#include "server/operations/editor_handlers.h"
#include "server/operations/language_servers.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

// A name that is matched by its spelling alone can have thousands of definitions.
constexpr size_t kMostCandidates = 50;
constexpr size_t kMostHighlights = 5000;

StatusOr<std::vector<Candidate>> CandidatesOf(Context& context, const api::TargetParams& target,
                                              const std::string& path) {
  ASSIGN_OR_RETURN(Resolution resolution, ResolveTarget(context, target, path));
  RETURN_IF_ERROR(RequireAny(context, resolution));
  if (resolution.candidates.size() > kMostCandidates) resolution.candidates.resize(kMostCandidates);
  return std::move(resolution.candidates);
}

// Its prototypes; else the members of interfaces that it stands in for; else itself.
std::vector<Symbol> DeclarationsOf(Search& search, const Candidate& candidate) {
  if (!candidate.declarations.empty() && !candidate.symbol.definition().declaration_only)
    return candidate.declarations;
  std::vector<Symbol> symbols;
  if (candidate.symbol.definition().kind == SymbolKind::kMethod) {
    ModuleFinder modules(search);
    for (const Relative& relative : FindRelatives(search, modules, candidate)) {
      if (relative.relation == Relative::Relation::kImplementedBy && relative.proven)
        symbols.push_back(relative.symbol);
    }
  }
  if (symbols.empty()) symbols.push_back(candidate.symbol);
  return symbols;
}

// What extends, implements or overrides it, and the body of a prototype.
std::vector<Symbol> ImplementationsOf(Search& search, const Candidate& candidate) {
  std::vector<Symbol> symbols;
  if (!candidate.declarations.empty()) {
    symbols = candidate.declarations;
    symbols.push_back(candidate.symbol);
    std::erase_if(symbols, [](auto& each) { return each.definition().declaration_only; });
  }
  ModuleFinder modules(search);
  std::vector<Relative> relatives = FindRelatives(search, modules, candidate);
  std::erase_if(relatives, [](const Relative& relative) {
    return relative.relation == Relative::Relation::kImplementedBy ||
           relative.relation == Relative::Relation::kOverriddenBy;
  });
  // A location cannot be marked as a guess, so what merely has the members is the last resort.
  const bool any_proven = std::ranges::any_of(relatives, &Relative::proven);
  for (const Relative& relative : relatives) {
    if (relative.proven || !any_proven) symbols.push_back(relative.symbol);
  }
  return symbols;
}

// None if no server is running, or it is late.
StatusOr<api::Counterparts::Result> PlacesByServer(Context& context, std::string_view method,
                                                   const api::Counterparts::Params& params) {
  ASSIGN_OR_RETURN(const std::string path, context.ResolvePath(params.path));
  ASSIGN_OR_RETURN(const DocumentPtr document, context.snapshot().Load(path));
  const Position position = document->lines().PositionOf(params.cursor.OffsetIn(document->lines()));
  ASSIGN_OR_RETURN(const ServerAnswer answer,
                   AskServer(context, document, method, AtPosition(position)));
  api::Counterparts::Result places;
  if (!answer.result.ok()) return places;
  for (const Place& place : PlacesIn(context, **answer.result))
    places.push_back({place.file, place.range});
  return places;
}

// Whether an assignment, or `++`, follows the name.
bool IsWritten(std::string_view text, ByteRange name) {
  std::string_view after = text.substr(name.end, 64);
  after.remove_prefix(std::min(after.find_first_not_of(" \t"), after.size()));
  if (after.starts_with("++") || after.starts_with("--;")) return true;
  if (after.starts_with("<=") || after.starts_with(">=")) return false;
  after.remove_prefix(std::min(after.find_first_not_of("+-*/%&|^<>:?"), after.size()));
  return after.starts_with('=') && !after.starts_with("==") && !after.starts_with("=>") &&
         !after.starts_with("=~");
}

api::Calls::Call CallOf(const CallGroup& group) {
  api::Calls::Call call{.certain = group.proven};
  for (const ByteRange site : group.sites)
    call.sites.push_back(group.document->lines().RangeOf(site));
  call.symbol = group.other ? Describe(*group.other)
                            : api::SymbolInfo{.file = group.document->path(),
                                              .name_range = call.sites.front(),
                                              .extent = call.sites.front()};
  return call;
}

}  // namespace

StatusOr<api::Counterparts::Result> Handle(Context& context,
                                           const api::Counterparts::Params& params) {
  const bool declarations = params.kind == api::Counterparts::Kind::kDeclarations;
  const char* method = declarations ? "textDocument/declaration" : "textDocument/implementation";
  ASSIGN_OR_RETURN(api::Counterparts::Result places, PlacesByServer(context, method, params));
  if (!places.empty()) return places;
  ASSIGN_OR_RETURN(const std::vector<Candidate> candidates,
                   CandidatesOf(context, params.cursor.AsTarget(), params.path));
  std::set<std::pair<std::string, size_t>> seen;
  for (const Candidate& candidate : candidates) {
    for (const Symbol& symbol : declarations ? DeclarationsOf(context.search(), candidate)
                                             : ImplementationsOf(context.search(), candidate)) {
      if (!seen.emplace(symbol.path(), symbol.index).second) continue;
      places.push_back({symbol.path(), symbol.document->lines().RangeOf(symbol.definition().name)});
    }
  }
  return places;
}

StatusOr<api::Highlights::Result> Handle(Context& context, const api::Highlights::Params& params) {
  using Kind = api::Highlights::Kind;
  ASSIGN_OR_RETURN(const Resolution resolution,
                   ResolveTarget(context, params.cursor.AsTarget(), params.path));
  if (resolution.name.empty()) return api::Highlights::Result();
  ASSIGN_OR_RETURN(const std::string path, context.ResolvePath(params.path));
  std::map<Range, Kind> found;
  for (const Candidate& candidate : resolution.candidates) {
    std::vector<Symbol> symbols = candidate.declarations;
    symbols.push_back(candidate.symbol);
    for (const Symbol& symbol : symbols) {
      if (symbol.path() != path) continue;
      found[symbol.document->lines().RangeOf(symbol.definition().name)] =
          resolution.by_name_only ? Kind::kPossible : Kind::kWrite;
    }
  }
  ModuleFinder modules(context.search());
  const Uses uses = FindUses(context.search(), modules,
                             {.written = resolution.name,
                              .candidates = resolution.candidates,
                              .scope = path,
                              .filter = {.references = true, .imports = true}},
                             0, kMostHighlights);
  for (const Use& use : uses.page) {
    const Document& document = *use.file.document;
    found.try_emplace(document.lines().RangeOf(use.range),
                      !use.proven || resolution.by_name_only  ? Kind::kPossible
                      : IsWritten(document.text(), use.range) ? Kind::kWrite
                                                              : Kind::kRead);
  }
  api::Highlights::Result highlights;
  for (const auto& [range, kind] : found) highlights.push_back({range, kind});
  return highlights;
}

StatusOr<api::Renamable::Result> Handle(Context& context, const api::Renamable::Params& params) {
  ASSIGN_OR_RETURN(const Resolution resolution,
                   ResolveTarget(context, params.cursor.AsTarget(), params.path));
  // A server may know a definition that we do not.
  if (!resolution.origin || !IsServerRunning(context, params.path))
    RETURN_IF_ERROR(RequireAny(context, resolution));
  return api::Renamable::Result{resolution.name, resolution.origin.value_or(Range())};
}

StatusOr<api::Calls::Result> Handle(Context& context, const api::Calls::Params& params) {
  using Direction = api::Calls::Direction;
  ASSIGN_OR_RETURN(const std::vector<Candidate> candidates,
                   CandidatesOf(context, params.target, params.path));
  Search& search = context.search();
  api::Calls::Result calls;
  for (const Candidate& candidate : candidates) {
    const Symbol& symbol = candidate.symbol;
    if (params.direction == Direction::kNone) {
      if (IsCallable(symbol)) calls.push_back({Describe(symbol)});
      continue;
    }
    for (const CallGroup& group : params.direction == Direction::kIncoming
                                      ? CallsTo(search, CandidateOf(search, symbol))
                                      : CallsFrom(search, symbol)) {
      calls.push_back(CallOf(group));
    }
  }
  return calls;
}

}  // namespace tandem
