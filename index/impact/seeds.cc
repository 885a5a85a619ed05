#include "index/impact/seeds.h"

#include <set>

#include "index/lookup/definitions.h"
#include "index/lookup/symbol.h"
#include "index/resolve/judge.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

// A comment above a method belongs to that, and not to the class around it.
std::optional<Symbol> OwnerOfLine(const Outlined& file, uint32_t line) {
  const std::string_view text = Trim(file.document->lines().LineText(line));
  if (text.empty()) return std::nullopt;
  const auto offset = static_cast<uint32_t>(text.data() - file.document->text().data());
  const std::vector<Definition>& all = file.outline->definitions;
  const auto next =
      std::ranges::upper_bound(all, offset, {}, [](auto& each) { return each.extent.begin; });
  const bool starts_next = next != all.end() && (next->doc.Contains(offset) ||
                                                 next->extent.begin < offset + text.size());
  return NameableAround(file, starts_next ? next->name.begin : offset);
}

void AddOnce(Search& search, const Symbol& symbol, bool removed, std::vector<Seed>& seeds) {
  const auto is_it = [&](const Symbol& other) {
    return other.document == symbol.document && other.index == symbol.index;
  };
  if (IsInlineTest(symbol) || std::ranges::any_of(seeds, [&](const Seed& seed) {
        return is_it(seed.candidate.symbol) ||
               std::ranges::any_of(seed.candidate.declarations, is_it);
      })) {
    return;
  }
  seeds.push_back({removed ? Candidate{symbol} : CandidateOf(search, symbol), removed});
}

}  // namespace

std::vector<Seed> SeedsOfFile(Search& search, const Outlined& file) {
  std::vector<Symbol> symbols;
  for (Symbol symbol{file}; symbol.index < file.outline->definitions.size(); ++symbol.index) {
    const std::optional<Symbol> nameable = NameableAround(file, symbol.definition().name.begin);
    const bool is_field = symbol.definition().kind == SymbolKind::kProperty;
    if (nameable && nameable->index == symbol.index && !is_field) symbols.push_back(symbol);
  }
  // If there are too many to follow, what the file exports matters most.
  std::ranges::stable_sort(symbols, {}, [](const Symbol& symbol) {
    return std::pair(!symbol.definition().exported, symbol.definition().visibility);
  });
  std::vector<Seed> seeds;
  for (size_t i = 0; i < symbols.size() && !search.OutOfTime(); ++i) {
    AddOnce(search, symbols[i], /*removed=*/false, seeds);
  }
  return seeds;
}

std::vector<Seed> SeedsOfLines(Search& search, const Outlined& file, uint64_t first,
                               uint64_t last) {
  std::set<size_t> touched;
  for (uint64_t line = first; line <= last && line < file.document->lines().line_count(); ++line) {
    if (const std::optional<Symbol> symbol = OwnerOfLine(file, line)) touched.insert(symbol->index);
  }
  std::vector<Seed> seeds;
  for (const size_t index : touched) {
    if (!search.OutOfTime()) AddOnce(search, {file, index}, /*removed=*/false, seeds);
  }
  return seeds;
}

StatusOr<std::vector<Seed>> SeedsOfChange(Search& search, const ChangedFile& change) {
  ASSIGN_OR_RETURN(const FileDiff diff, DiffOf(search.snapshot(), change));
  Outlined before{diff.before};
  Outlined after{diff.after};
  for (Outlined* side : {&before, &after}) {
    if (side->document->text().empty()) {
      side->outline = std::make_shared<Outline>();
    } else {
      ASSIGN_OR_RETURN(side->outline, search.snapshot().OutlineOf(*side->document, search.stop()));
    }
  }
  std::set<size_t> touched;
  std::set<size_t> touched_before;
  for (const git::Hunk& hunk : diff.hunks) {
    for (size_t line = hunk.after.begin; line < hunk.after.end; ++line) {
      if (const std::optional<Symbol> symbol = OwnerOfLine(after, line))
        touched.insert(symbol->index);
    }
    for (size_t line = hunk.before.begin; line < hunk.before.end; ++line) {
      if (const std::optional<Symbol> old = OwnerOfLine(before, line))
        touched_before.insert(old->index);
    }
  }
  std::vector<Seed> seeds;
  for (const size_t index : touched_before) {
    const Symbol old{before, index};
    std::vector<Symbol> heirs = DefinitionsIn(after, old.name());
    std::erase_if(heirs, [&](auto& heir) { return heir.QualifiedName() != old.QualifiedName(); });
    if (heirs.empty()) AddOnce(search, old, /*removed=*/true, seeds);
    for (const Symbol& heir : heirs) touched.insert(heir.index);
  }
  for (const size_t index : touched) {
    if (!search.OutOfTime()) AddOnce(search, {after, index}, /*removed=*/false, seeds);
  }
  return seeds;
}

}  // namespace tandem
