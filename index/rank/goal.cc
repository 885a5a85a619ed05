#include "index/rank/goal.h"

#include <algorithm>

#include "index/store/terms.h"
#include "protocol/base/strings.h"

namespace tandem::rank {
namespace {

constexpr size_t kMostTermsDescribed = 5;
constexpr size_t kLeastDigits = 3;

// Grammar, and the verbs with which any task may start.
bool IsStopWord(std::string_view word) {
  constexpr std::string_view kWords =
      " about add added adding adds allow also an and are as at avoid be been bug but by can chore "
      "do does doesn don ensure explain feat fix fixed fixes fixing for from has have how if "
      "improve in instead into is isn issue it its make makes me minor more my no not now of on "
      "only or our perf please refactor should so some support that the their them then there "
      "these this to too typo typos understand update us use used using via was we were what when "
      "where which while who why will with would ";
  return kWords.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool MeansEverything(std::string_view word) {
  return IsOneOf(word, {"architecture", "code", "codebase", "overall", "overview", "project",
                        "repo", "structure", "whole", "works"});
}

// The part that starts at `at`, which is no underscore, takes the digits after it along.
size_t EndOfPart(std::string_view name, size_t at) {
  const auto is = [&](bool (*test)(char), size_t i) { return i < name.size() && test(name[i]); };
  size_t end = at;
  while (is(IsUpper, end)) ++end;
  if (end > at + 1 && is(IsLower, end)) {
    // `URLs` is one part, and `URLSet` two.
    if (name[end] != 's' || is(IsLower, end + 1)) return end - 1;
  }
  while (is(IsLower, end)) ++end;
  while (is(IsDigit, end)) ++end;
  return end > at ? end : name.size();
}

size_t SkipUnderscores(std::string_view name, size_t at) {
  while (at < name.size() && name[at] == '_') ++at;
  return at;
}

// What every word with this stem starts with: "entr" of "entry" and "entries".
std::string_view RootOf(std::string_view stem) {
  return stem.substr(0, stem.size() - (stem.size() > 2 && stem.ends_with('y') ? 1 : 0));
}

std::string_view TopicOf(std::string_view goal) {
  const size_t colon = goal.find(": ");
  if (colon == std::string_view::npos) return {};
  const std::string_view head = goal.substr(0, colon);
  if (const size_t open = head.find('('); open != std::string_view::npos) return head.substr(open);
  return head.find(' ') == std::string_view::npos ? head : std::string_view();
}

}  // namespace

std::string Stem(std::string_view word) {
  struct Suffix {
    std::string_view text;
    size_t least_left;
  };
  constexpr auto kSuffixes = std::to_array<Suffix>({{"ly", 4},
                                                    {"ing", 3},
                                                    {"ed", 3},
                                                    {"ion", 4},
                                                    {"ment", 5},
                                                    {"er", 4},
                                                    {"or", 5},
                                                    {"e", 3},
                                                    {"at", 5}});
  if (word.size() <= 3 || !IsLower(word.back())) return std::string(word);
  if (word.size() > 4 && (word.ends_with("ies") || word.ends_with("ied"))) {
    return std::string(word.substr(0, word.size() - 3)) + 'y';
  }
  if (word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us")) word.remove_suffix(1);
  for (const auto& [text, least_left] : kSuffixes) {
    if (word.ends_with(text) && word.size() >= text.size() + least_left) {
      word.remove_suffix(text.size());
    }
  }
  if (word.size() > 3 && word.back() == word[word.size() - 2]) word.remove_suffix(1);
  return std::string(word);
}

std::vector<std::string> PartsOf(std::string_view identifier) {
  std::vector<std::string> parts;
  for (size_t at = SkipUnderscores(identifier, 0); at < identifier.size();) {
    const size_t end = EndOfPart(identifier, at);
    parts.push_back(ToLower(identifier.substr(at, end - at)));
    at = SkipUnderscores(identifier, end);
  }
  return parts;
}

std::vector<std::string_view> NumbersIn(std::string_view text) {
  // Off either end, which an index below 0 wraps around to, there is space.
  const auto at = [&](size_t i) { return i < text.size() ? text[i] : ' '; };
  std::vector<std::string_view> numbers;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = start;
    while (IsDigit(at(end))) ++end;
    if (end - start < kLeastDigits || IsWordByte(at(start - 1)) || IsWordByte(at(end))) continue;
    const bool is_dotted = (at(start - 1) == '.' && IsDigit(at(start - 2))) ||
                           (at(end) == '.' && IsDigit(at(end + 1)));
    if (!is_dotted && at(start - 1) != '#') numbers.push_back(text.substr(start, end - start));
  }
  return numbers;
}

Goal::Goal(std::string text, bool is_survey) : text_(std::move(text)) {
  std::vector<std::string> words;
  ForEachTerm(text_, [&](std::string_view term) {
    // Dashes, quotation marks, arrows and the like.
    if (term.front() == '\xe2') return;
    if (is_survey && MeansEverything(ToLower(term))) return;
    const std::vector<std::string> parts = PartsOf(CutTerm(term));
    if (parts.size() > 1) Add(Join(parts, ""), CutTerm(term), Term::Kind::kIdentifier);
    for (const std::string& part : parts) {
      if (part.size() > 1 && (parts.size() > 1 || !IsStopWord(part))) {
        Add(part, part, Term::Kind::kWord);
      }
      words.push_back(part);
    }
  });
  for (const std::string_view number : NumbersIn(text_)) {
    Add(CutTerm(number), CutTerm(number), Term::Kind::kWord);
  }
  if (terms_.empty() && !is_survey) {
    for (const std::string& word : words) Add(word, word, Term::Kind::kWord);
  }
  for (size_t i = 1; i < words.size() && terms_.size() < kMostTerms; ++i) {
    if (IsStopWord(words[i - 1]) && IsStopWord(words[i])) continue;
    if (!IsLetter(words[i - 1].front()) || !IsLetter(words[i].front())) continue;
    Add(words[i - 1] + words[i], words[i - 1] + ' ' + words[i], Term::Kind::kPair);
  }
  topic_ = MatchText(TopicOf(text_));
}

void Goal::Add(std::string_view lower, std::string_view written, Term::Kind kind) {
  std::string stem = Stem(lower);
  if (std::ranges::count(terms_, stem, &Term::stem) > 0) return;
  if (terms_.size() == kMostTerms) {
    overflowed_ = true;
    return;
  }
  const std::string_view root = RootOf(stem);
  for (size_t place = 0; place < kFilteredBytes; ++place) {
    for (size_t byte = 0; byte < allowed_[place].size(); ++byte) {
      if (place >= root.size() || ToLower(static_cast<char>(byte)) == root[place]) {
        allowed_[place][byte] |= TermSet{1} << terms_.size();
      }
    }
  }
  if (lower.size() >= kLeastDigits && std::ranges::all_of(lower, IsDigit)) {
    numbers_ |= TermSet{1} << terms_.size();
  }
  terms_.push_back({std::move(stem), std::string(written), kind});
}

TermSet Goal::OfKind(Term::Kind kind) const {
  TermSet terms = 0;
  for (size_t i = 0; i < terms_.size(); ++i) terms |= TermSet{terms_[i].kind == kind} << i;
  return terms;
}

Match Goal::MatchIdentifier(std::string_view identifier) const {
  Match match;
  for (size_t at = SkipUnderscores(identifier, 0); at < identifier.size();
       at = SkipUnderscores(identifier, EndOfPart(identifier, at))) {
    TermSet candidates = ~TermSet{0};
    for (size_t place = 0, i = at; place < kFilteredBytes && candidates != 0; ++place, ++i) {
      i = SkipUnderscores(identifier, i);
      candidates &= allowed_[place][i < identifier.size() ? uint8_t(identifier[i]) : 0];
    }
    if (candidates != 0) MatchRuns(identifier, at, candidates, match);
    if (numbers_ != 0) {
      match.terms |= NumbersAtEndOf(identifier.substr(at, EndOfPart(identifier, at) - at));
    }
    ++match.parts;
  }
  return match;
}

// 404 for `Http404`.
TermSet Goal::NumbersAtEndOf(std::string_view part) const {
  const std::string_view digits = part.substr(part.find_last_not_of("0123456789") + 1);
  TermSet terms = 0;
  ForEachIn(numbers_, [&](size_t i) { terms |= TermSet{terms_[i].stem == digits} << i; });
  return terms;
}

// Tries the runs of parts from `start`, for as long as one may yet grow into a term.
void Goal::MatchRuns(std::string_view identifier, size_t start, TermSet candidates,
                     Match& match) const {
  std::string run;
  bool matched = false;
  for (size_t at = start; at < identifier.size() && candidates != 0;) {
    for (const size_t end = EndOfPart(identifier, at); at < end; ++at) {
      run += ToLower(identifier[at]);
    }
    at = SkipUnderscores(identifier, at);
    ForEachIn(candidates, [&](size_t i) {
      const TermSet bit = TermSet{1} << i;
      const std::string& stem = terms_[i].stem;
      const std::string_view root = RootOf(stem);
      if (run.size() < stem.size() && stem.starts_with(run)) return;
      candidates &= ~bit;
      if (!run.starts_with(root)) return;
      const bool same = Stem(run) == stem;
      const std::string_view letters(run.data(), run.find_last_not_of("0123456789") + 1);
      if (!same && (letters.size() == run.size() || Stem(letters) != stem)) return;
      match.terms |= bit;
      matched = true;
      if (same && match.parts == 0 && at == identifier.size()) match.whole = bit;
    });
  }
  match.matched_parts += matched ? 1 : 0;
}

TermSet Goal::MatchText(std::string_view text) const {
  TermSet terms = 0;
  ForEachTerm(text, [&](std::string_view term) { terms |= MatchIdentifier(term).terms; });
  if (numbers_ == 0) return terms;
  for (const std::string_view number : NumbersIn(text)) terms |= NumbersAtEndOf(number);
  return terms;
}

bool Goal::Spells(std::string_view word) const {
  for (size_t at = text_.find(word); at != std::string::npos; at = text_.find(word, at + 1)) {
    if ((at == 0 || !IsWordByte(text_[at - 1])) && !IsWordByte(text_[at + word.size()]))
      return true;
  }
  return false;
}

std::string Goal::Describe(TermSet terms) const {
  // A word that an identifier or a pair has told of is not told again.
  std::vector<std::string> written;
  TermSet told = 0;
  for (const Term::Kind kind : {Term::Kind::kIdentifier, Term::Kind::kWord, Term::Kind::kPair}) {
    ForEachIn(terms & OfKind(kind), [&](size_t i) {
      const TermSet within = MatchText(terms_[i].written) | TermSet{1} << i;
      const bool is_new = kind == Term::Kind::kPair ? (within & told) == 0 : (within & ~told) != 0;
      if (!is_new || written.size() == kMostTermsDescribed) return;
      written.push_back(terms_[i].written);
      told |= within;
    });
  }
  return Join(written, ", ");
}

}  // namespace tandem::rank
