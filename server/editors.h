#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "index/model/buffer.h"
#include "protocol/base/diagnostic.h"
#include "server/approval/question.h"

namespace tandem {

// What an editor is asked to do to some of its buffers, all or nothing.
struct BufferEdit {
  struct File {
    std::string path;
    std::string from;
    std::string to;
  };

  // The edit that takes this one back, sparing whatever has been typed since.
  BufferEdit Reversed() const {
    BufferEdit reversed{"Take back: " + label, files, true};
    for (File& file : reversed.files) file.from.swap(file.to);
    return reversed;
  }

  std::string label;
  std::vector<File> files;
  // Whether a buffer that is no longer `from` is merged with, rather than refused.
  bool merges = false;
};

// What an editor's own checkers found in one file. They hold only for the text of that moment.
struct HandedDiagnostics {
  // The editor's buffer. Null if the file was not open, and then they hold until it is written.
  DocumentPtr document;
  // By NowNs.
  int64_t handed_ns = 0;
  // With no document, a position has only the column in `unit`.
  std::vector<Diagnostic> diagnostics;
  ColumnUnit unit = ColumnUnit::kUtf16;
};

// A transaction that has been committed.
struct CommittedEdit {
  struct File {
    std::string path;
    // "disk" or "buffer".
    std::string target;
  };

  uint64_t transaction = 0;
  std::string author;
  std::string description;
  std::vector<File> files;
};

// The attached editors and their buffers. A buffer dies with its connection.
// Owned by the event loop's thread, where its functions are called; a request gets a copy.
struct Editors {
  struct Editor {
    std::string name;
    // By workspace path.
    std::map<std::string, BufferPtr> buffers;
    // By workspace path. An empty list is kept only while its file is open.
    std::map<std::string, std::shared_ptr<const HandedDiagnostics>> handed;
    // Null if it takes no edits. If the editor goes, `done` is dropped without being called.
    std::function<void(BufferEdit, std::function<void(const Status&)> done)> apply;
    // Null if it cannot be asked to save. `done` is called or dropped as for `apply`, and does not
    // mean that anything was saved.
    std::function<void(const std::vector<std::string>& paths, std::function<void()> done)> save;
    // Both are null unless it wants to be told.
    std::function<void(const CommittedEdit&)> on_edit;
    std::function<void()> on_shells_changed;
    Prompter prompt;
    // Whether it has said that it can show a question. Some can without saying so.
    bool shows_questions = false;
    // The least that it wants, whatever the settings say.
    Policy edit_policy = Policy::kAuto;
    Policy shell_policy = Policy::kAuto;
  };

  std::map<EditorId, Editor> attached;
  // Whether one that was attached to the daemon before this has yet to send its buffers.
  bool some_missing = false;
  // Tells those attached by then that a shell may have opened or closed. Any thread may call it.
  std::function<void()> announce_shells = [] {};
};

}  // namespace tandem
