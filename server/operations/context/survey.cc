// The modes of `context` that describe many files: overview and architecture.
#include <algorithm>

#include "index/rank/roles.h"
#include "protocol/base/strings.h"
#include "server/operations/context/facts.h"
#include "server/operations/context/tests.h"

namespace tandem {
namespace {

using Fact = api::ContextPack::Fact;
using Section = api::ContextPack::Section;
using rank::RankedFile;

std::vector<RankedFile> Surveyed(Pack& pack) {
  std::vector<RankedFile> files;
  for (const RankedFile& file : pack.files()) {
    if (files.size() >= (WeightOf(file) < 0.15 ? kLeastSurveyed : kMostSurveyed)) break;
    files.push_back(file);
  }
  return files;
}

void AddChanged(Pack& pack, std::span<const RankedFile> files) {
  for (const RankedFile& file : files) {
    if (file.changed)
      AddFact(pack, {.section = Section::kChanged, .path = file.path(), .worth = 0.8});
  }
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
    AddFact(pack, std::move(fact));
  }
  // Each layer's files go together, and the layer of the best file first.
  const std::vector<Fact> by_rank = pack.result.facts;
  std::ranges::stable_sort(pack.result.facts, {}, [&](const Fact& fact) {
    return std::ranges::find(by_rank, fact.name, &Fact::name) - by_rank.begin();
  });
  pack.result.headline = fmt::format(
      "The {} nearest the goal, by the layer that each path suggests, with main symbols.",
      Count(files.size(), "file"));
  const std::vector<Fact> landmarks = LandmarkFacts(files);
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
      AddFact(pack, {Section::kTypes,
                     type.path(),
                     type.Line() + 1,
                     Abbreviate(type.Signature(), kMostBytes),
                     {},
                     WorthAt(i)});
    }
  }
  for (Fact& fact : LandmarkFacts(files)) AddFact(pack, std::move(fact));
  AddChanged(pack, files);
  AddTestRelations(pack, 5, 1);
  pack.result.further_reads.push_back({"skeleton", files.front().path()});
}

}  // namespace tandem
