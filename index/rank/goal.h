// What someone is after, as terms that can be looked for in identifiers.
//
// An identifier holds a term if a run of its parts has the term's stem, so "parsing urls" finds
// `parseURL`, `parse_url` and `URL_PARSER`. Identifiers are split when a
// query meets them. Storing their parts was rejected, as it would grow the index for one tool.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::rank {

// A bit for each of a goal's terms.
using TermSet = uint64_t;
inline constexpr size_t kMostTerms = 64;

template <class Visitor>
void ForEachIn(TermSet terms, Visitor&& visit) {
  for (; terms != 0; terms &= terms - 1) visit(static_cast<size_t>(std::countr_zero(terms)));
}

// "pars" for "parse", "parser" and "parsing". `word` is in lower case.
std::string Stem(std::string_view word);

// "parse", "url" for `parseURL`.
std::vector<std::string> PartsOf(std::string_view identifier);

// Those that may be codes, such as 404: runs of three digits or more that are no part of a word or
// a version, and follow no `#`. The index does not hold them.
std::vector<std::string_view> NumbersIn(std::string_view text);

struct Term {
  enum class Kind {
    kWord,
    kIdentifier,  // Several parts that were written as one.
    kPair,        // Two neighbouring words, which code may write as one.
  };

  std::string stem;
  std::string written;
  Kind kind = Kind::kWord;
};

struct Match {
  TermSet terms = 0;
  // The one that is all of the identifier, if any.
  TermSet whole = 0;
  uint32_t parts = 0;
  uint32_t matched_parts = 0;
};

class Goal {
 public:
  // A survey's goal, such as "understand the project", may have no terms.
  explicit Goal(std::string text, bool is_survey = false);

  const std::string& text() const { return text_; }
  std::span<const Term> terms() const { return terms_; }
  TermSet OfKind(Term::Kind kind) const;
  // Those before the colon in "parser: ..." or "fix(parser): ...", which say where.
  TermSet topic() const { return topic_; }
  // The words that are numbers.
  TermSet numbers() const { return numbers_; }
  // Whether it has more words than can be looked for.
  bool overflowed() const { return overflowed_; }

  Match MatchIdentifier(std::string_view identifier) const;
  // The terms in any of the identifiers of `text`.
  TermSet MatchText(std::string_view text) const;
  // Whether `word` stands in the goal just so, and not as part of a longer word.
  bool Spells(std::string_view word) const;

  // "parse, url", as they were written.
  std::string Describe(TermSet terms) const;

 private:
  static constexpr size_t kFilteredBytes = 3;

  void Add(std::string_view lower, std::string_view written, Term::Kind kind);
  TermSet NumbersAtEndOf(std::string_view part) const;
  void MatchRuns(std::string_view identifier, size_t start, TermSet candidates, Match& match) const;

  std::string text_;
  std::vector<Term> terms_;
  TermSet topic_ = 0;
  TermSet numbers_ = 0;
  bool overflowed_ = false;
  // The terms that allow each byte at each of the first places. It rejects most parts at once.
  std::array<std::array<TermSet, 256>, kFilteredBytes> allowed_ = {};
};

}  // namespace tandem::rank
