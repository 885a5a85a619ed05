#include "index/grep/grep.h"

#include <algorithm>

#include "index/grep/searched_file.h"
#include "index/query/fuzzy.h"
#include "protocol/base/strings.h"
#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/operations/shell_logs.h"

namespace tandem {
namespace {

constexpr int64_t kDefaultLimit = 100;
// What one reply carries at most, budget or none.
constexpr int64_t kMostLines = 50'000;
// No hit is shown in fewer.
constexpr int64_t kLeastTokensPerHit = 2;
constexpr auto kHintPatience = std::chrono::milliseconds(500);

uint64_t LimitOf(const Context& context, const api::Grep::Params& params) {
  const bool on_command_line = context.caller().kind == Caller::Kind::kCommandLine;
  return std::min({params.limit.value_or(on_command_line ? kMostLines : kDefaultLimit),
                   kMostLines / (1 + 2 * params.context),
                   context.budget().value_or(INT64_MAX) / kLeastTokensPerHit + 1});
}

bool IsName(std::string_view pattern) {
  return std::all_of(pattern.begin(), pattern.end(),
                     [](char c) { return IsWordByte(c) || c == '.' || c == ':'; });
}

StatusOr<GrepHits> GrepLog(Search& search, const LinePattern& pattern, const GrepRequest& request) {
  ASSIGN_OR_RETURN(const TextStream text, OpenShellLog(request.scope, search.stop()));
  const SearchedFile log = SearchedFile::Of(text, search.snapshot(), request.scope, search.stop());
  GrepHits hits{.files_in_scope = 1};
  Status outcome = log.Count(pattern, hits.total);
  if (hits.total > request.offset && request.limit > 0) {
    const uint64_t count = std::min(request.limit, hits.total - request.offset);
    outcome.Update(log.Fetch(pattern, request.offset, count, request.context, hits.page));
  }
  if (!outcome.ok()) search.NoteFailure(outcome);
  hits.files_with_hits = hits.total > 0 ? 1 : 0;
  return hits;
}

StatusOr<GrepHits> Find(Context& context, Search& search, const LinePattern& pattern,
                        const GrepRequest& request) {
  return IsShellLog(context, request.scope)
             ? GrepLog(search, pattern, request)
             : Grep(search, pattern, request, context.cancellation());
}

uint64_t CountAsPlainText(Context& context, const api::Grep::Params& params, GrepRequest request) {
  const StatusOr<LinePattern> plain =
      LinePattern::Compile(params.pattern, {true, params.ignore_case, params.word});
  if (!plain.ok()) return 0;
  // A search of its own: a hint that is partial does not make the answer partial.
  Search aside(context.snapshot(), context.stop().Within(kHintPatience), std::nullopt);
  request.limit = 0;
  return Find(context, aside, *plain, request).value_or(GrepHits()).total;
}

// Agents bring the habits of other greps, and then take "no matches" for the truth.
void ExplainNoHits(Context& context, const api::Grep::Params& params, const GrepRequest& request,
                   const GrepHits& hits) {
  const auto has = [&](std::string_view part) {
    return !params.literal && params.pattern.find(part) != std::string::npos;
  };
  if (hits.files_in_scope == 0 && !params.glob.empty()) {
    context.Warn("no text file matches the glob " + EscapeControls(Abbreviate(params.glob, 100)));
  } else if (!params.literal && params.pattern.find_first_of("([*+?$^\\") != std::string::npos &&
             CountAsPlainText(context, params, request) > 0) {
    context.Warn("as plain text the pattern does match; pass literal");
  } else if (has(R"(\n)")) {
    context.Warn(R"(a match lies within one line, so \n matches nothing)");
  } else if (has(R"(\|)")) {
    context.Warn(R"(in RE2, \| is a plain bar; write a|b for either)");
  }
}

}  // namespace

StatusOr<api::Grep::Result> Handle(Context& context, const api::Grep::Params& params) {
  ASSIGN_OR_RETURN(
      const LinePattern pattern,
      LinePattern::Compile(params.pattern, {params.literal, params.ignore_case, params.word}));
  GrepRequest request{.glob = params.glob,
                      .context = static_cast<uint64_t>(params.context),
                      .offset = static_cast<uint64_t>(params.offset),
                      .limit = LimitOf(context, params)};
  const bool in_log = IsShellLog(context, params.path);
  ASSIGN_OR_RETURN(request.scope, in_log ? params.path : context.ResolveExistingPath(params.path));
  ASSIGN_OR_RETURN(GrepHits hits, Find(context, context.search(), pattern, request));

  api::Grep::Result result;
  result.pattern = params.pattern;
  result.offset = request.offset;
  result.total = hits.total;
  result.file_count = hits.files_with_hits;
  result.has_context = params.context > 0;
  for (GrepHit& hit : hits.page) {
    if (result.items.empty() || result.items.back().file != hit.path) context.Shows(hit.path);
    result.items.push_back({std::move(hit.path), hit.line + 1, hit.column, std::move(hit.text),
                            std::move(hit.enclosing), std::move(hit.before), std::move(hit.after)});
  }
  if (const auto problems = context.snapshot().tracker_state().problems; !problems.empty()) {
    context.Warn(EscapeControls(problems.front()));
  }
  if (hits.total > 0) return result;
  ExplainNoHits(context, params, request, hits);
  if (!in_log && IsName(params.pattern) && hits.files_in_scope > 0) {
    result.near_names = NearNames(context.search(), params.pattern, request.scope);
  }
  return result;
}

}  // namespace tandem
