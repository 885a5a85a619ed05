#include "editing/undo.h"

#include <algorithm>
#include <map>
#include <utility>

#include "editing/diff.h"
#include "editing/merge.h"

namespace tandem::editing {
namespace {

StatusOr<Record> NextStep(const Journal& journal, const UndoRequest& request) {
  std::optional<Record> step;
  RETURN_IF_ERROR(journal.Visit([&](Record& record) {
    if (record.state == State::kPrepared || record.state == State::kRolledBack) return true;
    if (request.client && record.by.client != *request.client) return true;
    if (request.redo && record.lineage.kind == Kind::kEdit) return false;
    if (record.reverted_by != 0 || (record.lineage.kind == Kind::kUndo) != request.redo)
      return true;
    step = std::move(record);
    return false;
  }));
  if (step) return *std::move(step);
  return Error(ErrorCode::kTransactionNotFound,
               "{} nothing to {}; to name a transaction, take its number from `history`",
               request.client ? "this client has" : "there is", request.redo ? "redo" : "undo");
}

// The end of the chain that `number` is in. Its images are the nearest to the present.
StatusOr<Record> NamedStep(const Journal& journal, uint64_t number, bool redo) {
  ASSIGN_OR_RETURN(Record step, journal.Find(number));
  const State state = step.state;
  if (state == State::kPrepared || state == State::kRolledBack) {
    return Error(ErrorCode::kConflict, "transaction {} {}, so there is nothing to {}", number,
                 state == State::kPrepared ? "is unfinished" : "was rolled back",
                 redo ? "redo" : "undo");
  }
  while (step.reverted_by != 0) {
    ASSIGN_OR_RETURN(step, journal.Find(step.reverted_by));
  }
  if (redo && step.lineage.kind != Kind::kUndo) {
    return Error(ErrorCode::kConflict, "transaction {} is in effect, so there is nothing to redo",
                 step.lineage.kind == Kind::kEdit ? step.number : step.lineage.edit);
  }
  if (!redo && state == State::kUndone) {
    return Error(ErrorCode::kConflict,
                 "transaction {} is already undone, by transaction {}; undo that to bring it back",
                 number, step.number);
  }
  return step;
}

// The files of an edit as its undo would have changed them.
void Reverse(std::vector<FileChange>& files) {
  std::map<std::string, std::string> moved_to;
  for (FileChange& file : files) {
    std::swap(file.before, file.after);
    if (file.executable) file.executable = !*file.executable;
    if (!file.moved_from.empty()) moved_to[std::exchange(file.moved_from, "")] = file.path;
  }
  for (FileChange& file : files) {
    if (moved_to.contains(file.path)) file.moved_from = moved_to[file.path];
  }
}

// An undo or a redo records only what it had to change, which is less than the edit if some of it
// was done already, as by a branch switch. The rest then comes from the edit itself.
StatusOr<std::vector<FileChange>> WholeChangeOf(const Journal& journal, const Record& step) {
  ASSIGN_OR_RETURN(std::vector<FileChange> files, journal.FilesOf(step.number));
  if (step.lineage.kind == Kind::kEdit) return files;
  StatusOr<std::vector<FileChange>> edit = journal.FilesOf(step.lineage.edit);
  // It has been pruned.
  if (!edit.ok() && CodeOf(edit.status()) == ErrorCode::kTransactionNotFound) return files;
  RETURN_IF_ERROR(edit.status());
  if (step.lineage.kind == Kind::kUndo) Reverse(*edit);
  const auto size_of = [](const FileChange& file) { return file.lines.added + file.lines.removed; };
  for (FileChange& whole : *edit) {
    const auto part = std::ranges::find(files, whole.path, &FileChange::path);
    if (part == files.end()) {
      files.push_back(std::move(whole));
    } else if (whole.before && whole.after && size_of(*part) < size_of(whole)) {
      *part = std::move(whole);
    }
  }
  return files;
}

StatusOr<Image> Reverted(FileChange& past, const Image& current) {
  if (current == past.after || current == past.before) return std::move(past.before);
  if (!current) return Error(ErrorCode::kConflict, "it has been deleted since");
  if (!past.after) return Error(ErrorCode::kConflict, "another file has taken its place since");
  if (!past.before) return Error(ErrorCode::kConflict, "it has changed since it was created");
  ASSIGN_OR_RETURN(std::string merged, Merge(*past.after, *past.before, *current));
  return Image(std::move(merged));
}

// A file that has been edited since it was moved takes those edits back with it.
Status CarryLaterChanges(std::vector<FileChange>& files, const FileReader& read) {
  for (FileChange& moved : files) {
    if (moved.moved_from.empty()) continue;
    const auto source = std::ranges::find(files, moved.moved_from, &FileChange::path);
    ASSIGN_OR_RETURN(Image current, read(moved.path));
    if (source == files.end() || !source->before || !moved.after || !current ||
        current == moved.after)
      continue;
    StatusOr<std::string> merged =
        source->before == moved.after ? *current : Merge(*moved.after, *source->before, *current);
    // Left as it is, the file is refused below.
    if (!merged.ok()) continue;
    source->before = *std::move(merged);
    moved.after = std::move(current);
  }
  return OkStatus();
}

}  // namespace

StatusOr<ChangeSet> PlanUndo(const Journal& journal, const UndoRequest& request,
                             const FileReader& read) {
  ASSIGN_OR_RETURN(const Record step, request.transaction
                                          ? NamedStep(journal, *request.transaction, request.redo)
                                          : NextStep(journal, request));
  const Lineage lineage{step.lineage.kind == Kind::kUndo ? Kind::kRedo : Kind::kUndo,
                        step.lineage.kind == Kind::kEdit ? step.number : step.lineage.edit,
                        step.number};
  ChangeSet changes{.lineage = lineage, .spare_folders = step.created_folders};
  ASSIGN_OR_RETURN(std::vector<FileChange> files, WholeChangeOf(journal, step));
  RETURN_IF_ERROR(CarryLaterChanges(files, read));
  std::map<std::string, std::string> moved_to;
  for (const FileChange& past : files) {
    if (!past.moved_from.empty()) moved_to[past.moved_from] = past.path;
  }
  for (FileChange& past : files) {
    ASSIGN_OR_RETURN(Image current, read(past.path));
    StatusOr<Image> wanted = Reverted(past, current);
    if (!wanted.ok()) {
      return Error(CodeOf(wanted.status()),
                   "cannot {} transaction {} in {}: {}; undo the later change first, or make an "
                   "edit from the diff that `history` shows",
                   NameOf(lineage.kind), lineage.edit, past.path, MessageOf(wanted.status()));
    }
    const bool resets_mode = past.executable && past.permissions && current && *wanted;
    if (*wanted == current && !resets_mode) continue;
    ASSIGN_OR_RETURN(const LineCounts lines, CountLines(current, *wanted));
    changes.files.push_back(
        {past.path, std::move(current), *std::move(wanted), lines, past.permissions});
    if (resets_mode) changes.files.back().executable = !*past.executable;
  }
  for (FileChange& back : changes.files) {
    if (!moved_to.contains(back.path)) continue;
    const auto gone = std::ranges::find(changes.files, moved_to[back.path], &FileChange::path);
    if (gone == changes.files.end()) continue;
    back.moved_from = gone->path;
    const FileChange& moved = *std::ranges::find(files, gone->path, &FileChange::path);
    if (moved.executable) back.executable = !*moved.executable;
    gone->lines = {};
    ASSIGN_OR_RETURN(back.lines, CountLines(gone->before, back.after));
  }
  return changes;
}

}  // namespace tandem::editing
