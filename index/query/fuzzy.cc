#include "index/query/fuzzy.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bitset>
#include <functional>

#include "index/lookup/definitions.h"
#include "index/lookup/listing.h"
#include "index/query/name_scan.h"
#include "index/roles/auxiliary.h"

namespace tandem {
namespace {

constexpr size_t kMostRankedNames = 20'000;
// Names beyond the page that are looked up only to make the total exact.
constexpr size_t kMostCountedNames = 300;
// Room for names that turn out to have no definition left, or none in the scope.
constexpr size_t kSpareNames = 100;
// Up to here, reading a folder's own outlines beats ranking the whole workspace's names.
constexpr size_t kMostFilesReadDirectly = 200;
constexpr size_t kNearNamesShown = 5;
constexpr auto kNearNamesPatience = std::chrono::milliseconds(300);

// In the order of PathPrecedes, but judging each path only once.
void KeepFirst(std::vector<std::string>& paths, size_t count) {
  const auto auxiliary = std::ranges::partition(paths, std::not_fn(IsAuxiliaryPath)).begin();
  std::sort(paths.begin(), auxiliary);
  std::sort(auxiliary, paths.end());
  paths.resize(count);
}

// The store also has the names of other folders, and of texts that no file holds any more. Telling
// those apart takes time, but there may be enough of them to crowd out all the others.
enum class Candidates { kStored, kPresent };

ContentFilter PresentIn(const Snapshot& snapshot, const std::string& scope) {
  return [&snapshot, &scope,
          known = absl::flat_hash_map<ContentId, bool>()](ContentId content) mutable {
    const auto [entry, is_new] = known.try_emplace(content);
    bool& is_present = entry->second;
    if (!is_new) return is_present;
    snapshot.WithStore([&](const StoreReader& store) {
      is_present = !snapshot.PathsOf(store, content, scope).empty();
    });
    return is_present;
  };
}

// The names under one scope that a scorer accepts, best first, and the way to their definitions.
class RankedNames {
 public:
  template <class Scorer>
  RankedNames(Search& search, const std::string& scope, const Scorer& scorer, size_t most,
              Candidates candidates)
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
    if (scope.empty() || sources.size() > kMostFilesReadDirectly) {
      search.ForEachUnindexed(scope, score_file);
      names_ =
          BestStoredNames(search.snapshot(), scorer, most,
                          candidates == Candidates::kPresent ? PresentIn(search.snapshot(), scope)
                                                             : ContentFilter());
    } else {
      search.ForEachOf(sources, {}, score_file);
    }
    for (auto& [score, symbol] : direct.Take()) {
      names_.push_back({score, std::string(CutTerm(symbol.name()))});
      direct_[names_.back().name].push_back(std::move(symbol));
    }
    KeepBest(names_, most);
  }

  // Some may have no definition left.
  std::span<const ScoredName> names() const { return names_; }

  size_t CountOf(const ScoredName& name) const {
    size_t count = direct_.contains(name.name) ? direct_.at(name.name).size() : 0;
    ForEachStored(name,
                  [&](const std::string& /*path*/, uint32_t definitions) { count += definitions; });
    return count;
  }

  // For each of `names`, its symbols in order; those of its first `most_files` files at least.
  // A file is read once, however many of the names it defines.
  std::vector<std::vector<Symbol>> SymbolsOf(std::span<const ScoredName> names,
                                             size_t most_files = SIZE_MAX) const {
    std::vector<std::vector<Symbol>> symbols(names.size());
    absl::flat_hash_map<std::string_view, size_t> places;
    std::bitset<kMaxTermBytes + 1> sizes;
    std::vector<std::string> paths;
    for (size_t i = 0; i < names.size(); ++i) {
      places[names[i].name] = i;
      sizes.set(names[i].name.size());
      if (direct_.contains(names[i].name)) symbols[i] = direct_.at(names[i].name);
      std::vector<std::string> own;
      ForEachStored(names[i], [&](std::string path, uint32_t) { own.push_back(std::move(path)); });
      if (own.size() > most_files) KeepFirst(own, most_files);
      std::ranges::move(own, std::back_inserter(paths));
    }
    std::ranges::sort(paths);
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());

    Gathered<std::pair<size_t, Symbol>> found;
    search_.ForEachOf(paths, {}, [&](const Outlined& file) {
      for (size_t index = 0; index < file.outline->definitions.size(); ++index) {
        const Definition& definition = file.outline->definitions[index];
        const std::string_view name = CutTerm(definition.name.In(file.document->text()));
        if (!sizes[name.size()] || definition.kind == SymbolKind::kImpl) continue;
        if (const auto place = places.find(name); place != places.end()) {
          found.Add({place->second, {file, index}});
        }
      }
      // Whoever shows a symbol needs these, and here that work is shared between threads.
      file.document->lines();
    });
    for (auto& [place, symbol] : found.Take()) symbols[place].push_back(std::move(symbol));
    for (std::vector<Symbol>& namesakes : symbols) SortSymbols(namesakes);
    return symbols;
  }

 private:
  void ForEachStored(const ScoredName& name,
                     const std::function<void(std::string, uint32_t)>& visit) const {
    search_.snapshot().WithStore([&](const StoreReader& store) {
      for (const TermHit& hit : name.definers) {
        for (std::string& path : search_.snapshot().PathsOf(store, hit.content, scope_)) {
          visit(std::move(path), hit.count);
        }
      }
    });
  }

  Search& search_;
  const std::string& scope_;
  std::vector<ScoredName> names_;
  absl::flat_hash_map<std::string, std::vector<Symbol>> direct_;
};

using SymbolFilter = std::function<bool(const Symbol&)>;

// Moves on through `names` until `matches` has more than `wanted` symbols.
void FillPage(Search& search, const RankedNames& ranked, const SymbolFilter& is_unwanted,
              size_t wanted, std::span<const ScoredName>& names, FuzzyMatches& matches) {
  while (!names.empty() && matches.total <= wanted && !search.OutOfTime()) {
    // Under a filter, a name may give less than it counts for. Small steps would then be slow.
    const size_t aim = is_unwanted ? matches.total + std::max(wanted, kSpareNames) : wanted;
    std::vector<size_t> counts;
    for (size_t sum = matches.total; counts.size() < names.size() && sum <= aim;) {
      sum += counts.emplace_back(ranked.CountOf(names[counts.size()]));
    }
    // Of a name that thousands of files define, no more are read than the page can show.
    const size_t most_files = is_unwanted ? SIZE_MAX : wanted + 1;
    std::vector<std::vector<Symbol>> found =
        ranked.SymbolsOf(names.first(counts.size()), most_files);
    for (size_t i = 0; i < found.size(); ++i) {
      if (is_unwanted) std::erase_if(found[i], is_unwanted);
      matches.total += std::max(found[i].size(), counts[i] > most_files ? counts[i] : 0);
      std::ranges::move(found[i], std::back_inserter(matches.symbols));
    }
    names = names.subspan(counts.size());
  }
  matches.symbols.resize(std::min(matches.symbols.size(), wanted + 1));
}

}  // namespace

FuzzyMatches FindDefinitionsFuzzily(Search& search, std::string_view pattern,
                                    const std::string& scope, size_t wanted, bool exported_only) {
  const QualifiedName written(pattern);
  FuzzyScorer qualified_scorer(Join(written.qualifiers, ".") + '.' + written.name);
  SymbolFilter is_unwanted;
  if (exported_only || !written.qualifiers.empty()) {
    is_unwanted = [&](const Symbol& symbol) {
      return (exported_only && !symbol.definition().exported) ||
             !(written.QualifiersFit(symbol) || qualified_scorer(symbol.QualifiedName()));
    };
  }

  // The fewer names are kept, the sooner the scan can reject the others. So few are tried first.
  for (size_t most = std::min(wanted + kMostCountedNames + kSpareNames, kMostRankedNames);;
       most = kMostRankedNames) {
    const RankedNames ranked(search, scope, FuzzyScorer(written.name), most,
                             most < kMostRankedNames ? Candidates::kStored : Candidates::kPresent);
    const bool has_all = ranked.names().size() < most;
    std::span<const ScoredName> rest = ranked.names();
    FuzzyMatches matches;
    FillPage(search, ranked, is_unwanted, wanted, rest, matches);
    if (rest.size() <= kMostCountedNames && !has_all && most < kMostRankedNames) continue;

    const std::span<const ScoredName> counted =
        rest.first(std::min(rest.size(), kMostCountedNames));
    if (is_unwanted) {
      for (const std::vector<Symbol>& namesakes : ranked.SymbolsOf(counted)) {
        matches.total += namesakes.size() - std::ranges::count_if(namesakes, is_unwanted);
      }
    } else {
      for (const ScoredName& name : counted) matches.total += ranked.CountOf(name);
    }
    matches.total_is_exact = has_all && counted.size() == rest.size() && !search.OutOfTime();
    return matches;
  }
}

std::vector<std::string> NearNames(const Search& search, std::string_view name,
                                   const std::string& scope) {
  // A search of its own: suggestions that are partial do not make the answer partial.
  Search aside(search.snapshot(), search.stop(), kNearNamesPatience);
  const QualifiedName written(name);
  const RankedNames ranked(aside, scope, NearScorer(written.name), kMostCountedNames,
                           Candidates::kPresent);
  std::vector<std::string> near;
  for (const ScoredName& candidate : ranked.names()) {
    if (near.size() >= kNearNamesShown) break;
    if (candidate.name != written.name) {
      if (ranked.CountOf(candidate) > 0) near.push_back(candidate.name);
      continue;
    }
    // The name is right and its qualifier is not.
    const std::vector<Symbol> namesakes = ranked.SymbolsOf({&candidate, 1}).front();
    for (const Symbol& symbol : namesakes) {
      std::string qualified = symbol.QualifiedName();
      const bool is_new = qualified != name && std::count(near.begin(), near.end(), qualified) == 0;
      if (is_new && near.size() < kNearNamesShown) near.push_back(std::move(qualified));
    }
  }
  return near;
}

}  // namespace tandem
