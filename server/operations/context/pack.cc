#include "server/operations/context/pack.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "index/lookup/symbol.h"
#include "index/rank/roles.h"
#include "index/roles/auxiliary.h"
#include "index/roles/test_files.h"
#include "protocol/base/strings.h"
#include "server/operations/skeleton_filter.h"
#include "server/operations/targets.h"

namespace tandem {
namespace {

using Item = api::ContextPack::Item;
using rank::LineRun;
using rank::Passage;
using rank::RankedFile;

constexpr size_t kMostLineBytes = 240;
constexpr size_t kMostSignatureBytes = 140;
constexpr uint32_t kLinesAroundHit = 4;
// However large the budget, a longer definition is better read in parts.
constexpr int64_t kMostBodyTokens = 4000;
// The leading body may take more than half of a small budget, if it is no longer than this.
constexpr double kMostLeadTokens = 1500;

std::string ReasonFor(const rank::Goal& goal, const RankedFile& file) {
  rank::TermSet in_text = 0;
  for (const rank::Hit& hit : file.hits) in_text |= hit.terms;
  std::vector<std::string> parts;
  if (!file.defines.empty()) parts.push_back("defines " + file.defines);
  if (file.in_path != 0) parts.push_back("path has " + goal.Describe(file.in_path));
  in_text &= ~(file.in_path | goal.MatchText(file.defines + ' ' + goal.Describe(file.in_path)));
  if (in_text != 0) parts.push_back("text has " + goal.Describe(in_text));
  if (file.entry_point) parts.emplace_back("an entry point");
  if (file.changed) parts.emplace_back("changed");
  if (file.open) parts.emplace_back("open in an editor");
  if (!file.imported_by.empty()) parts.push_back("imported by " + file.imported_by);
  return parts.empty() ? "has none of the goal's words" : Join(parts, "; ");
}

std::string ReasonFor(const rank::Goal& goal, const Passage& passage) {
  rank::TermSet in_text = 0;
  for (const rank::Hit& hit : passage.hits) in_text |= hit.terms;
  in_text &= ~passage.in_name;
  std::vector<std::string> parts;
  if (passage.requested) parts.emplace_back("asked for");
  if (passage.in_name != 0) parts.push_back("name has " + goal.Describe(passage.in_name));
  if (in_text != 0) parts.push_back("text has " + goal.Describe(in_text));
  if (passage.changed) parts.emplace_back("changed");
  return Join(parts, "; ");
}

Item& AddItem(Pack& pack, const RankedFile& file, Item::Type type, double worth) {
  pack.context.Shows(file.path());
  std::vector<Item>& items = pack.result.items;
  // Tests and what is used have odds of their own, but come after.
  const double score = std::min(file.odds, items.empty() ? 1 : items.back().score);
  return items.emplace_back(Item{.type = type,
                                 .path = file.path(),
                                 .language = std::string(NameOf(file.document->language())),
                                 .unsaved = pack.context.snapshot().IsUnsaved(file.path()),
                                 .score = score,
                                 .file_reason = ReasonFor(pack.goal, file),
                                 .worth = worth});
}

// Its head, and the lines around its weightiest hits. A line `@@ N` says where each run starts.
std::string ExcerptOf(const Pack& pack, const Document& document, const Passage& passage,
                      int64_t most_tokens) {
  const LineIndex& lines = document.lines();
  std::map<uint32_t, rank::TermSet> by_line;
  for (const rank::Hit& hit : passage.hits) by_line[hit.line] |= hit.terms;
  // A term that is on many of its lines tells little about which to show.
  std::array<double, rank::kMostTerms> holders = {};
  for (const auto& [line, terms] : by_line) rank::ForEachIn(terms, [&](size_t i) { ++holders[i]; });
  rank::TermWeights weights;
  for (size_t i = 0; i < holders.size(); ++i) {
    weights[i] = pack.ranking.weights[i] / std::sqrt(std::max(1.0, holders[i]));
  }
  std::vector<std::pair<double, uint32_t>> centres;
  centres.reserve(by_line.size() + 1);
  for (const auto& [line, terms] : by_line) {
    centres.emplace_back(-weights.Sum(terms), line);
  }
  std::ranges::sort(centres);
  const uint32_t head = passage.symbol ? passage.symbol->Line() : passage.lines.first;

  std::map<uint32_t, std::string> shown;
  const auto show = [&](uint32_t line) {
    if (line < passage.lines.first || line > passage.lines.last || shown.contains(line)) return;
    std::string text = Abbreviate(lines.LineText(line), kMostLineBytes);
    most_tokens -= api::EstimateTokens(text) + 1;
    if (most_tokens >= 0 || shown.empty()) shown.emplace(line, std::move(text));
  };
  show(head);
  for (uint32_t line = head; centres.empty() && line <= passage.lines.last && most_tokens > 0;
       ++line) {
    show(line);
  }
  for (size_t i = 0; i < centres.size() && most_tokens > 0; ++i) {
    // A hit that weighs far less than the best is not worth its lines.
    if (centres[i].first > centres.front().first / 3) break;
    for (uint32_t step = 0; step <= kLinesAroundHit; ++step) {
      show(centres[i].second + step);
      show(centres[i].second - step);
    }
  }
  std::vector<std::string> parts;
  for (auto& [line, text] : shown) {
    if (!shown.contains(line - 1)) parts.push_back(fmt::format("@@ {}", line + 1));
    parts.push_back(std::move(text));
  }
  return Join(parts, "\n");
}

std::string RowOf(const Symbol& symbol) {
  const std::vector<Definition>& all = symbol.outline->definitions;
  size_t depth = 0;
  for (int32_t i = all[symbol.index].parent; i != Definition::kNoParent; i = all[i].parent) ++depth;
  const LineIndex& lines = symbol.document->lines();
  const uint32_t first = lines.LineOf(symbol.definition().extent.begin) + 1;
  const uint32_t last = rank::LinesOf(symbol).last + 1;
  std::string signature = Abbreviate(symbol.Signature(), kMostSignatureBytes);
  if (signature.find(symbol.name()) == std::string::npos) {
    signature = fmt::format("{}: {}", Abbreviate(symbol.name(), kMostSignatureBytes), signature);
  }
  return fmt::format("{}{}{} {}", std::string(depth, ' '), first,
                     last > first ? fmt::format("-{}", last) : "", signature);
}

// Types and functions before members and values, and of those the longest.
std::vector<size_t> ByImportance(const Outlined& file) {
  const std::vector<Definition>& all = file.outline->definitions;
  const std::vector<std::optional<size_t>> ranks = RankDefinitions(file, {.symbols_only = true}, 0);
  std::vector<size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](size_t i) { return IsInlineTest({file, i}); });
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    return std::pair(ranks[i].value_or(SIZE_MAX), -int64_t{all[i].extent.size()});
  });
  return order;
}

}  // namespace

bool Pack::Allows(std::string_view path) const {
  if (!IsWithin(path, result.scope) || (params.changed_only && !changed.contains(path)))
    return false;
  if ((params.tests_only || !wants_tests()) && IsTestPath(path) != params.tests_only) return false;
  if (params.production_only && IsAuxiliaryPath(path)) return false;
  return !(((params.production_only || !params.include_mocks) && rank::IsMock(path)) ||
           (!params.include_config && rank::IsConfig(path)) ||
           (!params.include_migrations && rank::IsMigration(path)));
}

double WeightOf(const RankedFile& file) { return std::pow(file.odds, 0.4); }

bool IsFunction(const Passage& passage) {
  return passage.symbol && (passage.symbol->definition().kind == SymbolKind::kFunction ||
                            passage.symbol->definition().kind == SymbolKind::kMethod);
}

std::vector<Passage> PassagesOf(const Pack& pack, const RankedFile& file) {
  rank::Emphasis emphasis{.inline_tests = IsTestPath(file.path()) ||
                                          pack.params.mode == api::ContextPack::Mode::kTestImpact};
  for (const Symbol& symbol : pack.requested) {
    if (symbol.path() == file.path() && symbol.document->key() == file.document->key()) {
      emphasis.requested.push_back(symbol.index);
    }
  }
  if (const ChangedFile* changed = pack.changes.Find(file.path())) {
    const StatusOr<FileDiff> diff = DiffOf(pack.context.snapshot(), *changed);
    for (const git::Hunk& hunk : diff.ok() ? diff->hunks : std::vector<git::Hunk>()) {
      const uint32_t first = hunk.after.begin - (hunk.after.size() == 0 && hunk.after.begin > 0);
      emphasis.changed.push_back({first, std::max(hunk.after.end, first + 1) - 1});
    }
  }
  return rank::RankPassages(pack.goal, pack.ranking.weights, file, file.hits, emphasis);
}

void AddPassage(Pack& pack, const RankedFile& file, const Passage& passage, int64_t most_tokens,
                double worth) {
  const LineIndex& lines = file.document->lines();
  const std::string_view whole =
      ByteRange{lines.LineStart(passage.lines.first), lines.LineRange(passage.lines.last).end}.In(
          file.document->text());
  const bool fits = api::FitsBudget(whole, most_tokens);
  Item& item =
      AddItem(pack, file, fits && passage.symbol ? Item::Type::kBody : Item::Type::kExcerpt, worth);
  item.reason = ReasonFor(pack.goal, passage);
  item.content =
      fits ? std::string(whole) : ExcerptOf(pack, *file.document, passage, most_tokens / 2);
  item.partial = !fits;
  item.first_line = passage.lines.first + 1;
  item.last_line = passage.lines.last + 1;
  if (passage.symbol) item.symbol = Describe(*passage.symbol);
}

std::vector<Passage> AddPassages(Pack& pack, const RankedFile& file,
                                 std::span<const Passage> passages, size_t most, double worth) {
  const auto first_unasked = std::ranges::find(passages, false, &Passage::requested);
  std::vector<Passage> added;
  std::vector<LineRun> shown;
  for (const Passage& passage : passages) {
    double own = Pack::kEssential + 2;
    if (!passage.requested) {
      const double fit = passage.score / first_unasked->score;
      own = (added.empty() ? worth : std::min(worth, 1.0)) * std::pow(fit, 1.5) *
            std::pow(0.9, added.size());
      if (own < Pack::kLeastWorth || added.size() >= most) break;
    }
    if (std::ranges::any_of(shown, [&](LineRun span) { return span.Overlaps(passage.lines); })) {
      continue;
    }
    // A class is rarely wanted with all its methods, which are passages themselves.
    const bool holds_others =
        !passage.requested && std::ranges::any_of(passages, [&](const Passage& other) {
          return other.lines.size() < passage.lines.size() && other.lines.Overlaps(passage.lines);
        });
    double tokens = pack.budget() * (holds_others ? 0.05 : 0.1 + 0.2 * std::min(own, 1.0));
    if (own > Pack::kEssential && added.empty() && !holds_others && IsFunction(passage)) {
      tokens = std::max(tokens, std::min(kMostLeadTokens, 0.6 * pack.budget()));
    }
    AddPassage(pack, file, passage, std::min<double>(kMostBodyTokens, tokens), own);
    if (!pack.result.items.back().partial) shown.push_back(passage.lines);
    added.push_back(passage);
  }
  return added;
}

bool AddSkeleton(Pack& pack, const RankedFile& file, std::span<const size_t> wanted, bool fill,
                 int64_t most_tokens, double worth) {
  const std::vector<Definition>& all = file.outline->definitions;
  std::vector<size_t> order(wanted.begin(), wanted.end());
  if (fill) std::ranges::copy(ByImportance(file), std::back_inserter(order));
  std::map<size_t, std::string> rows;
  for (const size_t index : order) {
    std::map<size_t, std::string> more;
    for (ptrdiff_t i = index; i != Definition::kNoParent && !rows.contains(i); i = all[i].parent) {
      most_tokens -= api::EstimateTokens(more[i] = RowOf({file, static_cast<size_t>(i)})) + 1;
    }
    if (most_tokens < 0 && !rows.empty()) break;
    rows.merge(more);
  }
  if (rows.empty()) return false;
  std::vector<std::string> lines;
  for (auto& [index, row] : rows) {
    if (lines.empty() || lines.back() != row) lines.push_back(std::move(row));
  }
  if (rows.size() < all.size()) lines.push_back(fmt::format("+{} more", all.size() - rows.size()));
  AddItem(pack, file, Item::Type::kSkeleton, worth).content = Join(lines, "\n");
  return true;
}

}  // namespace tandem
