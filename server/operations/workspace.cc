#include "clients/language/language_servers.h"
#include "index/query/census.h"
#include "server/context.h"
#include "server/operations/handlers.h"
#include "server/operations/index_summary.h"
#include "server/operations/project.h"
#include "server/operations/shells.h"

namespace tandem {

StatusOr<api::Workspace::Result> Handle(Context& context, const api::Workspace::Params& params) {
  const Snapshot& snapshot = context.snapshot();
  const Project project = IdentifyProject(snapshot);
  api::Workspace::Result result{
      .root = snapshot.root().path(),
      .project_name = project.name,
      .project_version = project.version,
      .index = params.brief
                   ? std::nullopt
                   : std::optional(SummariseIndex(context, TakeCensus(context.search(), ""))),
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
  if (const Status failure = context.workspace().settings_failure(); !failure.ok()) {
    context.Warn(fmt::format("the earlier settings still hold: {}", MessageOf(failure)));
  }
  return result;
}

StatusOr<api::Index::Result> Handle(Context& context, const api::Index::Params& params) {
  ASSIGN_OR_RETURN(const std::string scope, context.ResolveExistingPath(params.path));
  if (!context.has_waited()) {
    if (params.clear) context.workspace().model().Rebuild();
    if (params.clear || !context.snapshot().progress().complete()) {
      context.WaitForIndex();
      return api::Index::Result();
    }
  }
  RETURN_IF_ERROR(WithContext(context.snapshot().progress().failure, "the index cannot be stored"));
  const Census census = TakeCensus(context.search(), scope);
  api::Index::Result result{.root = context.workspace().root().path(),
                            .index_path = context.workspace().locations().index,
                            .index = SummariseIndex(context, census)};
  if (params.details) result.details = DetailIndex(context, census);
  return result;
}

}  // namespace tandem
