#include "server/operations/saving.h"

#include <algorithm>

#include "editing/change.h"
#include "protocol/api/symbol_info.h"
#include "protocol/base/encoding.h"
#include "protocol/base/strings.h"

namespace tandem {
namespace {

constexpr auto kSaveTimeout = std::chrono::seconds(10);
constexpr size_t kFilesNamed = 5;

// One editor's part.
struct Unsaved {
  std::string editor_name;
  // The texts that the disk lacks, by path.
  std::map<std::string, std::string> texts;
  std::vector<std::string> asked;
  // Null unless it was asked.
  std::shared_ptr<Completion> answered;
};

// From one run of the request to the next.
struct Saving {
  std::map<EditorId, Unsaved> editors;
  // Set once they have been asked.
  std::optional<Clock::time_point> deadline;
  bool is_over = false;
  std::vector<std::string> notes;
};

Saving& SavingIn(Context& context) { return context.Kept<Saving>("saving"); }

void Add(Context& context, EditorId editor, const std::string& path, const std::string& text) {
  Unsaved& unsaved = SavingIn(context).editors[editor];
  unsaved.editor_name = EscapeControls(context.editors().attached.at(editor).name);
  unsaved.texts[path] = text;
}

std::string Listed(std::vector<std::string> paths) {
  for (std::string& path : paths) path = api::ShownPath(path);
  if (const size_t more = paths.size() - std::min(paths.size(), kFilesNamed)) {
    paths.resize(kFilesNamed);
    paths.push_back(Count(more, "more file"));
  }
  return Join(paths, ", ");
}

// Those that the caller sees in place of the disk.
std::vector<const JudgedBuffer*> UnsavedBuffers(Context& context) {
  const auto has_buffers = [](const auto& entry) { return !entry.second.buffers.empty(); };
  if (std::ranges::none_of(context.editors().attached, has_buffers)) return {};
  std::vector<const JudgedBuffer*> unsaved;
  for (const JudgedBuffer& open : context.snapshot().buffers()) {
    const std::string& path = open.buffer->document()->path();
    if (context.snapshot().BufferAt(path) == &open && context.snapshot().CheckAllowed(path).ok())
      unsaved.push_back(&open);
  }
  return unsaved;
}

void Ask(Context& context, EditorId editor, Unsaved& unsaved) {
  std::vector<std::string>& notes = SavingIn(context).notes;
  const auto attached = context.editors().attached.find(editor);
  if (attached == context.editors().attached.end()) return;
  if (!attached->second.save) {
    return notes.push_back(
        fmt::format("save: {} cannot be asked to save; ask the user to", unsaved.editor_name));
  }
  for (const auto& [path, text] : unsaved.texts) {
    const JudgedBuffer* shown = context.snapshot().BufferAt(path);
    if (shown == nullptr || !shown->conflict) {
      unsaved.asked.push_back(path);
      continue;
    }
    notes.push_back(
        fmt::format("save: {} has changed on disk too, which saving would overwrite; ask the user",
                    api::ShownPath(path)));
  }
  if (unsaved.asked.empty()) return;
  unsaved.answered = std::make_shared<Completion>();
  context.loop().Post(
      [save = attached->second.save, paths = unsaved.asked, answered = unsaved.answered] {
        // The wait also ends if the editor goes, which drops the callback.
        const std::shared_ptr<Completion> pending(
            answered.get(), [answered](Completion* /*same*/) { answered->Complete(); });
        save(paths, [pending] { pending->Complete(); });
      });
}

// The editor may have changed the text as it saved, with a formatter for one.
bool IsOnDisk(Context& context, EditorId editor, const std::string& path, std::string_view text) {
  StatusOr<FileBytes> file =
      ReadFile(context.workspace().root().Absolute(path), editing::kMaxFileBytes, path);
  const std::optional<DecodedText> decoded =
      file.ok() ? Decode(std::move(file->bytes)) : std::nullopt;
  if (!decoded) return false;
  const std::string disk = AsEditorsKeepIt(decoded->text);
  if (disk == AsEditorsKeepIt(text)) return true;
  const auto attached = context.editors().attached.find(editor);
  if (attached == context.editors().attached.end()) return false;
  const auto open = attached->second.buffers.find(path);
  return open != attached->second.buffers.end() &&
         disk == AsEditorsKeepIt(open->second->document()->text());
}

void Verify(Context& context, EditorId editor, Unsaved& unsaved) {
  std::vector<std::string> saved;
  std::vector<std::string> left;
  for (const std::string& path : unsaved.asked)
    (IsOnDisk(context, editor, path, unsaved.texts.at(path)) ? saved : left).push_back(path);
  for (const std::string& path : saved) unsaved.texts.erase(path);
  std::vector<std::string>& notes = SavingIn(context).notes;
  if (!saved.empty())
    notes.push_back(fmt::format("{} saved {}", unsaved.editor_name, Listed(saved)));
  if (left.empty()) return;
  notes.push_back(fmt::format(
      "save: {} did not save {}{}; ask the user to", unsaved.editor_name, Listed(left),
      unsaved.answered->done() ? "" : fmt::format(" within {} s", kSaveTimeout.count())));
}

Status Save(Context& context) {
  Saving& saving = SavingIn(context);
  if (!saving.deadline) {
    saving.deadline = Clock::now() + kSaveTimeout;
    for (auto& [editor, unsaved] : saving.editors) Ask(context, editor, unsaved);
  }
  if (!saving.is_over) {
    const auto was_asked = [](const auto& entry) { return entry.second.answered != nullptr; };
    for (const auto& entry : saving.editors) {
      if (was_asked(entry))
        RETURN_IF_ERROR(context.WaitFor({entry.second.answered, *saving.deadline}));
    }
    saving.is_over = true;
    // This run's view of the editors may be from before their answers.
    if (std::ranges::any_of(saving.editors, was_asked)) return context.WaitFor({});
  }
  for (auto& [editor, unsaved] : saving.editors) {
    Verify(context, editor, unsaved);
    unsaved.asked.clear();
  }
  for (const std::string& note : saving.notes) context.Warn(note);
  return OkStatus();
}

}  // namespace

void NoteBufferEdit(Context& context, EditorId editor, const BufferEdit& edit) {
  for (const BufferEdit::File& file : edit.files) Add(context, editor, file.path, file.to);
}

Status SaveEditedBuffers(Context& context) { return Save(context); }

Status SaveEverything(Context& context) {
  if (!SavingIn(context).deadline) {
    for (const JudgedBuffer* open : UnsavedBuffers(context)) {
      const Document& document = *open->buffer->document();
      Add(context, open->editor, document.path(), document.text());
    }
  }
  return Save(context);
}

void WarnOfEditedBuffers(Context& context) {
  for (const auto& [editor, unsaved] : SavingIn(context).editors) {
    for (const auto& [path, text] : unsaved.texts) {
      context.Warn(fmt::format(
          "{} was edited in {}, unsaved: the disk still has the old text until the user saves",
          EscapeControls(path), unsaved.editor_name));
    }
  }
}

void WarnOfUnsavedText(Context& context, bool asked_to_save) {
  std::vector<std::string> paths;
  for (const JudgedBuffer* open : UnsavedBuffers(context))
    paths.push_back(open->buffer->document()->path());
  if (paths.empty()) return;
  context.Warn(fmt::format("the command could not see the unsaved text of {}{}", Listed(paths),
                           asked_to_save ? "" : "; shell with save has the editor save first"));
}

}  // namespace tandem
