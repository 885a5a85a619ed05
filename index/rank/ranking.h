// Ranks files for a goal, in two passes. The first scores every file by BM25F over its text, its
// defined names and its path, from the index. The second reads the best few dozen, and adds how
// close together the terms stand, how well a name fits, and what the best of them import.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "index/imports/module_finder.h"
#include "index/rank/passages.h"

namespace tandem::rank {

using PathSet = std::set<std::string, std::less<>>;

struct Request {
  std::string scope;
  // Those to choose from, sorted by path.
  std::vector<SnapshotFile> files;
  PathSet changed;
  PathSet open;
  // These come before all others.
  PathSet pinned;
  // Whether files that hold none of the terms follow those that do, the most substantial first.
  bool keep_unmatched = false;
};

struct RankedFile : Outlined {
  const std::string& path() const { return document->path(); }

  // Its odds of being the file to change, against those of the best.
  double odds = 0;
  std::vector<Hit> hits;
  TermSet in_path = 0;
  // A definition that the goal names.
  std::string defines;
  // A better file.
  std::string imported_by;
  bool changed = false;
  bool open = false;
  bool entry_point = false;
};

// Each list is best first.
struct Ranking {
  std::vector<RankedFile> sources;
  std::vector<RankedFile> tests;
  // Prose and data.
  std::vector<std::string> documents;
  // How many sources hold a term, ranked here or not.
  size_t matching_sources = 0;
  TermWeights weights;
  // The terms that any file holds.
  TermSet found = 0;
};

Ranking RankFiles(Search& search, ModuleFinder& modules, const Goal& goal, const Request& request);

// The files that `file` imports, each once, and never a test.
std::vector<std::string> ImportedBy(ModuleFinder& modules, const Outlined& file);

}  // namespace tandem::rank
