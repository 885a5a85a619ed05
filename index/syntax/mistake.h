#pragma once

#include <cstdint>
#include <vector>

#include "index/syntax/syntax_tree.h"
#include "index/syntax/tokens.h"

namespace tandem::syntax {

enum class Certainty : uint8_t {
  kPossible,  // Valid code often looks like this.
  kLikely,    // Valid code seldom does.
  kProven,
};

// What looks like a syntax error, judged from one text alone.
struct Mistake : SyntaxError {
  Mistake(SyntaxError error, Certainty certainty)
      : SyntaxError(std::move(error)), certainty(certainty) {}

  Certainty certainty;
  // Found beside brackets or quotes that do not pair, which may be its only cause.
  bool is_knock_on = false;
};

using Mistakes = std::vector<Mistake>;

// Whether the language's grammar finds errors in too much valid code for any to be proven by it.
bool IsAlwaysDoubted(Language language);

// Nothing unless the text says that it is in a dialect that the grammar does not know.
std::optional<std::string> WhyDialectIsDoubted(Language language, std::string_view text);

// For a language with a lexer. Fails only when `stop` says so.
StatusOr<Mistakes> FindMistakesByGrammar(Language language, std::string_view text,
                                         const Cancellation& stop);

SyntaxError Unexpected(ByteRange range, std::string_view text);

// Unpaired brackets and quotes. A parser reports these far from their cause, and more than once.
std::vector<SyntaxError> FindPairingErrors(const Tokens& written);

// The first line of each merge conflict that is not inside a comment or a string.
std::vector<SyntaxError> FindConflicts(const Tokens& tokens);

// A `/*` without its end, which the lexer ends with its line.
std::optional<SyntaxError> FindOpenComment(const Tokens& tokens);

}  // namespace tandem::syntax
