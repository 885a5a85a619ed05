#include "editing/diff.h"
#include "index/query/occurrences.h"
#include "index/rename/conflicts.h"
#include "index/rename/names.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "server/operations/handlers.h"
#include "server/operations/server_rename.h"
#include "server/operations/targets.h"
#include "server/operations/transaction.h"

namespace tandem {
namespace {

using rename::Renaming;

// With more, they are not tried for being one family.
constexpr size_t kMostCandidates = 50;

Status CheckFinished(Context& context) {
  if (!context.search().OutOfTime()) return OkStatus();
  return Error(ErrorCode::kTimeout,
               "time ran out before every use was found, so nothing was changed; ask again, or use "
               "the command line, which has no deadline");
}

// Several candidates will do if they all change together, as a class and its constructors do.
StatusOr<Renaming> Plan(Context& context, const api::Rename::Params& params) {
  ASSIGN_OR_RETURN(Resolution resolution, ResolveTarget(context, params.target, params.path));
  if (resolution.origin) {
    ASSIGN_OR_RETURN(const std::string path, context.ResolvePath(params.path));
    if (auto variable = rename::VariableInShorthand(context.search(), path, *resolution.origin))
      resolution = {.name = resolution.name, .candidates = {{*std::move(variable)}}};
  }
  RETURN_IF_ERROR(RequireAny(context, resolution));
  if (resolution.by_name_only || resolution.candidates.size() > kMostCandidates)
    RETURN_IF_ERROR(RequireOne(context, resolution));
  const Symbol symbol = rename::RenamedFor(context.search(), resolution.candidates.front().symbol);
  const bool is_alias = !resolution.name.ends_with(symbol.name());
  if (resolution.by_name_only || is_alias) {
    return Error(ErrorCode::kAmbiguousSymbol,
                 "there, {} {} {}, of {}:{}; to rename that, name it by its definition",
                 Abbreviate(resolution.name, 100),
                 is_alias ? "is another name for" : "is not proven to be", symbol.QualifiedName(),
                 api::ShownPath(symbol.path()), symbol.Line() + 1);
  }
  const StatusOr<std::string> new_name = rename::CheckNewName(symbol, params.new_name);
  RETURN_IF_ERROR(new_name.status());
  StatusOr<Renaming> renaming = rename::PlanRenaming(context.search(), symbol, *new_name);
  RETURN_IF_ERROR(CheckFinished(context));
  const auto is_renamed = [&](const Candidate& each) {
    return renaming.ok() && renaming->Touches(each.symbol.path(), each.symbol.definition().name);
  };
  if (!std::ranges::all_of(resolution.candidates, is_renamed))
    RETURN_IF_ERROR(RequireOne(context, resolution));
  return renaming;
}

// Java wants a public class in a file of its name. Empty if no file has to move.
std::string NewPathOf(const Renaming& renaming) {
  const Symbol& symbol = renaming.symbol;
  if (symbol.definition().parent != Definition::kNoParent ||
      NameOfFile(symbol.path()) != fmt::format("{}.java", symbol.name())) {
    return "";
  }
  return JoinPath(ParentOf(symbol.path()), renaming.new_name + ".java");
}

StatusOr<editing::FileChange> ChangeOf(const std::string& path, const rename::FileEdits& edited,
                                       const editing::FileReader& read) {
  RETURN_IF_ERROR(editing::CheckEditable(path));
  editing::FileChange change{.path = path};
  ASSIGN_OR_RETURN(change.before, read(path));
  const std::optional<DecodedText> decoded = change.before ? Decode(*change.before) : std::nullopt;
  if (!decoded || decoded->text != edited.file.document->text()) {
    return Error(ErrorCode::kConflict, "{} changed meanwhile; nothing was changed, so try again",
                 api::ShownPath(path));
  }
  StatusOr<std::string> bytes = Encode(edited.Applied(), decoded->encoding);
  RETURN_IF_ERROR(WithContext(bytes.status(), api::ShownPath(path)));
  change.after = *std::move(bytes);
  ASSIGN_OR_RETURN(change.lines, editing::CountLines(change.before, change.after));
  return change;
}

StatusOr<editing::ChangeSet> ChangesOf(const Renaming& renaming, const editing::FileReader& read) {
  editing::ChangeSet changes;
  const std::string new_path = NewPathOf(renaming);
  for (const auto& [path, edited] : renaming.files) {
    ASSIGN_OR_RETURN(editing::FileChange change, ChangeOf(path, edited, read));
    if (path == renaming.symbol.path() && !new_path.empty()) {
      ASSIGN_OR_RETURN(const editing::Image occupant, read(new_path));
      if (occupant) {
        return Error(ErrorCode::kConflict, "{} exists already; pass another newName",
                     api::ShownPath(new_path));
      }
      changes.files.push_back({.path = path, .before = std::exchange(change.before, std::nullopt)});
      change.moved_from = std::exchange(change.path, new_path);
    }
    changes.files.push_back(std::move(change));
  }
  std::ranges::sort(changes.files, {}, &editing::FileChange::path);
  return changes;
}

api::Rename::Result ResultOf(const Renaming& renaming, bool with_edits) {
  api::Rename::Result result;
  result.old_name = renaming.symbol.name();
  result.new_name = renaming.new_name;
  for (const auto& [path, edited] : renaming.files) {
    result.renamed += edited.edits.size();
    if (!with_edits) continue;
    for (const rename::Replacement& edit : edited.edits)
      result.edits.push_back({path, edited.file.document->lines().RangeOf(edit.range), edit.text});
  }
  for (const auto& [file, range] : renaming.unresolved) {
    const std::optional<Symbol> enclosing = EnclosingSymbol(file, range.begin);
    result.unresolved.push_back({file.document->path(), file.document->lines().RangeOf(range),
                                 ContextOf(*file.document, range),
                                 enclosing ? enclosing->QualifiedName() : ""});
  }
  return result;
}

}  // namespace

StatusOr<api::Rename::Result> Handle(Context& context, const api::Rename::Params& params) {
  ASSIGN_OR_RETURN(Renaming renaming, Plan(context, params));
  RETURN_IF_ERROR(CheckConflicts(context.workspace().model(), context.search(), renaming));
  // The request is then run again, so it must not edit now.
  if (context.wants_index()) return Error(ErrorCode::kUnavailable, "the index is still building");
  ASSIGN_OR_RETURN(const bool by_server, RenameByServer(context, renaming));

  api::Rename::Result result = ResultOf(renaming, params.edits_only);
  result.source = by_server ? "server" : "ast";
  for (const std::string& warning : renaming.warnings) context.Warn(warning);
  if (!renaming.is_local) {
    WarnOfTemplates(context, result.old_name, "");
    context.Searched("");
  }
  if (params.edits_only) {
    if (const std::string new_path = NewPathOf(renaming); !new_path.empty())
      context.Warn(fmt::format("rename the file too, to {}", api::ShownPath(new_path)));
    return result;
  }
  const auto plan = [&](const editing::FileReader& read) { return ChangesOf(renaming, read); };
  RETURN_IF_ERROR(Transact(
      context, fmt::format("Rename {} to {}", renaming.symbol.QualifiedName(), result.new_name),
      params.dry_run, plan, result));
  return result;
}

}  // namespace tandem
