#include "editing/matching/by_text.h"

#include <algorithm>

#include "editing/change.h"
#include "editing/matching/applied.h"
#include "editing/matching/exact.h"
#include "editing/matching/excerpt.h"
#include "editing/matching/line_numbers.h"
#include "editing/matching/normalized.h"
#include "editing/matching/similarity.h"
#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"

namespace tandem::editing {
namespace {

using Candidates = std::vector<Candidate>;
// Nothing if the text was not found, and so a looser strategy may try.
using Outcome = std::optional<StatusOr<Match>>;

constexpr size_t kMaxReplacements = 1'000'000;

bool SpansLines(std::string_view text) { return Trim(text).find('\n') != text.npos; }

// Whether `replacement` brings tabs into a file that has only spaces, or the reverse.
bool IndentsUnlike(std::string_view replacement, std::string_view file) {
  const auto brings = [&](std::string_view foreign, std::string_view native) {
    return replacement.find(foreign) != replacement.npos && file.find(foreign) == file.npos &&
           file.find(native) != file.npos;
  };
  return brings("\n\t", "\n  ") || brings("\n  ", "\n\t");
}

Candidates Together(Candidates some, const Candidates& others) {
  some.insert(some.end(), others.begin(), others.end());
  std::ranges::sort(some, {}, &Candidate::range);
  return some;
}

bool AnyOnLine(const Candidates& candidates, uint32_t line) {
  return std::ranges::any_of(candidates,
                             [&](const Candidate& one) { return one.lines.begin == line; });
}

// Exact, normalized and contextual matching of one section.
class Matcher {
 public:
  Matcher(const Section& section, const Document& document)
      : section_(section), document_(document), hint_(HintOf(section)), loose_(section, document) {}

  Outcome Find() {
    if (section_.replace_all) return FindAll();
    const ExactMatches exact = FindExact(section_, document_);
    const Candidates& firm = exact.firm;
    const Candidates& doubtful = exact.doubtful;
    if (firm.empty()) {
      const Candidates lines = loose_.FindLines();
      if (!lines.empty()) return Settle(Reconcile(lines, doubtful), doubtful);
      // If only the first of several lines is deeper in the file, they are nested differently.
      Candidates rest = doubtful;
      if (SpansLines(section_.search)) {
        std::erase_if(rest, [&](const Candidate& one) { return Read(one) == Reading::kShifted; });
      }
      return Settle(rest.empty() ? loose_.FindParts() : rest);
    }
    if (!hint_ || AnyOnLine(firm, hint_->begin)) return Settle(firm, doubtful);

    // A search with the wrong indentation can match exactly by chance, away from the place meant.
    Candidates others = Reconcile(loose_.FindLines(), doubtful);
    std::erase_if(others, [&](const Candidate& one) {
      return AnyOnLine(firm, one.lines.begin) || Distance(*hint_, one.lines.begin) > kHintSlack;
    });
    const Candidates all = Together(firm, others);
    const Candidate* hinted = Choose(all, hint_);
    if (hinted == nullptr || AnyOnLine(firm, hinted->lines.begin)) return Settle(firm, doubtful);
    const bool off_by_one = AnyOnLine(firm, hint_->begin - 1) || AnyOnLine(firm, hint_->begin + 1);
    if (hinted->lines.begin != hint_->begin || off_by_one) return Ambiguous(all, hint_, document_);
    return Settle(all);
  }

  // For a search that had line numbers, which only whole lines have.
  Outcome FindLines() {
    return section_.replace_all ? ReplaceEach(loose_.FindAll(kMaxReplacements + 1))
                                : Settle(loose_.FindLines());
  }

 private:
  Reading Read(const Candidate& exact) const { return ReadingOf(section_, document_, exact.range); }

  // Whether the replacement comes out right as given, although the search is indented too little.
  bool DepthIsNoMatter() const {
    const std::string_view replace = section_.replace;
    return !Trim(replace).empty() && !SpansLines(replace) && !SpansLines(section_.search) &&
           Line::Of(replace).indent == Line::Of(section_.search).indent;
  }

  // Loose matches of whole lines, and those of the doubtful exact ones that still have a claim.
  Candidates Reconcile(Candidates lines, const Candidates& doubtful) const {
    Candidates kept;
    for (const Candidate& exact : doubtful) {
      const auto same = std::ranges::find(lines, exact.lines, &Candidate::lines);
      const Reading reading = Read(exact);
      if (same == lines.end()) {
        if (reading == Reading::kRagged) kept.push_back(exact);
      } else if (reading == Reading::kShifted && DepthIsNoMatter()) {
        *same = exact;
      }
    }
    return Together(std::move(lines), kept);
  }

  Strategy StrategyOf(const Candidate& candidate) const {
    const bool shifted = candidate.strategy == Strategy::kExact &&
                         NeedsIndenting(section_, document_, candidate.range);
    return shifted ? Strategy::kNormalized : candidate.strategy;
  }

  // The replacement of an exact match, as if that were a loose one of whole lines.
  StatusOr<Splice> Indented(LineSpan lines) const {
    Section closed = section_;
    if (!EndsLine(closed.replace)) closed.replace += '\n';
    const LineIndex& index = document_.lines();
    const ByteRange range{index.LineStart(lines.begin), index.LineRange(lines.end - 1).end};
    return NormalizedSearch(closed, document_).Replace({Strategy::kNormalized, range, lines});
  }

  StatusOr<Splice> SpliceFor(const Candidate& candidate) const {
    if (StrategyOf(candidate) == Strategy::kExact) return Splice{candidate.range, section_.replace};
    StatusOr<Splice> splice = candidate.strategy == Strategy::kExact ? Indented(candidate.lines)
                                                                     : loose_.Replace(candidate);
    if (splice.ok()) return splice;
    return MultilineError(CodeOf(splice.status()),
                          "{}; make the edit against the file's real text:{}",
                          MessageOf(splice.status()), Excerpt(document_, candidate.lines));
  }

  // What may surprise the author of a replacement that is written as given.
  std::string Caution(const Candidate& chosen, const Splice& splice) const {
    if (IndentsUnlike(splice.text, document_.text())) {
      return "the replacement was written as given, although it differs from the file in indenting "
             "with tabs or spaces";
    }
    if (StrategyOf(chosen) != Strategy::kExact) return "";
    if (Read(chosen) == Reading::kInWord) return "the match is part of a longer word";
    const uint32_t line = chosen.lines.begin;
    const size_t depth = Line::Of(document_.lines().LineText(line)).indent.size();
    const std::vector<Line> replace = SplitLines(section_.replace);
    const bool after_indent = chosen.range.begin == document_.lines().LineStart(line) + depth;
    if (depth > 0 && after_indent && !SpansLines(section_.search) && replace.size() > 1 &&
        !replace[1].blank() && replace[1].indent.size() < depth) {
      return "the replacement was written as given, so its later lines are indented less than its "
             "first; include the indentation in the search text if that was not meant";
    }
    return "";
  }

  Status TooRepetitive() const {
    return Error(ErrorCode::kAmbiguousMatch,
                 "the search text resembles too many places; copy it exactly from the file");
  }

  Outcome Settle(const Candidates& candidates, const Candidates& passed_over = {}) const {
    const auto is_loose = [](const Candidate& one) { return one.strategy != Strategy::kExact; };
    if (candidates.empty()) return std::nullopt;
    if (loose_.exhausted() && std::ranges::any_of(candidates, is_loose)) return TooRepetitive();
    const Candidate* chosen = Choose(candidates, hint_);
    if (chosen == nullptr) return Ambiguous(candidates, hint_, document_);
    RETURN_IF_ERROR(CheckNoOriginal(section_, *chosen, document_));
    ASSIGN_OR_RETURN(Splice splice, SpliceFor(*chosen));
    RETURN_IF_ERROR(CheckNotApplied(section_, splice, document_));

    std::vector<std::string> notes = {NoteOthers(Together(candidates, passed_over), *chosen),
                                      Caution(*chosen, splice)};
    std::erase(notes, "");
    return Match{{candidates.size() > 1 ? Strategy::kContextual : StrategyOf(*chosen),
                  chosen->lines.begin + 1, chosen->lines.end, 1, Join(notes, "; ")},
                 {std::move(splice)}};
  }

  Outcome FindAll() {
    const Candidates exact = FindAllExact(section_, document_, kMaxReplacements + 1);
    const auto shifted = [&](const Candidate& one) { return Read(one) == Reading::kShifted; };
    if (exact.empty() || (!DepthIsNoMatter() && std::ranges::any_of(exact, shifted))) {
      const Candidates loose = loose_.FindAll(kMaxReplacements + 1);
      if (loose.size() >= exact.size()) return ReplaceEach(loose);
    }
    return ReplaceEach(exact);
  }

  Outcome ReplaceEach(const Candidates& all) const {
    if (all.empty()) return std::nullopt;
    if (loose_.exhausted()) return TooRepetitive();
    if (all.size() > kMaxReplacements) {
      return Error(ErrorCode::kLimitExceeded, "replaceAll is limited to {} matches",
                   kMaxReplacements);
    }
    RETURN_IF_ERROR(CheckSize(section_.path, all.size() * section_.replace.size()));
    Match match{{StrategyOf(all[0]), all[0].lines.begin + 1, all.back().lines.end,
                 static_cast<uint32_t>(all.size())}};
    size_t in_words = 0;
    for (const Candidate& candidate : all) {
      ASSIGN_OR_RETURN(match.splices.emplace_back(), SpliceFor(candidate));
      const auto [begin, end] = candidate.range;
      in_words += SplitsWord(document_.text(), begin) || SplitsWord(document_.text(), end) ? 1 : 0;
    }
    const auto applied = [&](const Splice& splice) {
      return !CheckNotApplied(section_, splice, document_).ok();
    };
    if (std::ranges::all_of(match.splices, applied)) {
      return CheckNotApplied(section_, match.splices[0], document_);
    }
    if (in_words > 0) {
      match.placement.note = fmt::format("{} of the matches {} part of a longer word", in_words,
                                         in_words == 1 ? "was" : "were");
    }
    return match;
  }

  const Section& section_;
  const Document& document_;
  std::optional<LineSpan> hint_;
  NormalizedSearch loose_;
};

StatusOr<Match> LastResort(const Section& section, const Document& document) {
  if (section.replace_all && section.start_line && section.end_line) {
    Section anywhere = section;
    anywhere.end_line.reset();
    if (const Outcome outside = Matcher(anywhere, document).Find(); outside && outside->ok()) {
      return Error(ErrorCode::kNoMatch,
                   "the search text does not lie between startLine and endLine, but is on line {}; "
                   "correct them, or leave them out to replace it everywhere",
                   (*outside)->placement.start_line);
    }
  }
  StatusOr<Match> match =
      section.replace_all ? NotFound(section, document) : MatchSimilar(section, document);
  // Once an edit is made, a look-alike elsewhere may be closer to its search than its own place.
  const std::optional<LineSpan> made = FindReplacement(section, document);
  if (!made) return match;
  const std::string remark = fmt::format(
      "the replacement is on {} already, so this edit may have been applied", NameLines(*made));
  if (!match.ok())
    return MultilineError(CodeOf(match.status()), "{}\n{}", MessageOf(match.status()), remark);
  return MultilineError(ErrorCode::kConflict, "the search text was not found as given, and {}:{}",
                        remark, Excerpt(document, *made));
}

// Whether the file has a line of the search as it is, number and all, as a table may.
bool HasAnyLine(const Section& section, const Document& document) {
  return std::ranges::any_of(SplitLines(section.search), [&](const Line& line) {
    return document.loose().IdOf(KeyOf(line.body)) != LooseText::kAbsent;
  });
}

}  // namespace

StatusOr<Match> MatchByText(const Section& section, const Document& document) {
  if (Outcome outcome = Matcher(section, document).Find()) return *std::move(outcome);
  const std::optional<Section> plain = WithoutLineNumbers(section);
  if (!plain || HasAnyLine(section, document)) return LastResort(section, document);
  if (plain->replace == section.replace && ReplacementHasLineNumber(section)) {
    return Error(ErrorCode::kInvalidInput,
                 "only some lines of the replacement start with a line number; leave the numbers "
                 "out of both texts");
  }
  if (Outcome outcome = Matcher(*plain, document).FindLines()) return *std::move(outcome);
  return LastResort(*plain, document);
}

}  // namespace tandem::editing
