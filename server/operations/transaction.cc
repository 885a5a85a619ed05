#include "server/operations/transaction.h"

#include <algorithm>
#include <future>

#include "editing/diff.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"
#include "server/approval/approvals.h"
#include "server/operations/edit_check.h"
#include "server/operations/saving.h"
#include "server/root_check.h"

namespace tandem {
namespace {

using editing::ChangeSet;
using editing::FileChange;
using editing::Target;

// How often a plan is made again because a file moved under it.
constexpr int kMostPlans = 5;
constexpr size_t kFilesInQuestion = 3;
// Of the texts that go with a question: each file's, and all together.
constexpr size_t kMostReviewedInFile = 2 << 20;
constexpr size_t kMostReviewed = 8 << 20;

// For each editor that has unsaved text of a file in the transaction.
using BufferEdits = std::map<EditorId, BufferEdit>;

std::string NameOfEditor(const Context& context, EditorId editor) {
  return EscapeControls(context.editors().attached.at(editor).name);
}

StatusOr<editing::Image> ReadImage(Context& context, const std::string& path) {
  const Snapshot& snapshot = context.snapshot();
  RETURN_IF_ERROR(snapshot.CheckAllowed(path));
  if (const JudgedBuffer* shown = snapshot.BufferAt(path)) return shown->buffer->document()->text();
  StatusOr<FileBytes> file =
      ReadFile(snapshot.root().Absolute(path), editing::kMaxFileBytes, path.empty() ? "." : path);
  if (file.ok()) return std::move(file->bytes);
  if (CodeOf(file.status()) == ErrorCode::kPathNotFound) return std::nullopt;
  return file.status();
}

// A file with unsaved text belongs to its editor.
StatusOr<BufferEdits> RouteToEditors(Context& context, const std::string& label,
                                     ChangeSet& changes) {
  BufferEdits edits;
  for (FileChange& file : changes.files) {
    const JudgedBuffer* shown = context.snapshot().BufferAt(file.path);
    if (shown == nullptr) continue;
    // An undo can bring back bytes as the disk had them.
    const std::optional<DecodedText> after = file.after ? Decode(*file.after) : std::nullopt;
    if (!after || file.executable || !context.editors().attached.at(shown->editor).apply) {
      return Error(ErrorCode::kUnsavedChanges,
                   "{} has unsaved changes in {}, {}; ask the user to save it, then try again",
                   EscapeControls(file.path), NameOfEditor(context, shown->editor),
                   !after            ? "which this would lose"
                   : file.executable ? "which cannot set a mode"
                                     : "which takes no edits");
    }
    file.target = Target::kBuffer;
    edits[shown->editor].label = label;
    edits[shown->editor].files.push_back(
        {file.path, shown->buffer->document()->text(), after->text});
    context.Shows(file.path);
  }
  return edits;
}

// What was done on disk cannot be taken back in a buffer that never saw it.
Status CheckRevertible(Context& context, const editing::Record& reverted) {
  for (const editing::FileRecord& file : reverted.files) {
    const JudgedBuffer* shown = context.snapshot().BufferAt(file.path);
    if (shown == nullptr || !shown->conflict || file.target != Target::kDisk) continue;
    return Error(ErrorCode::kUnsavedChanges,
                 "{} has changed on disk under unsaved text in {}; ask the user to save or reload "
                 "it, then try again",
                 EscapeControls(file.path), NameOfEditor(context, shown->editor));
  }
  return OkStatus();
}

// The edit thread waits here. An editor answers in milliseconds, and no other edit could safely
// be planned on its buffers meanwhile.
Status ApplyInEditor(Context& context, EditorId editor, const BufferEdit& edit) {
  auto promise = std::make_shared<std::promise<Status>>();
  std::future<Status> outcome = promise->get_future();
  context.loop().Post(
      [apply = context.editors().attached.at(editor).apply, edit, promise = std::move(promise)] {
        apply(edit, [promise](const Status& status) { promise->set_value(status); });
      });
  while (outcome.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (context.loop().stopped()) return Error(ErrorCode::kUnavailable, "the daemon is stopping");
  }
  try {
    return outcome.get();
  } catch (const std::future_error&) {
    return Error(ErrorCode::kConflict, "it has gone");
  }
}

StatusOr<editing::CommitResult> Commit(Context& context, const ChangeSet& changes,
                                       const BufferEdits& edits, const editing::Attribution& by) {
  std::vector<EditorId> applied;
  editing::CommitHooks hooks;
  hooks.edit_buffers = [&] {
    for (const auto& [editor, edit] : edits) {
      RETURN_IF_ERROR(WithContext(
          ApplyInEditor(context, editor, edit),
          fmt::format("{} has unsaved text, and {} did not take the edit",
                      EscapeControls(edit.files.front().path), NameOfEditor(context, editor))));
      applied.push_back(editor);
    }
    return OkStatus();
  };
  hooks.restore_buffers = [&] {
    Status outcome;
    for (const EditorId editor : applied) {
      outcome.Update(WithContext(ApplyInEditor(context, editor, edits.at(editor).Reversed()),
                                 NameOfEditor(context, editor) + " did not take its part back"));
    }
    return outcome;
  };
  hooks.publish = [&](const std::function<void()>& write) {
    Revision::Images before;
    for (const FileChange& file : changes.files) {
      if (file.target == Target::kDisk) before[file.path] = file.before;
    }
    context.workspace().model().Publish(std::move(before), write);
  };
  ASSIGN_OR_RETURN(editing::Journal * journal, context.workspace().journal());
  return journal->Commit(changes, by, hooks);
}

Policy PolicyFor(const Context& context) {
  const std::shared_ptr<const Settings> settings = context.workspace().current_settings();
  Policy policy = context.caller().tools == ToolSet::kVscode ? settings->vscode_edit_policy
                                                             : settings->edit_policy;
  for (const auto& [id, editor] : context.editors().attached)
    policy = std::max(policy, editor.edit_policy);
  return policy;
}

// A change that has only moved up or down its file is the same change.
std::string WithoutPlaces(std::string_view diff) {
  std::string rest;
  for (const std::string_view line : Split(diff, '\n')) {
    if (!line.starts_with("index ")) rest.append(line.starts_with("@@") ? "@@" : line).append("\n");
  }
  return rest;
}

std::vector<Question::File> FilesToReview(const ChangeSet& changes) {
  std::vector<Question::File> files;
  size_t room = kMostReviewed;
  for (const FileChange& file : changes.files) {
    files.push_back({file.path});
    const size_t size =
        (file.before ? file.before->size() : 0) + (file.after ? file.after->size() : 0);
    if (size > std::min(room, kMostReviewedInFile)) continue;
    std::optional<DecodedText> before = Decode(file.before.value_or(""));
    std::optional<DecodedText> after = Decode(file.after.value_or(""));
    if (!before || !after) continue;
    room -= size;
    files.back().has_texts = true;
    if (file.before) files.back().before = std::move(before->text);
    if (file.after) files.back().after = std::move(after->text);
  }
  return files;
}

Status RequireApproval(Context& context, const ChangeSet& changes, const std::string& description,
                       const api::EditResult& result) {
  const Policy policy = PolicyFor(context);
  if (policy == Policy::kDeny) {
    return Error(ErrorCode::kRejected,
                 "the setting approval.edits is \"deny\", so nothing was changed");
  }
  if (policy == Policy::kAuto || changes.files.empty()) return OkStatus();

  Question question{
      .kind = "edit",
      .timeout = std::chrono::seconds(context.workspace().settings().edit_timeout_seconds)};
  ASSIGN_OR_RETURN(question.detail, editing::UnifiedDiff(changes.files));
  question.fingerprint = WithoutPlaces(question.detail);
  if (context.IsApproved(question)) return OkStatus();
  std::vector<std::string> files;
  for (size_t i = 0; i < std::min(result.files.size(), kFilesInQuestion); ++i)
    files.push_back(result.files[i].ToText());
  if (files.size() < result.files.size())
    files.push_back(Count(result.files.size() - files.size(), "more file"));
  question.summary = EscapeControls(
      fmt::format("{} wants to edit {}{}{}", context.caller().Author(), Join(files, ", "),
                  description.empty() ? "" : ": ", Abbreviate(description, 200)));
  question.author = context.caller().Author();
  question.description = description;
  question.files = FilesToReview(changes);
  RETURN_IF_ERROR(SaveDetail(context.workspace().locations().questions, ".diff", question));
  return context.AskFirst(std::move(question));
}

void Announce(Context& context, CommittedEdit edit, const ChangeSet& changes) {
  for (const FileChange& file : changes.files)
    edit.files.push_back({file.path, std::string(NameOf(file.target))});
  for (const auto& [id, editor] : context.editors().attached) {
    if (editor.on_edit) context.loop().Post(std::bind_front(editor.on_edit, edit));
  }
}

}  // namespace

Status Transact(Context& context, const std::string& description, bool dry_run, const Planner& plan,
                api::EditResult& result) {
  ASSIGN_OR_RETURN(const editing::Journal* journal, context.workspace().journal());
  RETURN_IF_ERROR(CheckRootExists(context.workspace().root()));
  result.root = context.workspace().root().path();
  result.dry_run = dry_run;
  for (int attempt = 1;; ++attempt) {
    ASSIGN_OR_RETURN(ChangeSet changes,
                     plan([&](const std::string& path) { return ReadImage(context, path); }));
    if (changes.lineage.kind != editing::Kind::kEdit) {
      ASSIGN_OR_RETURN(const editing::Record reverted, journal->Find(changes.lineage.reverts));
      RETURN_IF_ERROR(CheckRevertible(context, reverted));
      if (changes.files.empty()) context.Warn("no file had to change: they already read that way");
      result.reverts = fmt::format("{} of {}", NameOf(changes.lineage.kind), changes.lineage.edit);
    }
    const editing::Attribution by{context.caller().Author(), context.caller().seat,
                                  result.reverts.empty() ? description : result.reverts};
    ASSIGN_OR_RETURN(const BufferEdits edits,
                     RouteToEditors(context, EscapeControls("Edit by " + by.author), changes));
    result.files.clear();
    for (const FileChange& file : changes.files) {
      result.files.push_back({file.path, std::string(NameOf(file.target)), file.lines.added,
                              file.lines.removed, !file.before, !file.after, file.moved_from});
    }
    // Nobody is asked about an edit that could not be made.
    if (dry_run || PolicyFor(context) == Policy::kAsk)
      RETURN_IF_ERROR(journal->CheckWritable(changes));
    if (dry_run) {
      ASSIGN_OR_RETURN(result.diff, editing::UnifiedDiff(changes.files));
      return OkStatus();
    }
    RETURN_IF_ERROR(RequireApproval(context, changes, by.description, result));

    PrepareEditCheck(context, changes);
    ASSIGN_OR_RETURN(const editing::CommitResult commit, Commit(context, changes, edits, by));
    if (commit.stale && attempt < kMostPlans && edits.empty()) continue;
    if (commit.stale)
      return Error(ErrorCode::kConflict, "{}; nothing was changed, so try again", *commit.stale);
    if (commit.transaction == 0) return OkStatus();
    result.transaction = commit.transaction;
    context.MarkActed();
    for (const auto& [editor, edit] : edits) NoteBufferEdit(context, editor, edit);
    Announce(context, {commit.transaction, by.author, by.description}, changes);
    return OkStatus();
  }
}

}  // namespace tandem
