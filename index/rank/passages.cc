#include "index/rank/passages.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "index/lookup/symbol.h"
#include "index/roles/test_files.h"
#include "index/store/terms.h"
#include "index/syntax/landmarks.h"

namespace tandem::rank {
namespace {

// A longer function is likely a module in disguise, so those inside it are passages of their own.
constexpr uint32_t kLongFunctionLines = 120;
constexpr double kUsualLines = 25;
constexpr uint32_t kLooseReach = 3;
constexpr double kRequestedScore = 1000;

// Whether it is read as a part of what encloses it, as a field or a local function is.
bool BelongsToParent(const Symbol& symbol) {
  const Definition& definition = symbol.definition();
  if (definition.parent == Definition::kNoParent) return false;
  if (definition.kind == SymbolKind::kProperty || definition.kind == SymbolKind::kEnumMember) {
    return true;
  }
  for (Symbol outer = symbol; outer.definition().parent != Definition::kNoParent;) {
    outer.index = outer.definition().parent;
    if (IsFunctionOrMethod(outer.definition().kind))
      return LinesOf(outer).size() <= kLongFunctionLines;
  }
  return false;
}

double WorthOfKind(const Passage& passage, const Emphasis& emphasis) {
  if (!passage.symbol) return passage.is_test_block ? 1 : 0.5;
  const Definition& definition = passage.symbol->definition();
  if (IsInlineTest(*passage.symbol) != emphasis.inline_tests &&
      passage.symbol->document->language() == Language::kRust) {
    return 0.3;
  }
  if (definition.declaration_only || definition.kind == SymbolKind::kImpl) return 0.6;
  return IsFunctionOrMethod(definition.kind) ? 1 : 0.85;
}

// Not the groups that hold them.
std::vector<Passage> TestBlocksOf(const Goal& goal, const Outlined& file) {
  std::vector<Passage> passages;
  const Document& document = *file.document;
  if (!IsTestPath(document.path())) return passages;
  for (const Landmark& test : FindTestBlocks(document.language(), document.text(), *file.outline)) {
    const LineRun lines{document.lines().LineOf(test.extent.begin),
                        document.lines().LineOf(test.extent.end - 1)};
    if (!passages.empty() && passages.back().lines.last >= lines.last) passages.pop_back();
    passages.push_back({.lines = lines,
                        .in_name = goal.MatchText(test.place.In(document.text())),
                        .is_test_block = true});
  }
  return passages;
}

// A passage for each definition that stands by itself, and for each cluster of hits outside them.
std::vector<Passage> Divide(const Goal& goal, const Outlined& file, std::span<const Hit> hits,
                            const Emphasis& emphasis) {
  constexpr int32_t kLoose = -1;
  constexpr int32_t kImport = -2;
  const LineIndex& lines = file.document->lines();
  std::vector<int32_t> owners(lines.line_count() + 1, kLoose);
  const auto own = [&](LineRun span, int32_t owner) {
    std::fill(owners.begin() + span.first, owners.begin() + span.last + 1, owner);
  };
  for (const Import& import : file.outline->imports) {
    own({lines.LineOf(import.extent.begin), lines.LineOf(import.extent.end)}, kImport);
  }
  std::vector<Passage> passages = TestBlocksOf(goal, file);
  const auto blocks = static_cast<int32_t>(passages.size());
  for (int32_t i = 0; i < blocks; ++i) own(passages[i].lines, i);
  for (size_t i = 0; i < file.outline->definitions.size(); ++i) {
    const Symbol symbol{file, i};
    const bool requested = std::ranges::count(emphasis.requested, i) > 0;
    const int32_t around = owners[symbol.Line()];
    if (!requested && (symbol.definition().kind == SymbolKind::kNamespace ||
                       (around >= 0 && around < blocks) || BelongsToParent(symbol))) {
      continue;
    }
    own(LinesOf(symbol), static_cast<int32_t>(passages.size()));
    passages.push_back({.symbol = symbol,
                        .lines = LinesOf(symbol),
                        .in_name = goal.MatchText(symbol.name()),
                        .requested = requested});
  }
  const auto passage_at = [&](uint32_t line) -> Passage* {
    if (line >= lines.line_count() || owners[line] == kImport) return nullptr;
    if (owners[line] == kLoose) {
      LineRun span{line, line};
      const auto extends_to = [&](uint32_t other) {
        return other < lines.line_count() && owners[other] == kLoose &&
               !lines.LineText(other).empty();
      };
      while (line - span.first < kLooseReach && extends_to(span.first - 1)) --span.first;
      while (span.size() < kUsualLines && extends_to(span.last + 1)) ++span.last;
      own(span, static_cast<int32_t>(passages.size()));
      passages.push_back({.lines = span});
    }
    return &passages[owners[line]];
  };
  for (const Hit& hit : hits) {
    if (Passage* passage = passage_at(hit.line)) passage->hits.push_back(hit);
  }
  for (const LineRun& span : emphasis.changed) {
    for (uint32_t line = span.first; line <= span.last && line < lines.line_count(); ++line) {
      Passage* passage = lines.LineText(line).empty() ? nullptr : passage_at(line);
      if (passage != nullptr) passage->changed = true;
    }
  }
  return passages;
}

// `local` leaves little of a word that all the file's names have, unless the goal has all of this
// one.
double ScoreOfName(const Goal& goal, const Symbol& symbol, const TermWeights& weights,
                   const TermWeights& local) {
  const std::string container =
      ContainerOf(*symbol.outline, symbol.definition(), symbol.document->text());
  const bool is_constructor =
      IsFunctionOrMethod(symbol.definition().kind) && container.ends_with(symbol.name());
  if (is_constructor) return 0;
  const Match name = goal.MatchIdentifier(symbol.name());
  return 0.3 * local.Sum(name.terms | goal.MatchText(container)) +
         0.7 * NameFit(name, name.matched_parts == name.parts || name.whole != 0 ? weights : local);
}

// What the best passage calls is read next, though never before it.
void FavourCallees(std::vector<Passage>& passages) {
  if (passages.empty() || !passages.front().symbol) return;
  const Symbol& best = *passages.front().symbol;
  absl::flat_hash_set<std::string_view> called;
  ForEachTerm(best.definition().extent.In(best.document->text()), [&](std::string_view word) {
    if (*(word.data() + word.size()) == '(' && word != best.name()) called.insert(word);
  });
  for (Passage& passage : passages) {
    if (!passage.symbol || passage.requested || !called.contains(passage.symbol->name())) continue;
    passage.score = std::min(1.3 * passage.score, passages.front().score);
  }
  std::ranges::stable_sort(passages, std::greater(), &Passage::score);
}

}  // namespace

double TermWeights::Sum(TermSet terms) const {
  double sum = 0;
  ForEachIn(terms, [&](size_t term) { sum += weights_[term]; });
  return sum;
}

std::vector<Hit> FindHits(const Goal& goal, const Document& document) {
  std::vector<Hit> hits;
  const auto consider = [&](std::string_view term) {
    const TermSet terms = goal.MatchIdentifier(term).terms;
    const auto offset = static_cast<uint32_t>(term.data() - document.text().data());
    if (terms != 0) hits.push_back({offset, document.lines().LineOf(offset), terms});
  };
  ForEachTerm(document.text(), consider);
  if (goal.numbers() == 0) return hits;
  std::ranges::for_each(NumbersIn(document.text()), consider);
  std::ranges::sort(hits, {}, &Hit::offset);
  return hits;
}

double BestWindow(std::span<const Hit> hits, const TermWeights& weights, TermSet terms,
                  uint32_t reach) {
  std::array<uint32_t, kMostTerms> last_line = {};
  TermSet within = 0;
  double best = 0;
  for (const Hit& hit : hits) {
    ForEachIn(hit.terms & terms, [&](size_t term) { last_line[term] = hit.line; });
    within |= hit.terms & terms;
    ForEachIn(within, [&](size_t term) {
      if (last_line[term] + reach < hit.line) within &= ~(TermSet{1} << term);
    });
    best = std::max(best, weights.Sum(within));
  }
  return best;
}

double NameFit(const Match& match, const TermWeights& weights) {
  if (match.terms == 0) return 0;
  return weights.Sum(match.terms) *
         (match.whole != 0 ? 1.0 : 1.0 * match.matched_parts / match.parts);
}

LineRun LinesOf(const Symbol& symbol) {
  const Definition& definition = symbol.definition();
  const LineIndex& lines = symbol.document->lines();
  const uint32_t begin = definition.doc.empty()
                             ? definition.extent.begin
                             : std::min(definition.doc.begin, definition.extent.begin);
  return {lines.LineOf(begin), lines.LineOf(std::max(definition.extent.end, begin + 1) - 1)};
}

std::vector<Passage> RankPassages(const Goal& goal, const TermWeights& weights,
                                  const Outlined& file, std::span<const Hit> hits,
                                  const Emphasis& emphasis) {
  std::vector<Passage> passages = Divide(goal, file, hits, emphasis);
  // A term that is all over this file says little about where in it to look.
  std::array<double, kMostTerms> holders = {};
  for (const Passage& passage : passages) {
    TermSet held = 0;
    for (const Hit& hit : passage.hits) held |= hit.terms;
    ForEachIn(held, [&](size_t term) { ++holders[term]; });
  }
  TermWeights local;
  for (size_t term = 0; term < goal.terms().size(); ++term) {
    local[term] = weights[term] * (1 - 0.6 * holders[term] / (passages.size() + 2));
  }

  for (Passage& passage : passages) {
    std::array<double, kMostTerms> counts = {};
    for (const Hit& hit : passage.hits) ForEachIn(hit.terms, [&](size_t term) { ++counts[term]; });
    const double damping = 0.6 + 0.4 * std::sqrt(passage.lines.size() / kUsualLines);
    for (size_t term = 0; term < goal.terms().size(); ++term) {
      passage.score += local[term] * counts[term] / (counts[term] + damping);
    }
    passage.score += 0.4 * BestWindow(passage.hits, local, ~TermSet{0}, 2);
    if (passage.in_name != 0) {
      passage.score += passage.symbol ? ScoreOfName(goal, *passage.symbol, weights, local)
                                      : local.Sum(passage.in_name);
    }
    passage.score *= WorthOfKind(passage, emphasis);
    if (passage.changed) passage.score = 1.5 * passage.score + 1;
    if (passage.requested) passage.score += kRequestedScore;
  }
  std::erase_if(passages, [](const Passage& passage) { return passage.score <= 0; });
  std::ranges::stable_sort(passages, std::greater(), &Passage::score);
  FavourCallees(passages);
  return passages;
}

}  // namespace tandem::rank
