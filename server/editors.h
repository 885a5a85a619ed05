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
};

}  // namespace tandem
