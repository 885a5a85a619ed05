// What is known of a file's bearing on a goal, and what each piece of that is worth.
#pragma once

#include <span>
#include <vector>

#include "index/rank/passages.h"
#include "index/rank/tally.h"

namespace tandem::rank {

struct Signals {
  // Log odds, up to a constant. Without the signals that come from reading the file, the others
  // stand in for them.
  double Score() const;

  // These grow with the goal's length, and are scaled down by this.
  double scale = 1;
  double words = 0;
  // How much of each term's use in the workspace is in this file.
  double share = 0;
  double names = 0;
  double defines = 0;
  double file_name = 0;
  // The file's name abbreviates a term, or the other way round.
  double near_file_name = 0;
  double folder = 0;
  double topic_folder = 0;
  double closeness = 0;
  double name_fit = 0;

  // The goal spells the file's name.
  double spelled = 0;
  double size = 0;
  // Words for each definition: logic changes more often than lists of declarations do.
  double density = 0;
  double depth = 0;
  // An example, a vendored or a generated file.
  double auxiliary = 0;
  // The odds of the best other file in its folder, and of those that import it.
  double neighbour = 0;
  double imported = 0;
  // Already in log odds: changed, open or asked for.
  double attention = 0;

  bool was_read = false;
};

// The terms in a path.
struct PathMatch {
  TermSet name = 0;
  TermSet folder = 0;
};

// Works out the signals of the files of one query.
class Scorer {
 public:
  // Rarity is judged among the files for which `counted` is true.
  Scorer(const Goal& goal, std::span<const SnapshotFile> files, const Tally& tally,
         const std::vector<bool>& counted);

  const TermWeights& weights() const { return weights_; }
  TermSet InPath(size_t file) const { return paths_[file].name | paths_[file].folder; }
  TermSet Anywhere(size_t file) const;

  Signals FromIndex(size_t file) const;
  void AddFromText(size_t file, const Outlined& outlined, std::span<const Hit> hits,
                   Signals& signals) const;

 private:
  const Goal& goal_;
  const std::span<const SnapshotFile> files_;
  const Tally& tally_;
  std::vector<PathMatch> paths_;
  TermWeights weights_;
  // The same, by rarity among defined names, whole names, files' names and folders.
  TermWeights name_weights_;
  TermWeights defined_weights_;
  TermWeights file_weights_;
  TermWeights folder_weights_;
  TermWeights uses_;
  double mean_words_ = 1;
  double scale_ = 1;
};

}  // namespace tandem::rank
