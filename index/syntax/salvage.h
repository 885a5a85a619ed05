// Getting the most out of a text that the grammar rejects.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "index/syntax/language_unit.h"

namespace tandem::syntax {

// Cuts `text`, whose brackets must pair, before each statement that starts at the margin.
std::vector<ByteRange> SplitAtTopLevel(const LexicalRules& rules, std::string_view text);

// Adds what the grammar lost in the `broken` parts: each line that starts like a definition
// (`def f`, `pub fn f`) and yielded none. It extends as far as the lines indented under it.
void SalvageDefinitions(const LanguageUnit& unit, std::span<const ByteRange> broken,
                        OutlineBuilder& out);

// The rest is for languages without a lexer, whose broken text is still parsed whole.

// From the quote of the first string that seems left open to the end of its line.
std::optional<ByteRange> FindOpenString(const Tokens& tokens);

// Salvages the whole text, then believes its indentation: a definition that lacks its `end` gives
// up those after it, and a salvaged one takes in those under it.
void SalvageAndRenest(const LanguageUnit& unit, OutlineBuilder& out);

}  // namespace tandem::syntax
