// Has editors save unsaved text, and tells the caller what is on disk and what is not.
//
// An editor's answer only ends the wait: a file counts as saved if the disk has its text.
#pragma once

#include "server/context.h"

namespace tandem {

// Call after a commit, for each editor that took a part of it.
void NoteBufferEdit(Context& context, EditorId editor, const BufferEdit& edit);

// These wait as Context::WaitFor does. A file that is not saved is a warning, not a failure.
Status SaveEditedBuffers(Context& context);
Status SaveEverything(Context& context);

// Of the buffers that were edited and have not been saved.
void WarnOfEditedBuffers(Context& context);
// Of all the text that a command cannot see.
void WarnOfUnsavedText(Context& context, bool asked_to_save);

}  // namespace tandem
