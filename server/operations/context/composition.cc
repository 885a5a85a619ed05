// The mode of `context` that tells how a program starts and is wired.
#include <algorithm>
#include <set>

#include "index/lookup/definitions.h"
#include "index/rank/roles.h"
#include "index/store/terms.h"
#include "protocol/base/strings.h"
#include "server/operations/context/facts.h"

namespace tandem {
namespace {

using Fact = api::ContextPack::Fact;
using Section = api::ContextPack::Section;
using rank::RankedFile;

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
bool IsFalseStep(const Symbol& symbol) {
  constexpr uint32_t kAccessorLines = 5;
  const std::vector<std::string> parts = rank::PartsOf(symbol.name());
  const bool starts_or_stops =
      std::ranges::any_of(parts, [](auto& part) { return part == "start" || part == "stop"; });
  // `cloneInitOptions` only handles something that is named after a step.
  const bool handles_value =
      !parts.empty() &&
      IsOneOf(parts.front(), {"can", "clone", "copy", "find", "format", "get", "has", "is", "merge",
                              "normalize", "should", "to", "validate"});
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
          (IsFalseStep(symbol) || std::ranges::count(symbols, symbol.index, &Symbol::index) > 1))
        continue;
      fact.details.push_back(fmt::format("{} {}", symbol.QualifiedName(), symbol.Line() + 1));
      const bool leads = j < mains && (files[i].entry_point || !files[i].imported_by.empty());
      const double substance = std::min(1.0, rank::LinesOf(symbol).size() / 20.0);
      const double fit = pack.goal.MatchText(symbol.name()) != 0 ? 1 : 0.6;
      steps.push_back({symbol, i, leads ? 0.5 + WorthAt(i + 2 * j) : substance * fit * WorthAt(i)});
    }
    if (!fact.details.empty()) AddFact(pack, std::move(fact));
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
  if (!fact.details.empty()) AddFact(pack, std::move(fact));
}

}  // namespace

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
      AddFact(pack, std::move(job));
    }
  }
  const size_t entry_points = std::ranges::count(files, true, &RankedFile::entry_point);
  AddImportFlow(pack, std::span(files).first(entry_points));
  std::erase_if(pack.result.facts,
                [](auto& fact) { return fact.section == Section::kFolderEdges; });
  for (Fact& fact : LandmarkFacts(files)) {
    if (fact.section != Section::kTables) AddFact(pack, std::move(fact));
  }
}

}  // namespace tandem
