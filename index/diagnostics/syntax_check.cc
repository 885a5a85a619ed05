#include "index/diagnostics/syntax_check.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "index/diagnostics/baseline.h"
#include "index/diagnostics/mistakes.h"
#include "index/model/syntax_memory.h"
#include "index/syntax/data.h"
#include "index/syntax/language_unit.h"
#include "index/syntax/no_break_space.h"
#include "protocol/base/hash.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

using syntax::Certainty;
using syntax::Mistake;
using syntax::Mistakes;

constexpr size_t kMostErrors = 20;
// How much of its line, on either side, tells one mistake from another: all of it, or else the
// little that an edit elsewhere in the line leaves alone.
constexpr std::array<uint32_t, 2> kReaches = {200, 6};

struct Findings {
  DocumentPtr document;
  Mistakes mistakes;
  std::optional<std::string> doubt;
};

bool IsProven(const Mistake& mistake) { return mistake.certainty == Certainty::kProven; }

uint64_t FingerprintOf(const Mistake& mistake, std::string_view text, uint32_t reach) {
  const uint32_t begin = std::min<size_t>(mistake.range.begin, text.size());
  std::string_view before = text.substr(0, begin).substr(begin - std::min(begin, reach));
  before.remove_prefix(before.rfind('\n') + 1);
  const std::string_view after = text.substr(begin, std::max(reach, mistake.range.size()));
  std::string words = fmt::format("{}\1{}", before, after.substr(0, after.find('\n')));
  std::erase_if(words, IsSpace);
  return StableHash(words, StableHash(mistake.message));
}

// Those of `findings` that `other` lacks. A mistake stays the same when it moves.
Mistakes Without(const Findings& findings, const Findings& other) {
  Mistakes left = findings.mistakes;
  Mistakes unmatched = other.mistakes;
  for (const uint32_t reach : kReaches) {
    absl::flat_hash_map<uint64_t, Mistakes> twins;
    for (Mistake& mistake : std::exchange(unmatched, {}))
      twins[FingerprintOf(mistake, other.document->text(), reach)].push_back(std::move(mistake));
    std::erase_if(left, [&](const Mistake& mistake) {
      Mistakes& found = twins[FingerprintOf(mistake, findings.document->text(), reach)];
      if (found.empty()) return false;
      found.pop_back();
      return true;
    });
    for (auto& [print, rest] : twins) unmatched.insert(unmatched.end(), rest.begin(), rest.end());
  }
  return left;
}

StatusOr<Findings> CheckData(const Snapshot& snapshot, const DocumentPtr& document,
                             const Cancellation& stop) {
  const Language language = document->language();
  std::vector<SyntaxError> errors;
  if (language == Language::kJson) {
    errors = FindJsonErrors(document->path(), document->text());
  } else if (language != Language::kMarkdown) {  // Any text is Markdown.
    ASSIGN_OR_RETURN(const SyntaxTreePtr tree, snapshot.TreeOf(*document, stop));
    errors = tree->Errors(document->text());
    if (language == Language::kToml && errors.empty()) {
      ASSIGN_OR_RETURN(const OutlinePtr outline, snapshot.OutlineOf(*document, stop));
      errors = FindRepeatedKeys(*outline, document->text());
    }
    if (auto doubt =
            errors.empty() ? std::nullopt : WhySyntaxErrorsAreDoubted(language, document->text()))
      return Findings{document, {}, std::move(doubt)};
  }
  Findings findings{document};
  for (SyntaxError& error : errors)
    findings.mistakes.emplace_back(std::move(error), Certainty::kProven);
  return findings;
}

// All that looks wrong, believed or not.
StatusOr<Findings> Suspected(const Snapshot& snapshot, const DocumentPtr& document,
                             bool with_knock_ons, const Cancellation& stop) {
  const Language language = document->language();
  if (language == Language::kNone)
    return Findings{document, {}, "not in a language that tandem parses"};
  if (!IsCode(language)) return CheckData(snapshot, document, stop);
  ASSIGN_OR_RETURN(const MistakesPtr mistakes,
                   MistakesIn(snapshot, *document, with_knock_ons, stop));
  // In a dialect that the grammar does not know, new code looks wrong too.
  if (auto dialect = mistakes->empty() ? std::nullopt
                                       : syntax::WhyDialectIsDoubted(language, document->text()))
    return Findings{document, {}, std::move(dialect)};
  return Findings{document, *mistakes};
}

// Keeps what is proven, and what is new against `baseline`.
StatusOr<Findings> Believed(const Snapshot& snapshot, Findings findings,
                            const DocumentPtr& baseline, const Cancellation& stop) {
  Mistakes fresh;
  if (baseline == nullptr) {
    std::ranges::copy_if(findings.mistakes, std::back_inserter(fresh),
                         [](auto& one) { return one.certainty == Certainty::kLikely; });
  } else if (baseline->key() != findings.document->key()) {
    const StatusOr<Findings> old = Suspected(snapshot, baseline, /*with_knock_ons=*/true, stop);
    if (stop.ShouldStop()) RETURN_IF_ERROR(old.status());
    fresh = Without(findings, old.value_or(Findings()));
  }
  std::erase_if(findings.mistakes, [&](const Mistake& mistake) {
    return !IsProven(mistake) &&
           !std::ranges::binary_search(fresh, mistake.range.begin, {},
                                       [](auto& one) { return one.range.begin; });
  });
  if (baseline == nullptr && findings.mistakes.empty()) {
    findings.doubt = fmt::format(
        "what looks like an error may be valid {}, and there is no earlier text to compare with; "
        "commit the file to git",
        syntax::UnitOf(findings.document->language()).title);
  }
  return findings;
}

StatusOr<Findings> Check(const Snapshot& snapshot, const DocumentPtr& document,
                         const Cancellation& stop) {
  ASSIGN_OR_RETURN(Findings findings,
                   Suspected(snapshot, document, /*with_knock_ons=*/false, stop));
  if (std::ranges::all_of(findings.mistakes, IsProven)) {
    // A buffer may be saved before its first mistake is typed.
    if (IsCode(document->language()) && snapshot.BufferAt(document->path()) != nullptr)
      FirstText(snapshot, document);
    return findings;
  }
  return Believed(snapshot, std::move(findings), BaselineOf(snapshot, document), stop);
}

SyntaxVerdict VerdictOn(Findings findings) {
  SyntaxVerdict verdict{.doubt = std::move(findings.doubt)};
  for (Mistake& mistake : findings.mistakes) {
    if (verdict.errors.size() == kMostErrors) break;
    const LineIndex& lines = findings.document->lines();
    const Range range = lines.RangeOf(mistake.range);
    if (lines.LineText(range.start.line).find(syntax::kNoBreakSpace) != std::string_view::npos)
      mistake.message += "; the line has a no-break space";
    verdict.errors.push_back({range, Severity::kError, std::move(mistake.message), "tandem"});
  }
  return verdict;
}

}  // namespace

StatusOr<SyntaxVerdict> CheckSyntax(const Snapshot& snapshot, const DocumentPtr& document,
                                    const Cancellation& stop) {
  ASSIGN_OR_RETURN(Findings findings, Check(snapshot, document, stop));
  return VerdictOn(std::move(findings));
}

StatusOr<SyntaxChange> CompareSyntax(const Snapshot& snapshot, const DocumentPtr& before,
                                     const DocumentPtr& after, const Cancellation& stop) {
  ASSIGN_OR_RETURN(Findings now, Suspected(snapshot, after, /*with_knock_ons=*/false, stop));
  if (now.doubt) return SyntaxChange{VerdictOn(std::move(now))};
  const bool is_created = before->text().empty();
  Findings old{before};
  if (!is_created) {
    ASSIGN_OR_RETURN(old, Suspected(snapshot, before, /*with_knock_ons=*/true, stop));
  }
  Findings introduced{after, Without(now, old)};
  std::erase_if(old.mistakes, [](const Mistake& mistake) { return mistake.is_knock_on; });
  if (std::ranges::all_of(now.mistakes, IsProven) && std::ranges::all_of(old.mistakes, IsProven))
    return SyntaxChange{VerdictOn(std::move(introduced)), Without(old, now).size()};

  DocumentPtr baseline = CommittedText(snapshot, after->path());
  if (baseline == nullptr) {
    Baselines& baselines = snapshot.parser().syntax_memory().baselines;
    baseline = baselines.Find(after->path()).value_or(nullptr);
    // The indexer may have met the file only after the edit.
    if (baseline == nullptr || (baseline->key() == after->key() && !introduced.mistakes.empty()))
      baselines.Set(baseline = before);
  }
  ASSIGN_OR_RETURN(now, Believed(snapshot, std::move(now), baseline, stop));
  ASSIGN_OR_RETURN(old, Believed(snapshot, std::move(old), baseline, stop));
  std::erase_if(introduced.mistakes, [&](const Mistake& mistake) {
    return std::ranges::find(now.mistakes, mistake.range, &Mistake::range) == now.mistakes.end();
  });
  // What unpaired brackets hide has not been resolved.
  ASSIGN_OR_RETURN(const Findings all, Suspected(snapshot, after, /*with_knock_ons=*/true, stop));
  return SyntaxChange{VerdictOn(std::move(introduced)), Without(old, all).size()};
}

}  // namespace tandem
