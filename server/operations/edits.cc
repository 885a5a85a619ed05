#include <algorithm>
#include <filesystem>

#include "editing/patch.h"
#include "editing/plan.h"
#include "editing/undo.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/targets.h"
#include "server/operations/transaction.h"

namespace tandem {
namespace {

StatusOr<std::vector<editing::Section>> SectionsOf(const api::ApplyDiff::Params& params) {
  if (!params.patch.empty()) return editing::ParsePatch(params.patch, params.file_path);
  std::vector<editing::Section> sections;
  sections.reserve(params.diffs.size());
  for (const api::ApplyDiff::Section& section : params.diffs) {
    sections.push_back({.path = section.file_path.empty() ? params.file_path : section.file_path,
                        .search = section.search.value_or(""),
                        .replace = section.replace.value_or(""),
                        .start_line = section.start_line,
                        .end_line = section.end_line,
                        .replace_all = section.replace_all,
                        .symbol = section.symbol,
                        .position = static_cast<editing::SymbolPosition>(section.position),
                        .remove = section.remove,
                        .move_to = section.move_to});
  }
  return sections;
}

// Resolved, the path would be that of the file behind the link, which is not what was named.
Status CheckNotALink(const Root& root, const std::string& written) {
  std::error_code ignored;
  if (!std::filesystem::is_symlink(written.starts_with('/') ? written : root.Absolute(written),
                                   ignored))
    return OkStatus();
  return Error(ErrorCode::kUnsupportedFormat,
               "{} is a symbolic link; only regular files can be deleted, moved or moved onto",
               EscapeControls(written));
}

// Turns the paths that the caller wrote into workspace paths.
Status ResolvePaths(Context& context, editing::Section& section) {
  if (section.path.empty() && !section.symbol.empty()) {
    api::TargetParams target;
    (section.symbol.find('@') != std::string::npos ? target.symbol_id : target.symbol) =
        section.symbol;
    ASSIGN_OR_RETURN(const Resolution resolution, ResolveTarget(context, target, ""));
    RETURN_IF_ERROR(RequireOne(context, resolution));
    section.path = resolution.candidates.front().symbol.path();
    return OkStatus();
  }
  const Root& root = context.workspace().root();
  if (section.remove || !section.move_to.empty())
    RETURN_IF_ERROR(CheckNotALink(root, section.path));
  ASSIGN_OR_RETURN(section.path, context.ResolvePath(section.path));
  if (section.move_to.empty()) return OkStatus();
  RETURN_IF_ERROR(CheckNotALink(root, section.move_to));
  ASSIGN_OR_RETURN(section.move_to, context.ResolvePath(section.move_to));
  if (section.move_to.empty())
    return Error(ErrorCode::kInvalidInput, "moveTo must name a file, not the root");
  return OkStatus();
}

Status CheckNotReadOnly(Context& context, const std::string& path) {
  namespace fs = std::filesystem;
  constexpr fs::perms kWritable =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  std::error_code ignored;
  const fs::perms mode =
      fs::status(context.workspace().root().Absolute(path), ignored).permissions();
  if ((mode & kWritable) != fs::perms::none || context.snapshot().BufferAt(path) != nullptr)
    return OkStatus();
  return editing::ReadOnlyError(path);
}

std::string DescriptionOf(const api::ApplyDiff::Params& params) {
  if (!params.description.empty()) return params.description;
  std::vector<std::string> descriptions;
  for (const api::ApplyDiff::Section& section : params.diffs) {
    if (!section.description.empty()) descriptions.push_back(section.description);
  }
  return Join(descriptions, "; ");
}

api::EditResult::Section Describe(const editing::Section& section,
                                  const editing::Placement& place) {
  return {.file = section.path,
          .applied = place.failure.ok(),
          .strategy = std::string(NameOf(place.strategy)),
          .start_line = place.start_line,
          .end_line = place.end_line,
          .count = place.count,
          .reason = place.failure.ok() ? place.note : std::string(MessageOf(place.failure))};
}

}  // namespace

StatusOr<api::EditResult> Handle(Context& context, const api::ApplyDiff::Params& params) {
  ASSIGN_OR_RETURN(std::vector<editing::Section> sections, SectionsOf(params));
  for (size_t i = 0; i < sections.size(); ++i) {
    RETURN_IF_ERROR(
        WithContext(ResolvePaths(context, sections[i]), fmt::format("section {}", i + 1)));
  }

  api::EditResult result;
  const auto plan = [&](const editing::FileReader& read) -> StatusOr<editing::ChangeSet> {
    ASSIGN_OR_RETURN(editing::Plan planned,
                     editing::PlanEdit(sections, read, params.partial_success));
    result.sections.clear();
    for (size_t i = 0; i < sections.size(); ++i) {
      result.sections.push_back(Describe(sections[i], planned.sections[i]));
      // The commit would find this too, but could not name the section.
      const auto changes_it = [&](const editing::FileChange& file) {
        return file.path == sections[i].path;
      };
      if (planned.sections[i].failure.ok() &&
          std::any_of(planned.changes.files.begin(), planned.changes.files.end(), changes_it)) {
        RETURN_IF_ERROR(WithContext(CheckNotReadOnly(context, sections[i].path),
                                    fmt::format("section {}", i + 1)));
      }
    }
    return std::move(planned.changes);
  };
  RETURN_IF_ERROR(Transact(context, DescriptionOf(params), params.dry_run, plan, result));
  return result;
}

StatusOr<api::EditResult> Handle(Context& context, const api::Undo::Params& params) {
  ASSIGN_OR_RETURN(const editing::Journal* journal, context.workspace().journal());
  editing::UndoRequest request{.transaction = params.transaction, .redo = params.redo};
  if (context.caller().kind != Caller::Kind::kCommandLine) request.client = context.caller().seat;
  api::EditResult result;
  const auto plan = [&](const editing::FileReader& read) {
    return editing::PlanUndo(*journal, request, read);
  };
  RETURN_IF_ERROR(Transact(context, "", params.dry_run, plan, result));
  return result;
}

}  // namespace tandem
