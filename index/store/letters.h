// A name's letters as 64 bits, which let a fuzzy search pass over most names without reading them.
//
// An index of trigrams was rejected: it is several times larger, and finds only runs of a pattern,
// not abbreviations.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tandem {

// A bit for each letter that occurs, ignoring case, and another for each that occurs again; one
// for each digit, one for `_` and one for anything else.
//
// Guarantee: adding a character to a name clears no bit, and sets at most one.
using Letters = uint64_t;

Letters LettersOf(std::string_view name);

// Those of each term of a block, in the machine's byte order.
std::string LettersOfBlock(std::string_view block);

}  // namespace tandem
