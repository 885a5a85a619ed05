// Tells from the word index which files a pattern cannot match.
//
// RE2 names the literals that a match needs. Each is cut into runs of word bytes, and a file that
// holds the literal has, for each run, a term that holds it. So one pass over the dictionary of
// terms finds the candidates. An index of trigrams was rejected: it would be several times as
// large.
#pragma once

#include <vector>

#include "index/grep/line_pattern.h"
#include "index/lookup/search.h"

namespace tandem {

// Removes from `files` some of those in which `pattern` matches nothing, and never another.
void DropFilesThatCannotMatch(const Search& search, const LinePattern& pattern,
                              std::vector<SnapshotFile>& files);

}  // namespace tandem
