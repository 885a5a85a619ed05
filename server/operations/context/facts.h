// The facts that the surveys and the composition of a program are both made of.
#pragma once

#include "protocol/api/skeleton.h"
#include "server/operations/context/pack.h"

namespace tandem {

// How many files a mode describes.
inline constexpr size_t kLeastSurveyed = 12;
inline constexpr size_t kMostSurveyed = 30;

// A survey needs breadth, so worth falls slowly with rank.
double WorthAt(size_t place);

// Shortens a long list of details, and drops a fact whose section is full.
void AddFact(Pack& pack, api::ContextPack::Fact fact);

// Returns their paths. With `programs_only`, libraries count only until a program has been found.
std::vector<std::string> AddEntryPoints(Pack& pack, bool programs_only);

// What the files import, by file and by folder.
void AddImportFlow(Pack& pack, std::span<const rank::RankedFile> files);

// Routes, RPC methods, shared objects and tables.
std::vector<api::ContextPack::Fact> LandmarkFacts(std::span<const rank::RankedFile> files);

// Those that a skeleton in that mode shows.
std::vector<Symbol> CallablesOf(const Outlined& file, api::Skeleton::Mode mode);

// Those whose names have the goal's words, then the longest at the top level, then members.
std::vector<Symbol> MainSymbols(const Pack& pack, const Outlined& file, size_t most,
                                bool types_only);

}  // namespace tandem
