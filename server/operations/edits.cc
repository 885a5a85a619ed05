#include "editing/diff.h"
#include "editing/plan.h"
#include "editing/undo.h"
#include "protocol/base/strings.h"
#include "server/context.h"
#include "server/operations/handlers.h"

namespace tandem {
namespace {

// How often a plan is made again because a file moved under it.
constexpr int kMostPlans = 5;

editing::FileReader ReaderFor(Context& context) {
  return [&context](const std::string& path) -> StatusOr<editing::Image> {
    const Snapshot& snapshot = context.snapshot();
    RETURN_IF_ERROR(snapshot.CheckAllowed(path));
    if (const JudgedBuffer* buffer = snapshot.BufferAt(path)) {
      return Error(ErrorCode::kUnsavedChanges,
                   "{} has unsaved changes in {}; ask the user to save it, then try again",
                   EscapeControls(path),
                   EscapeControls(context.editors().attached.at(buffer->editor).name));
    }
    StatusOr<FileBytes> file =
        ReadFile(snapshot.root().Absolute(path), editing::kMaxFileBytes, path.empty() ? "." : path);
    if (file.ok()) return std::move(file->bytes);
    if (CodeOf(file.status()) == ErrorCode::kPathNotFound) return std::nullopt;
    return file.status();
  };
}

// Plans and commits, and plans again if a file changes in between.
Status Transact(Context& context, std::string description, bool dry_run,
                const std::function<StatusOr<editing::ChangeSet>()>& plan,
                api::EditResult& result) {
  ASSIGN_OR_RETURN(editing::Journal * journal, context.workspace().journal());
  result.root = context.workspace().root().path();
  result.dry_run = dry_run;
  for (int attempt = 1;; ++attempt) {
    ASSIGN_OR_RETURN(const editing::ChangeSet changes, plan());
    if (changes.lineage.kind != editing::Kind::kEdit) {
      description = result.reverts =
          fmt::format("{} of {}", NameOf(changes.lineage.kind), changes.lineage.edit);
    }
    result.files.clear();
    Revision::Images before;
    for (const editing::FileChange& file : changes.files) {
      result.files.push_back(
          {file.path, "disk", file.lines.added, file.lines.removed, !file.before, !file.after});
      before[file.path] = file.before;
    }
    if (dry_run) {
      RETURN_IF_ERROR(journal->CheckWritable(changes));
      ASSIGN_OR_RETURN(result.diff, editing::UnifiedDiff(changes.files));
      return OkStatus();
    }

    const Caller& caller = context.caller();
    StatusOr<editing::CommitResult> commit;
    context.workspace().model().Publish(std::move(before), [&] {
      commit = journal->Commit(
          changes, {caller.name.empty() ? "agent" : caller.name, caller.seat, description});
    });
    RETURN_IF_ERROR(commit.status());
    if (commit->transaction != 0) result.transaction = commit->transaction;
    if (!commit->stale) return OkStatus();
    if (attempt == kMostPlans) {
      return Error(ErrorCode::kConflict, "{}, again and again; nothing was written",
                   *commit->stale);
    }
  }
}

}  // namespace

StatusOr<api::EditResult> Handle(Context& context, const api::ApplyDiff::Params& params) {
  std::vector<editing::Section> sections;
  std::vector<std::string> descriptions;
  for (const api::ApplyDiff::Section& section : params.diffs) {
    ASSIGN_OR_RETURN(
        std::string path,
        context.ResolvePath(section.file_path.empty() ? params.file_path : section.file_path));
    sections.push_back(
        {std::move(path), section.search, section.replace, section.start_line, section.end_line});
    if (!section.description.empty()) descriptions.push_back(section.description);
  }

  api::EditResult result;
  const auto plan = [&]() -> StatusOr<editing::ChangeSet> {
    ASSIGN_OR_RETURN(editing::Plan planned, editing::PlanEdit(sections, ReaderFor(context)));
    result.sections.clear();
    for (size_t i = 0; i < sections.size(); ++i) {
      const editing::Placement& place = planned.sections[i];
      result.sections.push_back({sections[i].path, std::string(NameOf(place.strategy)),
                                 place.start_line, place.end_line});
    }
    return std::move(planned.changes);
  };
  RETURN_IF_ERROR(
      Transact(context, params.description.empty() ? Join(descriptions, "; ") : params.description,
               params.dry_run, plan, result));
  return result;
}

StatusOr<api::EditResult> Handle(Context& context, const api::Undo::Params& params) {
  ASSIGN_OR_RETURN(const editing::Journal* journal, context.workspace().journal());
  editing::UndoRequest request{.transaction = params.transaction, .redo = params.redo};
  if (context.caller().kind != Caller::Kind::kCommandLine) request.client = context.caller().seat;
  api::EditResult result;
  const auto plan = [&] { return editing::PlanUndo(*journal, request, ReaderFor(context)); };
  RETURN_IF_ERROR(Transact(context, "", params.dry_run, plan, result));
  return result;
}

}  // namespace tandem
