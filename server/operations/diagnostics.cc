#include <algorithm>

#include "index/query/census.h"
#include "index/query/listing.h"
#include "index/syntax/data.h"
#include "protocol/base/strings.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

using Coverage = api::Diagnostics::Coverage;

// Without `all`, an agent gets what can be checked in this time.
constexpr auto kPatience = std::chrono::seconds(3);

struct Checkup {
  api::Diagnostics::Checked checked;
  std::vector<Diagnostic> diagnostics;
};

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

// Code, then the data that can have errors.
std::vector<std::string> FilesToCheck(const Snapshot& snapshot, const std::string& scope) {
  std::vector<std::string> paths = SourcesIn(snapshot, scope);
  for (SnapshotFile& file : snapshot.Files(scope)) {
    if (IsData(file.path) && LanguageOfPath(file.path) != Language::kMarkdown &&
        file.skip == Skip::kNone && file.path != scope) {
      paths.push_back(std::move(file.path));
    }
  }
  return paths;
}

Checkup Check(const Snapshot& snapshot, const std::string& path, const Cancellation& stop) {
  const auto unchecked = [&](std::string reason) {
    return Checkup{{path, Coverage::kUnchecked, std::move(reason)}};
  };
  Checkup pending{{path, Coverage::kPending, "time ran out; pass all, or a narrower path"}};
  if (stop.ShouldStop()) return pending;
  const StatusOr<DocumentPtr> loaded = snapshot.Load(path);
  if (!loaded.ok()) return unchecked(std::string(MessageOf(loaded.status())));
  const Document& document = **loaded;
  if (document.language() == Language::kNone)
    return unchecked("not in a language that tandem parses");
  const auto find_doubt = [&] {
    return WhySyntaxErrorsAreDoubted(document.language(), document.text());
  };
  // For data that takes another parse, which only errors are worth.
  const bool is_code = IsCode(document.language());
  if (const auto doubt = is_code ? find_doubt() : std::nullopt) return unchecked(*doubt);
  StatusOr<std::vector<SyntaxError>> errors = ErrorsIn(snapshot, document, stop);
  if (!errors.ok())
    return stop.ShouldStop() ? pending : unchecked(std::string(MessageOf(errors.status())));
  const bool by_grammar = !is_code && document.language() != Language::kJson;
  if (const auto doubt = by_grammar && !errors->empty() ? find_doubt() : std::nullopt) {
    return unchecked(*doubt);
  }

  Checkup checkup{{path, Coverage::kSyntaxOnly}};
  for (SyntaxError& error : *errors) {
    checkup.diagnostics.push_back({document.lines().RangeOf(error.range), Severity::kError,
                                   std::move(error.message), "tandem"});
  }
  return checkup;
}

}  // namespace

StatusOr<api::Diagnostics::Result> Handle(Context& context,
                                          const api::Diagnostics::Params& params) {
  ASSIGN_OR_RETURN(const std::set<Severity> severities, params.ParseSeverities());
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  const Snapshot& snapshot = context.snapshot();
  const bool is_file = KindOfPath(snapshot, scope) == PathKind::kFile;
  if (is_file) RETURN_IF_ERROR(snapshot.Load(scope).status());
  std::vector<std::string> paths = FilesToCheck(snapshot, scope);
  // Unsaved text is the likeliest to be broken, so it must not be what time runs out on.
  std::stable_partition(paths.begin(), paths.end(),
                        [&](auto& path) { return snapshot.BufferAt(path) != nullptr; });

  const bool patient = params.all || is_file || context.caller().kind == Caller::Kind::kCommandLine;
  const Cancellation stop = patient ? context.cancellation() : context.stop().Within(kPatience);
  std::vector<Checkup> checkups(paths.size());
  snapshot.InParallel(paths.size(),
                      [&](size_t i) { checkups[i] = Check(snapshot, paths[i], stop); });

  api::Diagnostics::Result result;
  for (Checkup& checkup : checkups) {
    for (Diagnostic& diagnostic : checkup.diagnostics) {
      if (severities.contains(diagnostic.severity))
        result.items.push_back({checkup.checked.file, std::move(diagnostic)});
    }
    if (checkup.checked.coverage == Coverage::kPending)
      context.MarkIncomplete("some files are pending");
    context.Shows(checkup.checked.file);
    result.checked.push_back(std::move(checkup.checked));
  }
  for (const SnapshotFile& file :
       is_file ? std::vector<SnapshotFile>() : snapshot.SkippedSources(scope)) {
    if (file.skip == Skip::kTimedOut) continue;
    result.checked.push_back(
        {file.path, Coverage::kUnchecked, DescribeSkip(file.skip, snapshot.limits())});
  }
  if (result.checked.empty()) context.FoundNothingIn(scope);
  result.total = result.items.size();
  return result;
}

}  // namespace tandem
