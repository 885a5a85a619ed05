#include "index/query/syntax_check.h"

#include <algorithm>

#include "index/syntax/data.h"

namespace tandem {
namespace {

StatusOr<std::vector<SyntaxError>> ErrorsIn(const Snapshot& snapshot, const Document& document,
                                            const Cancellation& stop) {
  // Any text is Markdown.
  if (document.language() == Language::kMarkdown) return std::vector<SyntaxError>();
  if (document.language() == Language::kJson)
    return FindJsonErrors(document.path(), document.text());
  ASSIGN_OR_RETURN(const SyntaxTreePtr tree, snapshot.TreeOf(document, stop));
  std::vector<SyntaxError> errors = tree->Errors(document.text());
  if (document.language() != Language::kToml || !errors.empty()) return errors;
  ASSIGN_OR_RETURN(const OutlinePtr outline, snapshot.OutlineOf(document, stop));
  return FindRepeatedKeys(*outline, document.text());
}

}  // namespace

StatusOr<SyntaxVerdict> CheckSyntax(const Snapshot& snapshot, const DocumentPtr& document,
                                    const Cancellation& stop) {
  const Language language = document->language();
  if (language == Language::kNone)
    return SyntaxVerdict{.doubt = "not in a language that tandem parses"};
  const auto find_doubt = [&] { return WhySyntaxErrorsAreDoubted(language, document->text()); };
  // For data that takes another parse, which only errors are worth.
  if (auto doubt = IsCode(language) ? find_doubt() : std::nullopt)
    return SyntaxVerdict{.doubt = std::move(doubt)};
  ASSIGN_OR_RETURN(std::vector<SyntaxError> errors, ErrorsIn(snapshot, *document, stop));
  const bool by_grammar = !IsCode(language) && language != Language::kJson;
  if (auto doubt = by_grammar && !errors.empty() ? find_doubt() : std::nullopt)
    return SyntaxVerdict{.doubt = std::move(doubt)};
  SyntaxVerdict verdict;
  for (SyntaxError& error : errors) {
    verdict.errors.push_back({document->lines().RangeOf(error.range), Severity::kError,
                              std::move(error.message), "tandem"});
  }
  return verdict;
}

StatusOr<SyntaxChange> CompareSyntax(const Snapshot& snapshot, const DocumentPtr& before,
                                     const DocumentPtr& after, const Cancellation& stop) {
  SyntaxChange change;
  ASSIGN_OR_RETURN(change.introduced, CheckSyntax(snapshot, after, stop));
  if (change.introduced.doubt || before->text().empty()) return change;
  ASSIGN_OR_RETURN(SyntaxVerdict old, CheckSyntax(snapshot, before, stop));
  std::erase_if(change.introduced.errors, [&](const Diagnostic& error) {
    const auto twin = std::ranges::find(old.errors, error.message, &Diagnostic::message);
    if (twin == old.errors.end()) return false;
    old.errors.erase(twin);
    return true;
  });
  change.resolved = old.errors.size();
  return change;
}

}  // namespace tandem
