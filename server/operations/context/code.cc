// The modes of `context` that show code: full, edit_prep and test_impact.
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "index/lookup/declarations.h"
#include "index/lookup/definitions.h"
#include "index/lookup/symbol.h"
#include "index/query/symbol_id.h"
#include "index/query/uses.h"
#include "index/store/terms.h"
#include "protocol/base/strings.h"
#include "server/operations/context/pack.h"
#include "server/operations/context/tests.h"

namespace tandem {
namespace {

using Section = api::ContextPack::Section;
using rank::Passage;
using rank::RankedFile;

constexpr size_t kMostFiles = 12;
constexpr size_t kMostImportsOpened = 40;
constexpr size_t kMostUsedFiles = 4;
// A name that more files hold is too common to resolve the uses of in passing.
constexpr size_t kMostMentioners = 150;
constexpr size_t kMostListed = 8;

// The top-level definitions of `file` that the bodies call, or name in a way that prose does not.
std::vector<size_t> DefinitionsUsedBy(std::span<const Passage> bodies, const Outlined& file) {
  absl::flat_hash_set<std::string_view> names;
  for (const Passage& body : bodies) {
    if (!body.symbol) continue;
    const Definition& user = body.symbol->definition();
    ForEachTerm(user.extent.In(body.symbol->document->text()), [&](std::string_view word) {
      const bool is_call = *(word.data() + word.size()) == '(';
      if (word != body.symbol->name() && word.size() > 2 &&
          (is_call || !std::ranges::all_of(word, IsLower))) {
        names.insert(word);
      }
    });
  }
  const std::vector<Definition>& all = file.outline->definitions;
  std::vector<size_t> used;
  for (size_t i = 0; i < all.size(); ++i) {
    const bool is_top_level =
        all[i].parent == Definition::kNoParent || all[all[i].parent].kind == SymbolKind::kNamespace;
    if (is_top_level && all[i].owner.empty() && all[i].kind != SymbolKind::kImpl &&
        names.erase(all[i].name.In(file.document->text())) > 0) {
      used.push_back(i);
    }
  }
  return used;
}

// The signatures of what `bodies`, of the best file, take from the files that it imports.
void AddWhatIsUsed(Pack& pack, std::span<const Passage> bodies, double worth) {
  if (bodies.empty()) return;
  std::vector<std::string> paths = rank::ImportedBy(pack.modules, pack.files().front());
  std::erase_if(paths, [&](const std::string& path) {
    return !pack.Allows(path) ||
           std::ranges::count(pack.result.items, path, &api::ContextPack::Item::path) > 0;
  });
  paths.resize(std::min(paths.size(), kMostImportsOpened));
  std::vector<std::pair<std::vector<size_t>, RankedFile>> providers;
  for (const std::string& path : paths) {
    const StatusOr<Outlined> file = pack.context.search().Open(path);
    if (!file.ok()) continue;
    RankedFile provider{*file};
    provider.imported_by = pack.files().front().path();
    std::vector<size_t> used = DefinitionsUsedBy(bodies, *file);
    if (!used.empty()) providers.emplace_back(std::move(used), std::move(provider));
  }
  std::ranges::stable_sort(providers, std::greater(), [](auto& each) { return each.first.size(); });
  for (size_t i = 0; i < std::min(providers.size(), kMostUsedFiles); ++i) {
    AddSkeleton(pack, providers[i].second, providers[i].first, false, pack.budget() / 30,
                worth * std::pow(0.85, i));
    pack.result.items.back().reason = "names that the best file's code above uses";
  }
}

// Returns the bodies that it shows of each file. `focus` above 1 favours the best files.
std::vector<std::vector<Passage>> AddFiles(Pack& pack, double focus, size_t most_bodies) {
  std::vector<std::vector<Passage>> bodies;
  bool has_function = false;
  for (size_t i = 0; i < std::min(pack.files().size(), kMostFiles + pack.requested.size()); ++i) {
    const RankedFile& file = pack.files()[i];
    const double weight = std::pow(WeightOf(file), focus);
    const std::vector<Passage> passages = PassagesOf(pack, file);
    const bool asked_for = !passages.empty() && passages.front().requested;
    if (i >= Pack::kLeastFiles && weight < Pack::kLeastWorth && !asked_for) break;
    const double presence = i < Pack::kLeastFiles ? Pack::kEssential - 0.1 * i : weight;
    const bool has_outline = !file.outline->definitions.empty();
    // Types whose comments describe a behaviour must not crowd out the function that has it.
    const bool is_first_function = i < Pack::kLeastFiles && WeightOf(file) >= Pack::kLeastWorth &&
                                   !passages.empty() && IsFunction(passages.front()) &&
                                   !std::exchange(has_function, true);
    bodies.push_back(AddPassages(pack, file, passages, most_bodies,
                                 i == 0 || is_first_function ? Pack::kEssential + 1
                                 : !has_outline              ? presence
                                                             : std::max(weight, presence / 7)));
    // Definitions that match but are not shown, then what the shown ones use, then the others.
    std::vector<size_t> wanted;
    for (const Passage& passage : passages) {
      if (passage.symbol && passage.score > passages.front().score / 3) {
        wanted.push_back(passage.symbol->index);
      }
    }
    std::ranges::copy(DefinitionsUsedBy(bodies.front(), file), std::back_inserter(wanted));
    const auto most_tokens = static_cast<int64_t>(pack.budget() * (0.012 + 0.05 * weight));
    if (!AddSkeleton(pack, file, wanted, wanted.empty() || weight > 0.5, most_tokens, presence) &&
        bodies.back().empty()) {
      constexpr uint32_t kHeadLines = 20;
      const uint32_t lines = std::clamp(file.document->lines().line_count(), 1U, kHeadLines);
      AddPassage(pack, file, {.lines = {0, lines - 1}}, most_tokens, presence);
    }
  }
  return bodies;
}

void AddUses(Pack& pack, const Symbol& symbol, double worth) {
  Search& search = pack.context.search();
  size_t mentioners = 0;
  search.snapshot().WithStore(
      [&](const StoreReader& store) { mentioners = store.Mentioners(symbol.name()).size(); });
  if (mentioners > kMostMentioners) {
    pack.result.further_reads.push_back({"symbols", symbol.path(), SymbolIdOf(symbol)});
    return;
  }
  const auto is_it = [&](const Symbol& other) {
    return other.path() == symbol.path() && other.index == symbol.index;
  };
  std::vector<Candidate> candidates = GroupDeclarations(FindDefinitions(search, symbol.name(), ""));
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return !is_it(candidate.symbol) && std::ranges::none_of(candidate.declarations, is_it);
  });
  const Uses uses =
      FindUses(search, pack.modules,
               {std::string(symbol.name()), candidates, "", {.references = true}}, 0, kMostListed);
  if (uses.total > uses.page.size()) {
    pack.result.further_reads.push_back({"symbols", symbol.path(), SymbolIdOf(symbol)});
  }
  for (const Use& use : uses.page) {
    const std::optional<Symbol> user = EnclosingSymbol(use.file, use.range.begin);
    api::ContextPack::Fact fact{
        .section = Section::kUses,
        .path = use.file.document->path(),
        .line = use.file.document->lines().LineOf(use.range.begin) + 1,
        .name = user ? user->QualifiedName() : "",
        .details = {fmt::format("{}{}", use.proven ? "" : "perhaps ", symbol.name())},
        .worth = worth *= use.proven ? 0.9 : 0.7};
    const bool repeats = std::ranges::any_of(pack.result.facts, [&](const auto& other) {
      return other.line == fact.line && other.path == fact.path && other.details == fact.details;
    });
    if (!repeats) pack.result.facts.push_back(std::move(fact));
  }
}

}  // namespace

void PackCode(Pack& pack) {
  const std::vector<std::vector<Passage>> bodies = AddFiles(pack, 1, 6);
  if (!bodies.empty()) AddWhatIsUsed(pack, bodies.front(), 0.4);
  AddTestRelations(pack, 3, 2);
  AddTestBodies(pack, 1, 1, 0.4);
}

void PackEditPrep(Pack& pack) {
  constexpr size_t kMostTargetsFollowed = 4;
  const std::vector<std::vector<Passage>> bodies = AddFiles(pack, 1.5, 8);
  if (bodies.empty()) return;
  pack.result.headline = "The code to change, with what uses it, what it uses and its tests.";
  size_t followed = 0;
  for (size_t i = 0; i < std::min(bodies.size(), Pack::kLeastFiles); ++i) {
    const RankedFile& file = pack.files()[i];
    if (WeightOf(file) < Pack::kLeastWorth) break;
    api::ContextPack::Fact target{Section::kTargets, file.path()};
    // Above any of its uses, which make no sense without it.
    target.worth = Pack::kEssential - 0.1 * i;
    for (const Passage& body : bodies[i]) {
      if (!body.symbol) continue;
      target.details.push_back(body.symbol->QualifiedName());
      if (followed++ < kMostTargetsFollowed) AddUses(pack, *body.symbol, 1.5 - 0.2 * followed);
    }
    if (i == 0 || !bodies[i].empty()) pack.result.facts.push_back(std::move(target));
  }
  const std::string& best = pack.files().front().path();
  api::ContextPack::Fact imported{.section = Section::kImporters, .path = best, .worth = 0.8};
  const std::vector<Importer> importers = FindImporters(pack.context.search(), pack.modules, best);
  for (size_t i = 0; i < std::min(importers.size(), kMostListed); ++i) {
    imported.details.push_back(importers[i].path);
  }
  if (importers.size() > kMostListed) {
    imported.details.push_back(fmt::format("{} more", importers.size() - kMostListed));
  }
  if (!importers.empty()) pack.result.facts.push_back(std::move(imported));
  AddWhatIsUsed(pack, bodies.front(), 0.8);
  AddTestRelations(pack, 3, 3);
  AddTestBodies(pack, 1, 2, 0.7);
}

void PackTestImpact(Pack& pack) {
  if (pack.files().empty()) return;
  pack.result.headline = "The tests of the files that bear most on the goal.";
  if (pack.ranking.sources.empty()) {
    AddFiles(pack, 1, 4);
    return;
  }
  for (std::string& path : AddTestRelations(pack, 8, 5)) {
    pack.result.facts.push_back(
        {.section = Section::kUntested, .path = std::move(path), .worth = 1});
  }
  AddTestCommand(pack);
  for (const RankedFile& source : pack.ranking.sources) {
    std::vector<Passage> inline_tests;
    if (WeightOf(source) > 0.5 && pack.wants_tests()) inline_tests = PassagesOf(pack, source);
    std::erase_if(inline_tests,
                  [](auto& each) { return !each.symbol || !IsInlineTest(*each.symbol); });
    AddPassages(pack, source, inline_tests, 3, WeightOf(source));
  }
  AddTestBodies(pack, 5, 4, 1);
}

}  // namespace tandem
