#include "index/query/fuzzy.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "index/query/definitions.h"
#include "index/query/listing.h"
#include "index/query/name_scores.h"
#include "index/store/terms.h"

namespace tandem {
namespace {

constexpr size_t kBlocksPerTask = 256;
constexpr size_t kMostRankedNames = 20'000;
// Names beyond the page that are looked up only to make the total exact.
constexpr size_t kMostCountedNames = 300;
// Up to here, reading a folder's own outlines beats ranking the whole workspace's names.
constexpr size_t kMostFilesReadDirectly = 200;
constexpr size_t kNearNamesShown = 5;
constexpr auto kNearNamesPatience = std::chrono::milliseconds(300);

using ScoredName = std::pair<uint32_t, std::string>;

void KeepBest(std::vector<ScoredName>& names, size_t count) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  if (names.size() > count) names.resize(count);
}

// The names under one scope that a scorer accepts, best first, and the way to their definitions.
class RankedNames {
 public:
  template <class Scorer>
  RankedNames(Search& search, const std::string& scope, const Scorer& scorer, size_t most)
      : search_(search), scope_(scope) {
    Gathered<std::pair<uint32_t, Symbol>> direct;
    const auto score_file = [&](const Outlined& file) {
      Scorer score = scorer;
      for (size_t index = 0; index < file.outline->definitions.size(); ++index) {
        const Definition& definition = file.outline->definitions[index];
        const std::optional<uint32_t> fit = score(definition.name.In(file.document->text()));
        if (fit && definition.kind != SymbolKind::kImpl) direct.Add({*fit, {file, index}});
      }
    };
    const std::vector<std::string> sources =
        scope.empty() ? std::vector<std::string>() : SourcesIn(search.snapshot(), scope);
    uses_store_ = scope.empty() || sources.size() > kMostFilesReadDirectly;
    if (uses_store_) {
      search.ForEachUnindexed(scope, score_file);
      ScoreStore(scorer, most);
    } else {
      search.ForEachOf(sources, {}, score_file);
    }
    for (auto& [score, symbol] : direct.Take()) {
      names_.emplace_back(score, CutTerm(symbol.name()));
      direct_[names_.back().second].push_back(std::move(symbol));
    }
    KeepBest(names_, most);
  }

  // Some may have no definition left.
  const std::vector<ScoredName>& names() const { return names_; }

  size_t CountOf(const std::string& name) const {
    size_t count = direct_.contains(name) ? direct_.at(name).size() : 0;
    ForEachStored(name,
                  [&](const std::string& /*path*/, uint32_t definitions) { count += definitions; });
    return count;
  }

  std::vector<Symbol> SymbolsOf(const std::string& name) const {
    Gathered<Symbol> found;
    if (direct_.contains(name)) {
      for (const Symbol& symbol : direct_.at(name)) found.Add(symbol);
    }
    std::vector<std::string> paths;
    ForEachStored(name, [&](std::string path, uint32_t) { paths.push_back(std::move(path)); });
    search_.ForEachOf(paths, name, [&](const Outlined& file) {
      for (size_t index = 0; index < file.outline->definitions.size(); ++index) {
        const Definition& definition = file.outline->definitions[index];
        if (definition.kind != SymbolKind::kImpl &&
            CutTerm(definition.name.In(file.document->text())) == name) {
          found.Add({file, index});
        }
      }
    });
    std::vector<Symbol> symbols = found.Take();
    SortSymbols(symbols);
    return symbols;
  }

 private:
  template <class Scorer>
  void ScoreStore(const Scorer& scorer, size_t most) {
    std::vector<SegmentBlock> blocks;
    search_.snapshot().WithStore(
        [&](const StoreReader& store) { blocks = store.Blocks(Dictionary::kNames); });
    std::mutex mutex;
    std::atomic<uint32_t> worst_kept = UINT32_MAX;
    search_.snapshot().InParallel(blocks.size() / kBlocksPerTask + 1, [&](size_t task) {
      Scorer score = scorer;
      std::vector<ScoredName> found;
      const size_t end = std::min(blocks.size(), (task + 1) * kBlocksPerTask);
      for (size_t block = task * kBlocksPerTask; block < end; ++block) {
        for (BlockReader reader(blocks[block].bytes); reader.Next();) {
          const std::optional<uint32_t> fit = score(reader.term(), reader.shared());
          if (fit && *fit <= worst_kept) found.emplace_back(*fit, reader.term());
        }
      }
      const std::lock_guard lock(mutex);
      std::move(found.begin(), found.end(), std::back_inserter(names_));
      if (names_.size() > 2 * most) {
        KeepBest(names_, most);
        if (names_.size() == most) worst_kept = names_.back().first;
      }
    });
  }

  void ForEachStored(const std::string& name,
                     const std::function<void(std::string, uint32_t)>& visit) const {
    if (!uses_store_) return;
    search_.snapshot().WithStore([&](const StoreReader& store) {
      for (const TermHit& hit : store.Definers(name)) {
        for (std::string& path : search_.snapshot().PathsOf(store, hit.content, scope_)) {
          visit(std::move(path), hit.count);
        }
      }
    });
  }

  Search& search_;
  const std::string& scope_;
  bool uses_store_ = false;
  std::vector<ScoredName> names_;
  absl::flat_hash_map<std::string, std::vector<Symbol>> direct_;
};

}  // namespace

FuzzyMatches FindDefinitionsFuzzily(Search& search, std::string_view pattern,
                                    const std::string& scope, size_t wanted, bool exported_only) {
  const QualifiedName written(pattern);
  const RankedNames ranked(search, scope, FuzzyScorer(written.name), kMostRankedNames);
  FuzzyScorer qualified_scorer(Join(written.qualifiers, ".") + '.' + written.name);
  const bool filtered = exported_only || !written.qualifiers.empty();
  const auto is_filtered_out = [&](const Symbol& symbol) {
    return (exported_only && !symbol.definition().exported) ||
           !(written.QualifiersFit(symbol) || qualified_scorer(symbol.QualifiedName()));
  };

  FuzzyMatches matches{.total_is_exact = ranked.names().size() < kMostRankedNames};
  size_t counted = 0;
  for (const auto& [score, name] : ranked.names()) {
    const bool page_is_full = matches.symbols.size() > wanted;
    if (search.OutOfTime() || (page_is_full && ++counted > kMostCountedNames)) {
      matches.total_is_exact = false;
      break;
    }
    if (page_is_full && !filtered) {
      matches.total += ranked.CountOf(name);
      continue;
    }
    std::vector<Symbol> symbols = ranked.SymbolsOf(name);
    std::erase_if(symbols, is_filtered_out);
    matches.total += symbols.size();
    if (!page_is_full)
      std::move(symbols.begin(), symbols.end(), std::back_inserter(matches.symbols));
  }
  return matches;
}

std::vector<std::string> NearNames(const Search& search, std::string_view name,
                                   const std::string& scope) {
  // A search of its own: suggestions that are partial do not make the answer partial.
  Search aside(search.snapshot(), search.stop(), kNearNamesPatience);
  const QualifiedName written(name);
  const RankedNames ranked(aside, scope, NearScorer(written.name), kMostCountedNames);
  std::vector<std::string> near;
  for (const auto& [score, candidate] : ranked.names()) {
    if (near.size() >= kNearNamesShown) break;
    if (candidate != written.name) {
      if (ranked.CountOf(candidate) > 0) near.push_back(candidate);
      continue;
    }
    // The name is right and its qualifier is not.
    for (const Symbol& symbol : ranked.SymbolsOf(candidate)) {
      std::string qualified = symbol.QualifiedName();
      const bool is_new = qualified != name && std::count(near.begin(), near.end(), qualified) == 0;
      if (is_new && near.size() < kNearNamesShown) near.push_back(std::move(qualified));
    }
  }
  return near;
}

}  // namespace tandem
