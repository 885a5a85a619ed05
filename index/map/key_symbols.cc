#include "index/map/key_symbols.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "index/imports/project_files.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr int kRounds = 20;
constexpr double kDamping = 0.7;
// The share of all rank that starts at the entry points.
constexpr double kEntryShare = 0.15;
constexpr size_t kEntriesFavoured = 3;
// Beyond this, a larger definition is no more important.
constexpr double kAmpleBytes = 30000;
// What mostly tests and examples use is the public interface, and counts as at least this large.
constexpr size_t kInterfaceBytes = 4000;
// What a definition keeps of its score for each that was chosen from its file, and from its folder.
constexpr double kSameFile = 0.7;
constexpr double kSameFolder = 0.95;
constexpr size_t kConsideredForEach = 20;

// Tests and examples show what a project offers, so their uses count for something.
double VoiceOf(Standing standing) {
  return standing == Standing::kProduct ? 1 : standing == Standing::kBorrowed ? 0.05 : 0.3;
}

double WeightOf(const UseGraph::Use& use) { return 1 + std::log(use.count); }

double TotalWeightOf(const UseGraph::File& file) {
  double total = 0;
  for (const UseGraph::Use& use : file.uses) total += WeightOf(use);
  return total;
}

// PageRank, in which a file passes its rank to those whose definitions it uses.
std::vector<double> RankFiles(const UseGraph& graph, std::span<const EntryPoint> entries) {
  entries = entries.first(std::min(entries.size(), kEntriesFavoured));
  std::vector<double> start;
  std::vector<double> totals;
  for (const UseGraph::File& file : graph.files) {
    const bool is_entry = std::ranges::count(entries, file.document->path(), &EntryPoint::path) > 0;
    start.push_back(VoiceOf(file.standing) +
                    (is_entry ? kEntryShare * graph.files.size() / entries.size() : 0));
    totals.push_back(TotalWeightOf(file));
  }
  std::vector<double> ranks = start;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<double> next = start;
    for (size_t i = 0; i < graph.files.size(); ++i) {
      for (const UseGraph::Use& use : graph.files[i].uses) {
        next[graph.targets[use.target].file] += kDamping * ranks[i] * WeightOf(use) / totals[i];
      }
    }
    ranks = std::move(next);
  }
  return ranks;
}

// Rank alone would put first the small helpers that everything calls.
double SubstanceOf(const Symbol& symbol, size_t bytes) {
  const Definition& definition = symbol.definition();
  double substance = std::pow(std::min<double>(bytes, kAmpleBytes), 0.45);
  if (symbol.name() == StemOf(symbol.path())) substance *= 1.2;
  switch (definition.kind) {
    case SymbolKind::kInterface:
    case SymbolKind::kTrait:
      substance *= 1.5;
      break;
    case SymbolKind::kClass:
    case SymbolKind::kStruct:
      break;
    case SymbolKind::kConstant:
    case SymbolKind::kVariable:
      substance *= 0.5;
      break;
    default:
      substance *= 0.7;
  }
  const bool is_hidden = symbol.name().starts_with('_') ||
                         (symbol.document->language() == Language::kGo && !definition.exported);
  const std::string& place = symbol.path();
  const bool is_helper = std::ranges::any_of(
      std::initializer_list<std::string_view>{"util", "Util", "helper", "Helper", "compat",
                                              "internal/", "error", "Error", "exception",
                                              "Exception"},
      [&](std::string_view word) { return place.find(word) != place.npos; });
  return substance * (is_hidden ? 0.6 : 1) * (is_helper ? 0.6 : 1);
}

struct Scored : KeySymbol {
  double score;
};

std::vector<Scored> ScoreTargets(const UseGraph& graph, const std::vector<double>& ranks) {
  std::vector<double> flows(graph.targets.size());
  std::vector<size_t> users(graph.targets.size());
  std::vector<size_t> trials(graph.targets.size());
  for (size_t i = 0; i < graph.files.size(); ++i) {
    // The roots keep one great user, or one that uses little else, from outweighing many.
    const UseGraph::File& file = graph.files[i];
    const double voice = std::sqrt(ranks[i] * VoiceOf(file.standing) / (TotalWeightOf(file) + 10));
    for (const UseGraph::Use& use : file.uses) {
      flows[use.target] += voice * WeightOf(use);
      ++users[use.target];
      if (file.standing == Standing::kTrial) ++trials[use.target];
    }
  }
  Standing best = Standing::kBorrowed;
  for (const UseGraph::Target& target : graph.targets) {
    best = std::min(best, graph.files[target.file].standing);
  }
  std::vector<Scored> scored;
  for (size_t i = 0; i < graph.targets.size(); ++i) {
    const UseGraph::Target& target = graph.targets[i];
    const UseGraph::File& file = graph.files[target.file];
    if (file.standing != best) continue;
    // Where files do not use one another, substance decides.
    const double flow = flows[i] + 0.01 * std::sqrt(ranks[target.file]);
    const size_t bytes = std::max(target.bytes, 4 * trials[i] > 3 * users[i] ? kInterfaceBytes : 0);
    const Symbol symbol = {file, target.definition};
    scored.push_back({{symbol, users[i]}, std::pow(flow, 0.7) * SubstanceOf(symbol, bytes)});
  }
  return scored;
}

}  // namespace

std::vector<KeySymbol> FindKeySymbols(const UseGraph& graph, std::span<const EntryPoint> entries,
                                      size_t most) {
  std::vector<Scored> scored = ScoreTargets(graph, RankFiles(graph, entries));
  const size_t considered = std::min(scored.size(), most * kConsideredForEach);
  std::ranges::partial_sort(scored, scored.begin() + considered, std::greater(), &Scored::score);
  scored.resize(considered);

  std::vector<KeySymbol> chosen;
  while (chosen.size() < most && !scored.empty()) {
    chosen.push_back(*std::ranges::max_element(scored, {}, &Scored::score));
    const KeySymbol& last = chosen.back();
    // A namesake is most often the same thing for another platform, or its implementation.
    std::erase_if(scored, [&](const Scored& each) { return each.name() == last.name(); });
    for (Scored& each : scored) {
      if (each.document == last.document) each.score *= kSameFile;
      if (ParentOf(each.path()) == ParentOf(last.path())) each.score *= kSameFolder;
    }
  }
  return chosen;
}

}  // namespace tandem
