#include "index/rank/tally.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "index/store/terms.h"

namespace tandem::rank {
namespace {

constexpr size_t kBlocksPerTask = 128;
constexpr size_t kMostReadForNumbers = 1000;
// For reading files while the index is far behind, which leaves time for the rest of the query.
constexpr auto kColdPatience = std::chrono::seconds(5);

}  // namespace

Tally::Tally(Search& search, const Goal& goal, std::span<const SnapshotFile> files,
             const std::string& scope)
    : width_(goal.terms().size()),
      rows_(files.size()),
      counts_(files.size() * width_),
      words_(files.size()),
      defined_(files.size()) {
  std::iota(rows_.begin(), rows_.end(), 0);
  search.ForEachUnindexed(scope, [&](const Outlined& file) {
    const std::string& path = file.document->path();
    const auto found = std::ranges::lower_bound(files, path, {}, &SnapshotFile::path);
    if (found == files.end() || found->path != path) return;
    for (const Definition& definition : file.outline->definitions) {
      if (definition.kind == SymbolKind::kImpl) continue;
      Add(found - files.begin(), goal.MatchIdentifier(definition.name.In(file.document->text())),
          Dictionary::kNames, 1);
    }
  });
  ScanStore(search, goal, files);
  ReadUnstored(search, goal, files);
  if (goal.numbers() != 0) ReadNumbers(search, goal, files);
}

void Tally::Add(size_t row, const Match& match, Dictionary dictionary, uint32_t count) {
  const bool is_name = dictionary == Dictionary::kNames;
  ForEachIn(match.terms, [&](size_t term) {
    Counts& counts = counts_[row * width_ + term];
    std::atomic_ref(is_name ? counts.in_names : counts.in_text) += count;
  });
  if (is_name && match.whole != 0) std::atomic_ref(defined_[row]) |= match.whole;
}

void Tally::ScanStore(Search& search, const Goal& goal, std::span<const SnapshotFile> files) {
  absl::flat_hash_map<ContentId, size_t> rows;
  search.snapshot().WithStore([&](const StoreReader& store) {
    for (size_t i = 0; i < files.size(); ++i) {
      if (files[i].content == kNoContent) continue;
      rows_[i] = rows.emplace(files[i].content, i).first->second;
      words_[i] = store.Content(files[i].content).value_or(ContentRecord()).words;
    }
  });
  if (rows.empty()) return;
  for (const Dictionary dictionary : {Dictionary::kWords, Dictionary::kNames}) {
    std::vector<SegmentBlock> blocks;
    search.snapshot().WithStore(
        [&](const StoreReader& store) { blocks = store.Blocks(dictionary); });
    search.snapshot().InParallel(blocks.size() / kBlocksPerTask + 1, [&](size_t task) {
      if (search.OutOfTime()) return;
      const size_t end = std::min(blocks.size(), (task + 1) * kBlocksPerTask);
      for (size_t block = task * kBlocksPerTask; block < end; ++block) {
        for (BlockReader reader = blocks[block].Read(); reader.Next();) {
          const Match match = goal.MatchIdentifier(reader.term());
          if (match.terms == 0) continue;
          for (const auto [document, count] : reader.Postings()) {
            const auto row = rows.find(blocks[block].ContentOf(document));
            if (row != rows.end()) Add(row->second, match, dictionary, count);
          }
        }
      }
    });
  }
}

void Tally::ReadUnstored(Search& search, const Goal& goal, std::span<const SnapshotFile> files) {
  const Cancellation stop =
      search.lacks_outlines() ? search.stop().Within(kColdPatience) : search.stop();
  search.snapshot().InParallel(files.size(), [&](size_t i) {
    if (files[i].content != kNoContent || search.OutOfTime() || stop.ShouldStop()) return;
    const StatusOr<DocumentPtr> document = search.snapshot().Load(files[i].path);
    if (!document.ok()) return;
    uint32_t words = 0;
    ForEachTerm((*document)->text(), [&](std::string_view term) {
      Add(i, goal.MatchIdentifier(term), Dictionary::kWords, 1);
      ++words;
    });
    words_[i] = words;
  });
}

// In the files that have most of the goal's other words; in all if it has no others.
void Tally::ReadNumbers(Search& search, const Goal& goal, std::span<const SnapshotFile> files) {
  std::vector<std::pair<ptrdiff_t, size_t>> order;
  for (size_t i = 0; i < files.size(); ++i) {
    if (rows_[i] != i || !IsCode(files[i].language)) continue;
    order.emplace_back(std::ranges::count(CountsOf(i), 0U, &Counts::in_text), i);
  }
  std::ranges::sort(order);
  if (std::cmp_less(std::popcount(goal.numbers()), width_)) {
    order.resize(std::min(order.size(), kMostReadForNumbers));
  }
  search.snapshot().InParallel(order.size(), [&](size_t i) {
    if (search.OutOfTime()) return;
    const size_t row = order[i].second;
    const StatusOr<DocumentPtr> document = search.snapshot().Load(files[row].path);
    if (!document.ok()) return;
    for (const std::string_view number : NumbersIn((*document)->text())) {
      Add(row, goal.MatchIdentifier(number), Dictionary::kWords, 1);
    }
  });
}

}  // namespace tandem::rank
