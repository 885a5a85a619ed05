// Turns ranked files into the items of a context pack. It offers more than may fit, each with its
// worth, and the reply keeps the worthiest.
#pragma once

#include <map>

#include "index/query/changes.h"
#include "index/rank/ranking.h"
#include "protocol/api/context.h"
#include "server/context.h"

namespace tandem {

// What one `context` request has found out, and its answer so far.
struct Pack {
  // Above 1 is what any answer should have. Below kLeastWorth is not offered at all.
  static constexpr double kEssential = 2;
  static constexpr double kLeastWorth = 0.2;
  // So many files are shown however far ahead the best one is: it is often not the only one.
  static constexpr size_t kLeastFiles = 5;

  // The sources, or the tests where there are no others.
  const std::vector<rank::RankedFile>& files() const {
    return ranking.sources.empty() ? ranking.tests : ranking.sources;
  }
  int64_t budget() const { return context.budget().value_or(api::ContextPack::kSpec.budget); }
  // By the scope and the filters.
  bool Allows(std::string_view path) const;
  bool wants_tests() const { return params.include_tests && !params.production_only; }

  Context& context;
  const api::ContextPack::Params& params;
  const rank::Goal& goal;
  ModuleFinder& modules;
  const Changes& changes;
  // In git, or unsaved.
  rank::PathSet changed;
  // Those of the `symbols` argument.
  std::vector<Symbol> requested;
  rank::Ranking ranking;
  api::ContextPack::Result result;
};

// From 1 for the best file, falling more slowly than the odds.
double WeightOf(const rank::RankedFile& file);

bool IsFunction(const rank::Passage& passage);

std::vector<rank::Passage> PassagesOf(const Pack& pack, const rank::RankedFile& file);

// Whole if it takes no more than `most_tokens`, else the lines around its hits.
void AddPassage(Pack& pack, const rank::RankedFile& file, const rank::Passage& passage,
                int64_t most_tokens, double worth);

// Up to `most` of the best passages that do not overlap. Returns those that it added.
std::vector<rank::Passage> AddPassages(Pack& pack, const rank::RankedFile& file,
                                       std::span<const rank::Passage> passages, size_t most,
                                       double worth);

// The definitions at `wanted`, and others as far as `most_tokens` goes if `fill`. False if the file
// has none.
bool AddSkeleton(Pack& pack, const rank::RankedFile& file, std::span<const size_t> wanted,
                 bool fill, int64_t most_tokens, double worth);

// The modes. Each fills in `pack.result`.
void PackCode(Pack& pack);
void PackEditPrep(Pack& pack);
void PackTestImpact(Pack& pack);
void PackOverview(Pack& pack);
void PackArchitecture(Pack& pack);
void PackComposition(Pack& pack);

}  // namespace tandem
