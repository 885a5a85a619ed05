#include "server/operations/context/facts.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "index/lookup/symbol.h"
#include "index/map/entry_points.h"
#include "index/syntax/landmarks.h"
#include "protocol/base/strings.h"
#include "server/operations/skeleton_filter.h"

namespace tandem {
namespace {

using Fact = api::ContextPack::Fact;
using Section = api::ContextPack::Section;
using rank::RankedFile;

constexpr size_t kMostEntryPoints = 4;
constexpr size_t kMostDetails = 8;
constexpr size_t kMostOfSection = 40;

bool HasMembers(SymbolKind kind) {
  return kind == SymbolKind::kClass || kind == SymbolKind::kStruct ||
         kind == SymbolKind::kInterface || kind == SymbolKind::kTrait || kind == SymbolKind::kEnum;
}

// By how many times each was counted.
std::vector<std::string> Commonest(const std::map<std::string, size_t>& counts) {
  std::vector<std::string> names;
  names.reserve(counts.size());
  for (const auto& [name, count] : counts) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(), [&](auto& name) { return counts.at(name); });
  return names;
}

}  // namespace

double WorthAt(size_t place) { return std::pow(0.95, place); }

void AddFact(Pack& pack, Fact fact) {
  if (fact.details.size() > kMostDetails + 1) {
    const size_t more = fact.details.size() - kMostDetails;
    fact.details.resize(kMostDetails);
    fact.details.push_back(fmt::format("{} more", more));
  }
  const size_t before = std::ranges::count(pack.result.facts, fact.section, &Fact::section);
  if (before == kMostOfSection) {
    ++pack.result.cut_lines;
    return;
  }
  // So that a budget leaves something of every section.
  fact.worth *= std::pow(0.95, before);
  pack.result.facts.push_back(std::move(fact));
}

std::vector<std::string> AddEntryPoints(Pack& pack, bool programs_only) {
  bool has_program = false;
  const auto settings = pack.context.workspace().current_settings();
  Search& search = pack.context.search();
  const std::string& scope = pack.result.scope;
  std::vector<std::string> paths;
  for (auto& [path, reason] :
       RankEntryPoints(search, pack.modules, TakeCensus(search, scope), scope,
                       settings->patterns.entry_points, kMostEntryPoints)) {
    const bool is_library = reason.starts_with("library");
    if (!pack.Allows(path) || (is_library && programs_only && has_program)) continue;
    has_program |= !is_library;
    Fact fact{.section = Section::kEntryPoints, .path = path, .worth = 1.2};
    if (!reason.empty()) fact.details.push_back(std::move(reason));
    AddFact(pack, std::move(fact));
    paths.push_back(std::move(path));
  }
  return paths;
}

void AddImportFlow(Pack& pack, std::span<const RankedFile> files) {
  std::map<std::string, std::map<std::string, size_t>> folders;
  std::vector<std::string> order;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string folder(ParentOf(files[i].path()));
    // Go imports a folder, not each file in it, so the folders' own edges say most of it.
    const bool is_go = files[i].document->language() == Language::kGo;
    std::map<std::string, size_t> targets;
    for (const std::string& path : rank::ImportedBy(pack.modules, files[i])) {
      if (ParentOf(path) != folder) {
        if (!folders.contains(folder)) order.push_back(folder);
        ++folders[folder][api::ShownPath(ParentOf(path)) + '/'];
      }
      const size_t place = std::ranges::find(files, path, &RankedFile::path) - files.begin();
      size_t& count = targets[is_go ? api::ShownPath(ParentOf(path)) + '/' : path];
      count = std::max(count, files.size() - place);
    }
    if (targets.empty() || (is_go && i >= kMostEntryPoints)) continue;
    AddFact(pack, {Section::kServiceEdges, files[i].path(), 0, "", Commonest(targets), WorthAt(i)});
  }
  for (const std::string& folder : order) {
    AddFact(pack, {Section::kFolderEdges, api::ShownPath(folder) + '/', 0, "",
                   Commonest(folders[folder]), 1.1});
  }
}

std::vector<Fact> LandmarkFacts(std::span<const RankedFile> files) {
  std::vector<Fact> facts;
  for (size_t i = 0; i < files.size(); ++i) {
    const Document& document = *files[i].document;
    for (Landmark& mark : FindLandmarks(document.language(), document.text(), *files[i].outline)) {
      Fact fact{.section = mark.kind == SymbolKind::kRoute   ? Section::kRoutes
                           : mark.kind == SymbolKind::kTable ? Section::kTables
                                                             : Section::kDependencies,
                .path = document.path(),
                .line = document.lines().LineOf(mark.place.begin) + 1,
                .name = std::move(mark.name),
                .worth = WorthAt(i)};
      if (!mark.source.empty()) fact.details.push_back(std::move(mark.source));
      if (fact.section == Section::kDependencies) {
        fact.details.emplace_back(mark.assigned ? "set" : "read");
      }
      facts.push_back(std::move(fact));
    }
    for (const Symbol& symbol : CallablesOf(files[i], api::Skeleton::Mode::kRpcApi)) {
      facts.push_back({Section::kRpc,
                       symbol.path(),
                       symbol.Line() + 1,
                       symbol.QualifiedName(),
                       {},
                       WorthAt(i)});
    }
  }
  return facts;
}

std::vector<Symbol> CallablesOf(const Outlined& file, api::Skeleton::Mode mode) {
  const std::vector<std::optional<size_t>> ranks = RankDefinitions(file, {.mode = mode}, 0);
  std::vector<Symbol> symbols;
  for (size_t i = 0; i < ranks.size(); ++i) {
    const Definition& definition = file.outline->definitions[i];
    if (ranks[i] && !definition.parameters.empty() && !definition.declaration_only &&
        !IsInlineTest({file, i})) {
      symbols.push_back({file, i});
    }
  }
  return symbols;
}

std::vector<Symbol> MainSymbols(const Pack& pack, const Outlined& file, size_t most,
                                bool types_only) {
  const std::vector<std::optional<size_t>> ranks = RankDefinitions(file, {.symbols_only = true}, 0);
  std::vector<std::tuple<double, size_t, int64_t, size_t>> order;
  for (size_t i = 0; i < ranks.size(); ++i) {
    const Symbol symbol{file, i};
    const SymbolKind kind = symbol.definition().kind;
    const double fit = NameFit(pack.goal.MatchIdentifier(symbol.name()), pack.ranking.weights);
    if (!ranks[i] || (*ranks[i] > 1 && fit == 0) || kind == SymbolKind::kNamespace ||
        kind == SymbolKind::kImpl || (types_only && !HasMembers(kind)) || IsInlineTest(symbol)) {
      continue;
    }
    order.emplace_back(-fit, *ranks[i], -int64_t{symbol.definition().extent.size()}, i);
  }
  std::ranges::sort(order);
  std::vector<Symbol> symbols;
  std::set<std::string_view> names;
  for (size_t i = 0; i < order.size() && symbols.size() < most; ++i) {
    Symbol symbol{file, std::get<3>(order[i])};
    if (names.insert(symbol.name()).second) symbols.push_back(std::move(symbol));
  }
  return symbols;
}

}  // namespace tandem
