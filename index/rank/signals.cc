#include "index/rank/signals.h"

#include <algorithm>
#include <cmath>

#include "index/imports/project_files.h"
#include "index/rank/roles.h"
#include "index/roles/standing.h"
#include "protocol/base/strings.h"

namespace tandem::rank {
namespace {

// BM25F's parameters, and how many uses in the text one use in each other field is worth.
constexpr double kSaturation = 3;
constexpr double kLengthEffect = 0.4;
constexpr double kUsesOfName = 4;
constexpr double kUsesOfFileName = 30;
constexpr double kUsesOfFolder = 6;

constexpr uint32_t kNearLines = 1;
constexpr uint32_t kFarLines = 12;

bool Has(TermSet terms, size_t term) { return (terms >> term & 1) != 0; }

// A file that only stands for its folder goes by the folder's name.
std::string_view OwnNameOf(std::string_view path) {
  const std::string_view stem = StemOf(path);
  std::string_view folder = ParentOf(path);
  if (NameOfFile(folder) == "src") folder = ParentOf(folder);
  return !folder.empty() && IsOneOf(stem, {"index", "mod", "lib", "__init__", "main"})
             ? NameOfFile(folder)
             : stem;
}

// So that `serve-static` is one identifier.
std::string WithoutDashes(std::string_view text) {
  std::string joined(text);
  std::ranges::replace_if(
      joined, [](char c) { return c == '-' || c == '.'; }, '_');
  return joined;
}

// `auth` for "authentication", and `httptransport` for "transport".
bool IsNear(std::string_view stem, std::span<const std::string> parts) {
  constexpr size_t kLeastBytes = 3;
  return stem.size() >= kLeastBytes && std::ranges::any_of(parts, [&](const std::string& part) {
           return (part.size() >= kLeastBytes &&
                   (stem.starts_with(part) || part.starts_with(stem))) ||
                  (stem.size() > kLeastBytes && part.find(stem) != std::string::npos);
         });
}

}  // namespace

// Fitted by a softmax regression on the histories that docs/performance.md names, then adjusted
// for recall on the same.
double Signals::Score() const {
  const double from_index = 0.45 * share + 0.2 * names + 0.1 * defines + 0.3 * file_name +
                            0.5 * near_file_name + 0.1 * folder + 0.6 * topic_folder;
  const double of_file = 1.5 * spelled - 1.2 * depth - 0.7 * auxiliary + attention;
  if (!was_read) return scale * (from_index + 0.8 * words + 0.2 * defines) + of_file + 0.3 * size;
  return scale * (from_index + 0.35 * words + 0.23 * closeness + 0.08 * name_fit) + of_file +
         0.4 * density + 0.7 * neighbour + 0.3 * imported;
}

Scorer::Scorer(const Goal& goal, std::span<const SnapshotFile> files, const Tally& tally,
               const std::vector<bool>& counted)
    : goal_(goal), files_(files), tally_(tally), paths_(files.size()) {
  double total = 0;
  double words = 0;
  // Each of the weights first counts the files that hold the term.
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string_view folder = ParentOf(files[i].path);
    paths_[i] = {.name = goal.MatchText(WithoutDashes(OwnNameOf(files[i].path))),
                 .folder = i > 0 && folder == ParentOf(files[i - 1].path)
                               ? paths_[i - 1].folder
                               : goal.MatchText(WithoutDashes(folder))};
    if (!counted[i]) continue;
    ++total;
    words += tally.WordsIn(i);
    ForEachIn(Anywhere(i), [&](size_t term) {
      const Tally::Counts& counts = tally.CountsOf(i)[term];
      ++weights_[term];
      uses_[term] += counts.in_text;
      name_weights_[term] += counts.in_names > 0 ? 1 : 0;
    });
    ForEachIn(tally.DefinedIn(i), [&](size_t term) { ++defined_weights_[term]; });
    ForEachIn(paths_[i].name, [&](size_t term) { ++file_weights_[term]; });
    ForEachIn(paths_[i].folder, [&](size_t term) { ++folder_weights_[term]; });
  }
  mean_words_ = std::max(1.0, words / std::max(1.0, total));

  double whole_goal = 0;
  for (size_t term = 0; term < goal.terms().size(); ++term) {
    const bool is_held = weights_[term] > 0;
    for (TermWeights* each :
         {&weights_, &name_weights_, &defined_weights_, &file_weights_, &folder_weights_}) {
      double& weight = (*each)[term];
      weight = std::log(1 + (total - weight + 0.5) / (weight + 0.5));
    }
    if (goal.terms()[term].kind == Term::Kind::kPair) {
      weights_[term] /= 2;
    } else if (is_held) {
      whole_goal += weights_[term];
    }
  }
  scale_ = 3 / std::sqrt(whole_goal + 2);
}

TermSet Scorer::Anywhere(size_t file) const {
  TermSet terms = InPath(file);
  const std::span<const Tally::Counts> counts = tally_.CountsOf(file);
  for (size_t term = 0; term < counts.size(); ++term) {
    terms |= TermSet{counts[term].in_text > 0} << term;
  }
  return terms;
}

Signals Scorer::FromIndex(size_t file) const {
  const std::string& path = files_[file].path;
  const PathMatch& in_path = paths_[file];
  const double length = tally_.WordsIn(file) / mean_words_;
  Signals signals{
      .scale = scale_,
      .defines =
          defined_weights_.Sum(tally_.DefinedIn(file) & goal_.OfKind(Term::Kind::kIdentifier)),
      .file_name = file_weights_.Sum(in_path.name),
      .folder = folder_weights_.Sum(in_path.folder),
      .topic_folder = folder_weights_.Sum(in_path.folder & goal_.topic()),
      .spelled = (goal_.Spells(NameOfFile(path)) ? 1.0 : 0.0) + (goal_.Spells(path) ? 1 : 0),
      .size = std::log(tally_.WordsIn(file) + 20),
      .depth = std::log(1 + std::ranges::count(path, '/')),
      .auxiliary = IsSideline(path) ? 1.0 : 0.0};
  const std::vector<std::string> parts = PartsOf(WithoutDashes(OwnNameOf(path)));
  for (size_t term = 0; term < goal_.terms().size(); ++term) {
    const auto [in_text, in_names] = tally_.CountsOf(file)[term];
    const double uses =
        (in_text + kUsesOfName * in_names) / (1 - kLengthEffect + kLengthEffect * length) +
        (Has(in_path.name, term) ? kUsesOfFileName : 0) +
        (Has(in_path.folder, term) ? kUsesOfFolder : 0);
    signals.words += weights_[term] * uses / (uses + kSaturation);
    if (in_text > 0) signals.share += std::sqrt(in_text / std::max<double>(in_text, uses_[term]));
    if (goal_.terms()[term].kind != Term::Kind::kWord) continue;
    signals.names += name_weights_[term] * in_names / (in_names + 0.5 + 0.5 * length);
    if (!Has(in_path.name, term) && IsNear(goal_.terms()[term].stem, parts)) {
      ++signals.near_file_name;
    }
  }
  return signals;
}

void Scorer::AddFromText(size_t file, const Outlined& outlined, std::span<const Hit> hits,
                         Signals& signals) const {
  // Even a common word counts when it stands beside the others. The path's words are in every line.
  TermWeights weights;
  for (size_t term = 0; term < goal_.terms().size(); ++term) weights[term] = weights_[term] + 0.5;
  const TermSet single = ~goal_.OfKind(Term::Kind::kPair);
  for (const uint32_t reach : {kNearLines, kFarLines}) {
    signals.closeness += weights.Sum(InPath(file) & single) +
                         BestWindow(hits, weights, single & ~InPath(file), reach);
  }
  const std::string& text = outlined.document->text();
  for (const Definition& definition : outlined.outline->definitions) {
    signals.name_fit = std::max(signals.name_fit,
                                NameFit(goal_.MatchIdentifier(definition.name.In(text)), weights_));
  }
  signals.density =
      std::log((tally_.WordsIn(file) + 50.0) / (outlined.outline->definitions.size() + 5));
  if (LooksGenerated(text)) ++signals.auxiliary;
  signals.was_read = true;
}

}  // namespace tandem::rank
