#include <algorithm>

#include "clients/language/language_servers.h"
#include "index/query/census.h"
#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/operations/project.h"
#include "server/operations/shells.h"

namespace tandem {
namespace {

constexpr size_t kMostSkippedListed = 100;

api::IndexSummary SummariseIndex(Context& context) {
  const Snapshot& snapshot = context.snapshot();
  const Census census = TakeCensus(context.search(), "");
  // A few files that the indexer has yet to store have just been counted all the same.
  const bool ready = !context.search().lacks_outlines() && !snapshot.progress().is_substantial();
  api::IndexSummary summary{.ready = ready,
                            .percent = ready ? 100 : snapshot.progress().percent,
                            .files = census.files.size(),
                            .source_files = census.source_files,
                            .symbols = census.symbols,
                            .languages = census.languages};
  std::vector<const CountedFile*> skipped;
  for (const CountedFile& file : census.files) {
    if (file.skip != Skip::kNone) skipped.push_back(&file);
  }
  std::stable_partition(skipped.begin(), skipped.end(),
                        [](auto* file) { return IsCode(file->language); });
  summary.skipped_total = skipped.size();
  skipped.resize(std::min(skipped.size(), kMostSkippedListed));
  for (const CountedFile* file : skipped) {
    summary.skipped.push_back({file->path, DescribeSkip(file->skip, snapshot.limits())});
  }
  if (!ready && context.caller().kind == Caller::Kind::kCommandLine && !context.has_waited())
    context.WaitForIndex();
  return summary;
}

}  // namespace

StatusOr<api::Workspace::Result> Handle(Context& context, const api::Workspace::Params& params) {
  const Snapshot& snapshot = context.snapshot();
  const Project project = IdentifyProject(snapshot);
  api::Workspace::Result result{
      .root = snapshot.root().path(),
      .project_name = project.name,
      .project_version = project.version,
      .index = params.brief ? std::nullopt : std::optional(SummariseIndex(context)),
      .shells = ListShells(context.workspace()),
      .max_shells = context.workspace().current_settings()->shell_max};
  for (const auto& [id, attached] : context.editors().attached) {
    api::Workspace::Editor& editor =
        result.editors.emplace_back(api::Workspace::Editor{attached.name});
    for (const JudgedBuffer& open : snapshot.buffers()) {
      const std::string& path = open.buffer->document()->path();
      if (open.editor != id || !snapshot.CheckAllowed(path).ok()) continue;
      editor.open.push_back(path);
      if (open.dirty) editor.dirty.push_back(path);
      context.Shows(path);
    }
  }
  for (const auto& [name, folder, state, failure, pid] :
       context.workspace().language_servers().Describe())
    result.language_servers.push_back({name, folder, state, failure, pid});

  const TrackerState tracker = snapshot.tracker_state();
  if (!tracker.polling_reason.empty())
    context.Warn("polling for changes, which is slower: " + tracker.polling_reason);
  for (const std::string& problem : tracker.problems) context.Warn(problem);
  if (!snapshot.progress().failure.ok()) {
    context.Warn(fmt::format("the index cannot be stored, so queries read every file: {}",
                             MessageOf(snapshot.progress().failure)));
  }
  const std::shared_ptr<const Settings> settings = context.workspace().current_settings();
  for (const std::string& warning : settings->warnings) context.Warn(warning);
  return result;
}

StatusOr<api::Index::Result> Handle(Context& context, const api::Index::Params& params) {
  if (!context.has_waited()) {
    if (params.clear) context.workspace().model().Rebuild();
    if (params.clear || !context.snapshot().progress().complete()) {
      context.WaitForIndex();
      return api::Index::Result();
    }
  }
  RETURN_IF_ERROR(WithContext(context.snapshot().progress().failure, "the index cannot be stored"));
  return api::Index::Result{.root = context.workspace().root().path(),
                            .index_path = context.workspace().locations().index,
                            .index = SummariseIndex(context)};
}

}  // namespace tandem
