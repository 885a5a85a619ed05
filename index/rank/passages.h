// Where in one file a goal's terms are, and which of its definitions they point to.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "index/lookup/symbol.h"
#include "index/rank/goal.h"

namespace tandem::rank {

// How much each term tells: more for a rare one, and half as much for a pair.
class TermWeights {
 public:
  double& operator[](size_t term) { return weights_[term]; }
  double operator[](size_t term) const { return weights_[term]; }
  double Sum(TermSet terms) const;

 private:
  std::array<double, kMostTerms> weights_ = {};
};

// An identifier or a word that holds terms.
struct Hit {
  uint32_t offset = 0;
  uint32_t line = 0;
  TermSet terms = 0;
};

std::vector<Hit> FindHits(const Goal& goal, const Document& document);

// The most that `terms` weigh within a line and the `reach` lines before it, each counted once.
double BestWindow(std::span<const Hit> hits, const TermWeights& weights, TermSet terms,
                  uint32_t reach);

// What a definition's name weighs, less for each of its parts that the goal lacks.
double NameFit(const Match& match, const TermWeights& weights);

// Lines from 0, the last included.
struct LineRun {
  uint32_t first = 0;
  uint32_t last = 0;

  uint32_t size() const { return last - first + 1; }
  bool Overlaps(LineRun other) const { return first <= other.last && other.first <= last; }
};

// With its doc comment.
LineRun LinesOf(const Symbol& symbol);

struct Passage {
  // Nothing for code outside any definition.
  std::optional<Symbol> symbol;
  LineRun lines;
  double score = 0;
  TermSet in_name = 0;
  // Not those of the definitions inside it that are passages themselves.
  std::vector<Hit> hits;
  bool changed = false;
  bool requested = false;
  // A script's `test("title", ...)`, whose title counts as its name.
  bool is_test_block = false;
};

// What else makes a passage matter.
struct Emphasis {
  std::vector<LineRun> changed;
  // Indexes of definitions.
  std::vector<size_t> requested;
  bool inline_tests = false;
};

// Those that bear on the goal, best first. A class and its methods may overlap.
std::vector<Passage> RankPassages(const Goal& goal, const TermWeights& weights,
                                  const Outlined& file, std::span<const Hit> hits,
                                  const Emphasis& emphasis);

}  // namespace tandem::rank
