// Sends edits to an editor's buffers, and believes only the text that comes back.
//
// The response to `workspace/applyEdit` cannot be trusted: Neovim answers `applied: true` to an
// edit that it has skipped. So an edit has landed when a `didChange` shows it. If one lands in
// part, or only after it was given up, it is taken back.
#pragma once

#include <functional>
#include <map>

#include "protocol/base/event_loop.h"
#include "server/lsp/documents.h"

namespace tandem {

class BufferEditor {
 public:
  using Done = std::function<void(const Status&)>;
  // Sends `workspace/applyEdit` with these parameters.
  using Send = std::function<void(const Json& params, std::function<void(const Json& response)>)>;

  BufferEditor(EventLoop& loop, const Documents& documents, Send send)
      : loop_(loop), documents_(documents), send_(std::move(send)) {}

  void Apply(BufferEdit edit, Done done);
  // Call after each change to a buffer.
  void OnChange();

 private:
  struct Attempt {
    BufferEdit edit;
    // Null once it has been given up, and is only watched in case it lands late.
    Done done;
    EventLoop::Timer timer;
  };

  void OnResponse(uint64_t number, const Json& response);
  bool HasLanded(const BufferEdit::File& file) const;
  void GiveUp(uint64_t number, const Status& failure);
  // Also forgets the files that it takes back.
  void TakeBackWhatLanded(Attempt& attempt, const Done& done);

  EventLoop& loop_;
  const Documents& documents_;
  const Send send_;
  std::map<uint64_t, Attempt> attempts_;
  uint64_t last_number_ = 0;
};

}  // namespace tandem
