#include <algorithm>
#include <filesystem>
#include <map>

#include "editing/patch.h"
#include "editing/plan.h"
#include "editing/undo.h"
#include "index/files/spelling.h"
#include "index/lookup/listing.h"
#include "protocol/base/strings.h"
#include "server/missing_path.h"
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
  if (!std::filesystem::is_symlink(
          AsSpelledOnDisk(written.starts_with('/') ? written : root.Absolute(written)), ignored))
    return OkStatus();
  return Error(ErrorCode::kUnsupportedFormat,
               "{} is a symbolic link; only regular files can be deleted, moved or moved onto",
               EscapeControls(written));
}

// Turns the paths that the caller wrote into workspace paths. One that is refused stays as it is,
// and the planner meets its failure on reading it, as it meets any other section's.
class PathResolver {
 public:
  explicit PathResolver(Context& context) : context_(context) {}

  void Resolve(editing::Section& section) {
    const bool whole_file = section.remove || !section.move_to.empty();
    if (section.path.empty() && !section.symbol.empty()) {
      section.path = "symbol " + section.symbol;
      Settle(section.path, FileOfSymbol(section.symbol));
    } else {
      Settle(section.path, FileNamed(section.path, whole_file));
    }
    if (!section.move_to.empty()) Settle(section.move_to, FileNamed(section.move_to, whole_file));
  }

  // Refuses each file that a commit would, so that a partial edit can do without it. True if any.
  bool RefuseUnwritable(const editing::Journal& journal, const editing::ChangeSet& changes) {
    const size_t known = refused_.size();
    for (editing::FileChange file : changes.files) {
      if (context_.snapshot().BufferAt(file.path) != nullptr) continue;
      file.origin.clear();
      const Status status = journal.CheckWritable({{file}});
      if (!status.ok()) refused_[file.path] = status;
    }
    return refused_.size() > known;
  }

  Status Check(const std::string& path) const {
    const auto refused = refused_.find(path);
    return refused == refused_.end() ? OkStatus() : refused->second;
  }

 private:
  void Settle(std::string& path, const StatusOr<std::string>& resolved) {
    if (resolved.ok()) {
      path = *resolved;
    } else {
      refused_[path] = resolved.status();
    }
  }

  StatusOr<std::string> FileOfSymbol(const std::string& symbol) {
    api::TargetParams target;
    (symbol.find('@') != std::string::npos ? target.symbol_id : target.symbol) = symbol;
    ASSIGN_OR_RETURN(const Resolution resolution, ResolveTarget(context_, target, ""));
    RETURN_IF_ERROR(RequireAny(context_, resolution));
    // Among namesakes in one file the planner chooses, by startLine.
    std::string path(resolution.candidates.front().symbol.path());
    const auto is_there = [&](const auto& candidate) { return candidate.symbol.path() == path; };
    if (!std::ranges::all_of(resolution.candidates, is_there))
      RETURN_IF_ERROR(RequireOne(context_, resolution));
    return path;
  }

  StatusOr<std::string> FileNamed(const std::string& written, bool whole_file) {
    if (whole_file) RETURN_IF_ERROR(CheckNotALink(context_.workspace().root(), written));
    ASSIGN_OR_RETURN(std::string path, context_.ResolvePath(written));
    if (!path.empty() && !written.ends_with('/')) return path;
    return Error(ErrorCode::kInvalidInput, "{} names a folder; add the file's name",
                 EscapeControls(written));
  }

  Context& context_;
  std::map<std::string, Status> refused_;
};

// The planner knows only the files that it is asked for, so it cannot say which was meant.
Status WithAdviceOnPaths(Context& context, const std::vector<editing::Section>& sections,
                         Status failure) {
  if (CodeOf(failure) != ErrorCode::kPathNotFound) return failure;
  const std::string message(MessageOf(failure));
  for (const editing::Section& section : sections) {
    if (message.find('(' + section.path + ')') != std::string::npos &&
        KindOfPath(context.snapshot(), section.path) == PathKind::kMissing)
      return MakeError(CodeOf(failure), message + AdviceOnMissingPath(context, section.path));
  }
  return failure;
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
  PathResolver paths(context);
  for (editing::Section& section : sections) {
    paths.Resolve(section);
    section.max_parsed_bytes = context.workspace().settings().max_file_bytes;
  }
  ASSIGN_OR_RETURN(const editing::Journal* journal, context.workspace().journal());

  api::EditResult result;
  const auto plan = [&](const editing::FileReader& read) -> StatusOr<editing::ChangeSet> {
    const auto read_editable = [&](const std::string& path) -> StatusOr<editing::Image> {
      RETURN_IF_ERROR(paths.Check(path));
      return read(path);
    };
    StatusOr<editing::Plan> first =
        editing::PlanEdit(sections, read_editable, params.partial_success);
    if (!first.ok()) return WithAdviceOnPaths(context, sections, first.status());
    editing::Plan planned = *std::move(first);
    if (params.partial_success && paths.RefuseUnwritable(*journal, planned.changes)) {
      ASSIGN_OR_RETURN(planned, editing::PlanEdit(sections, read_editable, /*partial=*/true));
    }
    result.sections.clear();
    for (size_t i = 0; i < sections.size(); ++i)
      result.sections.push_back(Describe(sections[i], planned.sections[i]));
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
