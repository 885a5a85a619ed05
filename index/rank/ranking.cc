#include "index/rank/ranking.h"

#include <algorithm>
#include <cmath>

#include "index/rank/signals.h"
#include "index/roles/test_files.h"
#include "protocol/base/strings.h"

namespace tandem::rank {
namespace {

constexpr size_t kSourcesRead = 40;
constexpr size_t kTestsRead = 12;
constexpr size_t kDocumentsKept = 2;
constexpr size_t kImportersFollowed = 5;
// More changed files than this do not tell what someone is working on.
constexpr size_t kFewChanged = 12;

// In log odds.
constexpr double kMostAttention = 1.5;
constexpr double kPinned = 1000;
constexpr double kUnmatched = -20;

struct Candidate {
  size_t index = 0;
  Signals signals;
  double score = 0;
  RankedFile file;
};

void SortByScore(std::vector<Candidate>& candidates) {
  for (Candidate& candidate : candidates) candidate.score = candidate.signals.Score();
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  for (Candidate& candidate : candidates) {
    candidate.file.odds = std::exp(candidate.score - candidates.front().score);
  }
}

// The fewer files share a mark, the more it says.
double AttentionOf(const PathSet& marked, const std::string& path, size_t files) {
  if (!marked.contains(path)) return 0;
  return std::min(kMostAttention, std::log((files + 1.0) / std::min(files, marked.size())));
}

// The longest defined name that the goal spells and that is more than a plain word.
std::string NamedDefinition(const Goal& goal, const Outlined& file) {
  std::string_view best;
  for (const Definition& definition : file.outline->definitions) {
    const std::string_view name = definition.name.In(file.document->text());
    if (name.size() > best.size() && !definition.declaration_only &&
        definition.kind != SymbolKind::kImpl && goal.MatchIdentifier(name).whole != 0 &&
        goal.Spells(name) && !std::ranges::all_of(name, IsLower)) {
      best = name;
    }
  }
  return std::string(best);
}

void AddGraph(ModuleFinder& modules, std::vector<Candidate>& candidates) {
  double all_odds = 0;
  for (const Candidate& candidate : candidates) all_odds += candidate.file.odds;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const RankedFile& from = candidates[i].file;
    const std::vector<std::string> imported =
        i < kImportersFollowed ? ImportedBy(modules, from) : std::vector<std::string>();
    for (size_t j = 0; j < candidates.size(); ++j) {
      Candidate& to = candidates[j];
      if (i == j) continue;
      if (ParentOf(to.file.path()) == ParentOf(from.path())) {
        to.signals.neighbour = std::max(to.signals.neighbour, from.odds);
      }
      if (!std::ranges::binary_search(imported, to.file.path())) continue;
      to.signals.imported += from.odds / all_odds;
      if (i < j && to.file.imported_by.empty()) to.file.imported_by = from.path();
    }
  }
  // A file does not overtake the best on the strength of being near it.
  if (!candidates.empty()) candidates.front().signals.neighbour = 1;
}

class Ranker {
 public:
  Ranker(Search& search, const Goal& goal, const Request& request, const Scorer& scorer)
      : search_(search), goal_(goal), request_(request), scorer_(scorer) {}

  // The best `most` of `indexes` by what the index knows.
  std::vector<Candidate> Shortlist(std::span<const size_t> indexes, size_t most) const {
    std::vector<std::pair<double, size_t>> scores(indexes.size());
    constexpr size_t kFilesPerTask = 512;
    search_.snapshot().InParallel(indexes.size() / kFilesPerTask + 1, [&](size_t task) {
      const size_t end = std::min(indexes.size(), (task + 1) * kFilesPerTask);
      for (size_t i = task * kFilesPerTask; i < end; ++i) {
        scores[i] = {-SignalsOf(indexes[i]).Score(), indexes[i]};
      }
    });
    most = std::min(most, scores.size());
    std::ranges::partial_sort(scores, scores.begin() + most);
    std::vector<Candidate> best(most);
    for (size_t i = 0; i < most; ++i) best[i] = {scores[i].second, SignalsOf(scores[i].second)};
    return best;
  }

  void Read(std::vector<Candidate>& candidates) const {
    search_.snapshot().InParallel(candidates.size(), [&](size_t i) {
      Candidate& candidate = candidates[i];
      const std::string& path = request_.files[candidate.index].path;
      const StatusOr<Outlined> file = search_.Open(path);
      if (!file.ok()) {
        if (CodeOf(file.status()) != ErrorCode::kPathNotFound) search_.NoteFailure(file.status());
        return;
      }
      candidate.file = {*file};
      candidate.file.hits = FindHits(goal_, *file->document);
      candidate.file.in_path = goal_.MatchText(path) | scorer_.InPath(candidate.index);
      candidate.file.defines = NamedDefinition(goal_, *file);
      candidate.file.changed = request_.changed.contains(path);
      candidate.file.open = request_.open.contains(path);
      scorer_.AddFromText(candidate.index, *file, candidate.file.hits, candidate.signals);
    });
    std::erase_if(candidates, [](const Candidate& each) { return !each.signals.was_read; });
    SortByScore(candidates);
  }

  bool IsWatched(const std::string& path) const {
    return request_.pinned.contains(path) || request_.open.contains(path) ||
           (request_.changed.size() <= kFewChanged && request_.changed.contains(path));
  }

 private:
  Signals SignalsOf(size_t index) const {
    const std::string& path = request_.files[index].path;
    Signals signals = scorer_.FromIndex(index);
    const double changed = AttentionOf(request_.changed, path, request_.files.size());
    const double open = AttentionOf(request_.open, path, request_.files.size());
    signals.attention = std::max(changed, open) + std::min(changed, open) / 3;
    if (request_.pinned.contains(path)) {
      signals.attention += kPinned;
    } else if (scorer_.Anywhere(index) == 0) {
      // With no word to go by, size is the best sign of substance.
      signals.attention += IsWatched(path) ? -kMostAttention : kUnmatched + signals.size;
    }
    return signals;
  }

  Search& search_;
  const Goal& goal_;
  const Request& request_;
  const Scorer& scorer_;
};

std::vector<RankedFile> FilesOf(std::vector<Candidate> candidates) {
  std::vector<RankedFile> files;
  files.reserve(candidates.size());
  for (Candidate& candidate : candidates) files.push_back(std::move(candidate.file));
  return files;
}

}  // namespace

std::vector<std::string> ImportedBy(ModuleFinder& modules, const Outlined& file) {
  PathSet paths;
  for (const Import& import : file.outline->imports) {
    for (std::string& path : modules.FilesOf(file, import)) {
      if (path != file.document->path() && !IsTestPath(path)) paths.insert(std::move(path));
    }
  }
  return {paths.begin(), paths.end()};
}

Ranking RankFiles(Search& search, ModuleFinder& modules, const Goal& goal, const Request& request) {
  const std::vector<SnapshotFile>& files = request.files;
  std::vector<bool> is_source(files.size());
  for (size_t i = 0; i < files.size(); ++i) {
    is_source[i] = IsCode(files[i].language) && !IsTestPath(files[i].path);
  }
  const bool has_sources = std::ranges::count(is_source, true) > 0;
  const Tally tally(search, goal, files, request.scope);
  const Scorer scorer(goal, files, tally,
                      has_sources ? is_source : std::vector<bool>(files.size(), true));
  const Ranker ranker(search, goal, request, scorer);

  Ranking ranking{.weights = scorer.weights()};
  std::vector<size_t> sources;
  std::vector<size_t> tests;
  std::vector<size_t> documents;
  for (size_t i = 0; i < files.size(); ++i) {
    const TermSet terms = scorer.Anywhere(i);
    ranking.found |= terms;
    ranking.matching_sources += is_source[i] && terms != 0 ? 1 : 0;
    if (!IsCode(files[i].language)) {
      // A document that merely mentions the words, as a change log does, is not worth a read.
      if (scorer.InPath(i) != 0 && !IsTestPath(files[i].path)) documents.push_back(i);
    } else if (terms != 0 || request.keep_unmatched || ranker.IsWatched(files[i].path)) {
      (is_source[i] ? sources : tests).push_back(i);
    }
  }

  std::vector<Candidate> best = ranker.Shortlist(sources, kSourcesRead);
  ranker.Read(best);
  AddGraph(modules, best);
  SortByScore(best);
  ranking.sources = FilesOf(std::move(best));

  best = ranker.Shortlist(tests, has_sources ? kTestsRead : kSourcesRead);
  ranker.Read(best);
  ranking.tests = FilesOf(std::move(best));

  for (const Candidate& document : ranker.Shortlist(documents, kDocumentsKept)) {
    ranking.documents.push_back(files[document.index].path);
  }
  return ranking;
}

}  // namespace tandem::rank
