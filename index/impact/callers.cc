#include "index/impact/callers.h"

#include <deque>
#include <set>

#include "index/lookup/definitions.h"
#include "index/lookup/symbol.h"
#include "index/resolve/judge.h"
#include "index/roles/test_files.h"

namespace tandem {
namespace {

// Each symbol takes a query of its own.
constexpr size_t kMostSymbols = 250;
constexpr size_t kMostSymbolsForTests = 40;
constexpr int kNearDepth = 4;
constexpr int kDepthForTests = 8;
constexpr size_t kMostUsesOfOne = 2000;
constexpr size_t kMostUses = 10'000;

struct Step {
  Symbol symbol;
  int depth = 1;
  bool proven = true;
  // Null for a symbol that was reached.
  const Seed* seed = nullptr;
};

}  // namespace

std::optional<Symbol> NameableAround(const Outlined& file, uint32_t offset) {
  std::optional<Symbol> symbol = EnclosingSymbol(file, offset);
  while (symbol && resolve::NestingOf(*symbol) == resolve::Nesting::kLocal) {
    symbol->index = symbol->definition().parent;
  }
  const bool only_groups = symbol && (symbol->definition().kind == SymbolKind::kNamespace ||
                                      symbol->definition().kind == SymbolKind::kImpl);
  return only_groups ? std::nullopt : symbol;
}

Candidate CandidateOf(Search& search, const Symbol& symbol) {
  const std::string scope = IsCFamily(symbol.document->language()) ? "" : symbol.path();
  const auto is_it = [&](const Symbol& other) { return IsSameSymbol(other, symbol); };
  for (Candidate& candidate : GroupDeclarations(FindDefinitions(search, symbol.name(), scope))) {
    if (is_it(candidate.symbol) || std::ranges::any_of(candidate.declarations, is_it)) {
      return std::move(candidate);
    }
  }
  return {symbol};
}

bool IsInTest(const Use& use) {
  if (IsTestPath(use.file.document->path())) return true;
  const std::optional<Symbol> around = EnclosingSymbol(use.file, use.range.begin);
  return around && IsInlineTest(*around);
}

Callers FindCallers(Search& search, ModuleFinder& modules, const std::vector<Seed>& seeds,
                    int depth) {
  std::deque<Step> steps;
  std::set<std::pair<std::string, uint32_t>> seen;
  const auto add = [&](Step step) {
    if (seen.emplace(step.symbol.path(), step.symbol.definition().name.begin).second || step.seed) {
      steps.push_back(std::move(step));
    }
  };
  for (const Seed& seed : seeds) add({.symbol = seed.candidate.symbol, .seed = &seed});

  Callers callers;
  // A getter and its setter have the same uses.
  std::set<std::tuple<std::string, uint32_t, bool>> listed;
  size_t beyond = 0;
  bool has_tests = false;
  for (size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    const bool is_listed = step.depth <= depth;
    if (!is_listed && (step.depth > kDepthForTests || ++beyond > kMostSymbolsForTests)) continue;
    // Further away than this, callers are followed only for want of any test.
    if (!is_listed && step.depth > kNearDepth && has_tests) continue;
    if (i >= kMostSymbols || callers.reaches.size() >= kMostUses || search.OutOfTime()) {
      callers.symbols_left += is_listed ? 1 : 0;
      continue;
    }
    const Candidate candidate = step.seed ? step.seed->candidate : CandidateOf(search, step.symbol);
    const bool removed = step.seed != nullptr && step.seed->removed;
    Uses uses = FindUses(search, modules,
                         {.written = std::string(step.symbol.name()),
                          .candidates = {&candidate, 1},
                          .filter = {.references = true, .imports = removed}},
                         0, kMostUsesOfOne);
    if (is_listed)
      callers.uses_left += (step.seed ? uses.total : uses.proven) -
                           std::min(step.seed ? uses.total : uses.proven, uses.page.size());
    // What nothing names, such as `__call__`, is run by those who use its type.
    const int32_t parent = step.symbol.definition().parent;
    if (uses.proven == 0 && step.symbol.definition().kind == SymbolKind::kMethod &&
        parent != Definition::kNoParent && step.symbol.name().starts_with("__")) {
      add({{step.symbol, static_cast<size_t>(parent)}, std::max(step.depth, depth) + 1, false});
    }
    for (Use& use : uses.page) {
      // Following mere namesakes would soon reach everything.
      const bool is_linked = use.proven || !use.via.empty() || removed;
      if (!is_linked && step.seed == nullptr) continue;
      const bool proven = step.proven && use.proven;
      const std::optional<Symbol> caller = NameableAround(use.file, use.range.begin);
      const bool is_collected =
          HasTestName(use.file.document->path()) || (caller && IsInlineTest(*caller));
      if (caller && is_linked && !is_collected) add({*caller, step.depth + 1, proven});
      has_tests |= is_linked && IsInTest(use);
      const bool is_new = listed.emplace(use.file.document->path(), use.range.begin, proven).second;
      if (is_new && (is_listed || IsInTest(use))) {
        callers.reaches.push_back({std::move(use), step.symbol, step.depth, proven, removed});
      }
    }
  }
  std::ranges::stable_sort(callers.reaches, {}, [](const Reach& reach) {
    return std::tuple(reach.depth, !reach.of_removed, !reach.proven);
  });
  return callers;
}

}  // namespace tandem
