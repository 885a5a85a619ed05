// The modes of `context` that describe many files: overview, architecture and composition.
#include <algorithm>
#include <cmath>
#include <set>

#include "index/map/entry_points.h"
#include "index/query/definitions.h"
#include "index/rank/roles.h"
#include "index/store/terms.h"
#include "index/syntax/landmarks.h"
#include "index/syntax/tokens.h"
#include "protocol/base/strings.h"
#include "server/operations/context_pack.h"
#include "server/operations/skeleton_filter.h"

namespace tandem {
namespace {

using Fact = api::ContextPack::Fact;
using Section = api::ContextPack::Section;
using rank::RankedFile;

constexpr size_t kLeastSurveyed = 12;
constexpr size_t kMostSurveyed = 30;
constexpr size_t kMostEntryPoints = 4;
constexpr size_t kMostDetails = 8;
constexpr size_t kMostOfSection = 40;

// A survey needs breadth, so worth falls slowly with rank.
double WorthAt(size_t place) { return std::pow(0.95, place); }

std::vector<RankedFile> Surveyed(Pack& pack) {
  std::vector<RankedFile> files;
  for (const RankedFile& file : pack.files()) {
    if (files.size() >= (WeightOf(file) < 0.15 ? kLeastSurveyed : kMostSurveyed)) break;
    files.push_back(file);
  }
  return files;
}

void Add(Pack& pack, Fact fact) {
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

// With `programs_only`, libraries count only until a program has been found.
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
    Add(pack, std::move(fact));
    paths.push_back(std::move(path));
  }
  return paths;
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

// Routes, RPC methods, shared objects and tables.
std::vector<Fact> LandmarksOf(std::span<const RankedFile> files) {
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

bool HasMembers(SymbolKind kind) {
  return kind == SymbolKind::kClass || kind == SymbolKind::kStruct ||
         kind == SymbolKind::kInterface || kind == SymbolKind::kTrait || kind == SymbolKind::kEnum;
}

// Those whose names have the goal's words, then the longest at the top level, then members.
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

void AddChanged(Pack& pack, std::span<const RankedFile> files) {
  for (const RankedFile& file : files) {
    if (file.changed) Add(pack, {.section = Section::kChanged, .path = file.path(), .worth = 0.8});
  }
}

// By how many times each was counted.
std::vector<std::string> Commonest(const std::map<std::string, size_t>& counts) {
  std::vector<std::string> names;
  names.reserve(counts.size());
  for (const auto& [name, count] : counts) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(), [&](auto& name) { return counts.at(name); });
  return names;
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
    Add(pack, {Section::kServiceEdges, files[i].path(), 0, "", Commonest(targets), WorthAt(i)});
  }
  for (const std::string& folder : order) {
    Add(pack, {Section::kFolderEdges, api::ShownPath(folder) + '/', 0, "",
               Commonest(folders[folder]), 1.1});
  }
}

// The entry points, then the best files for the goal, then what the entry points import.
std::vector<RankedFile> Wiring(Pack& pack, const std::vector<std::string>& entry_points) {
  std::vector<RankedFile> files;
  const auto add = [&](const std::string& path, const std::string& importer) {
    if (files.size() == kMostSurveyed || !pack.Allows(path) ||
        std::ranges::count(files, path, &RankedFile::path) > 0) {
      return;
    }
    const StatusOr<Outlined> file = pack.context.search().Open(path);
    if (!file.ok()) return;
    files.push_back({*file, WorthAt(files.size()), rank::FindHits(pack.goal, *file->document),
                     pack.goal.MatchText(path)});
    files.back().imported_by = importer;
    files.back().entry_point = std::ranges::count(entry_points, path) > 0;
  };
  for (const std::string& path : entry_points) add(path, "");
  const size_t opened = files.size();
  for (size_t i = 0; i < std::min(pack.files().size(), kLeastSurveyed); ++i) {
    const RankedFile& file = pack.files()[i];
    if (opened == 0 || !file.hits.empty() || file.in_path != 0) add(file.path(), "");
  }
  for (size_t i = 0; i < opened; ++i) {
    const std::string importer = files[i].path();
    for (const std::string& path : rank::ImportedBy(pack.modules, files[i])) add(path, importer);
  }
  return files;
}

std::vector<Symbol> CalledInItsFile(const Symbol& caller) {
  const std::string_view body = caller.definition().extent.In(caller.document->text());
  std::vector<Symbol> callees;
  std::set<std::string_view> seen = {caller.name()};
  ForEachTerm(body, [&](std::string_view word) {
    if (*(word.data() + word.size()) != '(' || !seen.insert(word).second) return;
    for (const Symbol& callee : DefinitionsIn(caller, word)) {
      const Definition& definition = callee.definition();
      if (definition.kind == SymbolKind::kFunction && !definition.declaration_only)
        callees.push_back(callee);
    }
  });
  return callees;
}

// Every class has a constructor, and a method that starts something else is no start of its own.
bool IsEveryday(const Symbol& symbol) {
  constexpr uint32_t kAccessorLines = 5;
  const std::vector<std::string> parts = rank::PartsOf(symbol.name());
  const bool starts_or_stops =
      std::ranges::any_of(parts, [](auto& part) { return part == "start" || part == "stop"; });
  // `cloneInitOptions` only handles something that is named after a step.
  const bool handles_value =
      !parts.empty() &&
      syntax::IsOneOf(parts.front(), {"can", "clone", "copy", "find", "format", "get", "has", "is",
                                      "merge", "normalize", "should", "to", "validate"});
  return symbol.name() == "__init__" || handles_value ||
         (symbol.definition().kind == SymbolKind::kMethod && starts_or_stops &&
          ((parts.size() > 1 && parts.front() != "on") ||
           rank::LinesOf(symbol).size() <= kAccessorLines));
}

// Lists the steps of start-up and shutdown, and shows the bodies of the few that tell most.
void AddLifecycle(Pack& pack, std::span<const RankedFile> files) {
  constexpr size_t kMostBodies = 6;
  struct Step {
    Symbol symbol;
    size_t file;
    double worth;
  };
  std::vector<Step> steps;
  for (size_t i = 0; i < files.size(); ++i) {
    std::vector<Symbol> symbols = DefinitionsIn(files[i], "main");
    std::ranges::copy(DefinitionsIn(files[i], "Main"), std::back_inserter(symbols));
    if (files[i].entry_point && !symbols.empty())
      std::ranges::copy(CalledInItsFile(symbols.front()), std::back_inserter(symbols));
    const size_t mains = symbols.size();
    std::ranges::copy(CallablesOf(files[i], api::Skeleton::Mode::kLifecycle),
                      std::back_inserter(symbols));
    Fact fact{.section = Section::kLifecycle, .path = files[i].path(), .worth = WorthAt(i)};
    for (size_t j = 0; j < symbols.size(); ++j) {
      const Symbol& symbol = symbols[j];
      if (j >= mains &&
          (IsEveryday(symbol) || std::ranges::count(symbols, symbol.index, &Symbol::index) > 1))
        continue;
      fact.details.push_back(fmt::format("{} {}", symbol.QualifiedName(), symbol.Line() + 1));
      const bool leads = j < mains && (files[i].entry_point || !files[i].imported_by.empty());
      const double substance = std::min(1.0, rank::LinesOf(symbol).size() / 20.0);
      const double fit = pack.goal.MatchText(symbol.name()) != 0 ? 1 : 0.6;
      steps.push_back({symbol, i, leads ? 0.5 + WorthAt(i + 2 * j) : substance * fit * WorthAt(i)});
    }
    if (!fact.details.empty()) Add(pack, std::move(fact));
  }
  std::ranges::stable_sort(steps, std::greater(), &Step::worth);
  steps.resize(std::min(steps.size(), kMostBodies));
  std::ranges::stable_sort(steps, {}, &Step::file);
  for (const auto& [symbol, file, worth] : steps) {
    AddPassage(pack, files[file], {symbol, rank::LinesOf(symbol)}, pack.budget() / 4, worth);
    pack.result.items.back().reason = "looks like a step of start-up or shutdown";
  }
}

void AddOutsideModules(Pack& pack, const RankedFile& file, double worth) {
  Fact fact{.section = Section::kIntegrations, .path = file.path(), .worth = worth};
  for (const Import& import : file.outline->imports) {
    const std::string source(import.source.In(file.document->text()));
    if (std::ranges::count(fact.details, source) == 0 &&
        pack.modules.ModuleOf(file, import).external) {
      fact.details.push_back(source);
    }
  }
  if (!fact.details.empty()) Add(pack, std::move(fact));
}

}  // namespace

void PackOverview(Pack& pack) {
  const std::vector<RankedFile> files = Surveyed(pack);
  if (files.empty()) return;
  AddEntryPoints(pack, false);
  for (size_t i = 0; i < files.size(); ++i) {
    Fact fact{Section::kLayers, files[i].path(), 0, std::string(rank::LayerOf(files[i].path()))};
    fact.worth = 1.5 * WorthAt(i);
    for (const Symbol& symbol : MainSymbols(pack, files[i], 5, false)) {
      fact.details.push_back(symbol.QualifiedName());
    }
    Add(pack, std::move(fact));
  }
  // Each layer's files go together, and the layer of the best file first.
  const std::vector<Fact> by_rank = pack.result.facts;
  std::ranges::stable_sort(pack.result.facts, {}, [&](const Fact& fact) {
    return std::ranges::find(by_rank, fact.name, &Fact::name) - by_rank.begin();
  });
  pack.result.headline = fmt::format(
      "The {} nearest the goal, by the layer that each path suggests, with main symbols.",
      Count(files.size(), "file"));
  const std::vector<Fact> landmarks = LandmarksOf(files);
  std::vector<std::string> totals;
  for (const auto& [section, noun] : {std::pair(Section::kRoutes, "route"),
                                      {Section::kRpc, "RPC method"},
                                      {Section::kTables, "table"}}) {
    const size_t count = std::ranges::count(landmarks, section, &Fact::section);
    if (count > 0) totals.push_back(Count(count, noun));
  }
  if (!totals.empty()) pack.result.headline += fmt::format(" They hold {}.", Join(totals, ", "));
  AddChanged(pack, files);
  AddTestRelations(pack, 5, 1);
  pack.result.further_reads.push_back({"skeleton", files.front().path()});
}

void PackArchitecture(Pack& pack) {
  const std::vector<RankedFile> files = Surveyed(pack);
  if (files.empty()) return;
  pack.result.headline =
      fmt::format("How the {} nearest the goal fit together.", Count(files.size(), "file"));
  AddImportFlow(pack, files);
  for (size_t i = 0; i < files.size(); ++i) {
    for (const Symbol& type : MainSymbols(pack, files[i], i < 5 ? 3 : 1, true)) {
      constexpr size_t kMostBytes = 120;
      Add(pack, {Section::kTypes,
                 type.path(),
                 type.Line() + 1,
                 Abbreviate(type.Signature(), kMostBytes),
                 {},
                 WorthAt(i)});
    }
  }
  for (Fact& fact : LandmarksOf(files)) Add(pack, std::move(fact));
  AddChanged(pack, files);
  AddTestRelations(pack, 5, 1);
  pack.result.further_reads.push_back({"skeleton", files.front().path()});
}

void PackComposition(Pack& pack) {
  if (pack.files().empty()) return;
  const std::vector<RankedFile> files = Wiring(pack, AddEntryPoints(pack, true));
  pack.result.headline =
      fmt::format("How the program starts and is wired, from {}.", Count(files.size(), "file"));
  AddLifecycle(pack, files);
  for (size_t i = 0; i < files.size(); ++i) {
    const RankedFile& file = files[i];
    if (file.entry_point || rank::LayerOf(file.path()) == "integrations") {
      AddOutsideModules(pack, file, WorthAt(i));
    }
    if (rank::LayerOf(file.path()) == "background") {
      Fact job{.section = Section::kJobs, .path = file.path(), .worth = WorthAt(i)};
      for (const Symbol& symbol : MainSymbols(pack, file, 5, false)) {
        job.details.push_back(symbol.QualifiedName());
      }
      Add(pack, std::move(job));
    }
  }
  const size_t entry_points = std::ranges::count(files, true, &RankedFile::entry_point);
  AddImportFlow(pack, std::span(files).first(entry_points));
  std::erase_if(pack.result.facts,
                [](auto& fact) { return fact.section == Section::kFolderEdges; });
  for (Fact& fact : LandmarksOf(files)) {
    if (fact.section != Section::kTables) Add(pack, std::move(fact));
  }
}

}  // namespace tandem
