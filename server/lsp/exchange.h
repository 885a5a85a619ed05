// One request of an editor, on its way to the dispatcher and back.
#pragma once

#include <functional>

#include "server/dispatcher.h"
#include "server/lsp/capabilities.h"
#include "server/lsp/documents.h"
#include "server/operations/editor_handlers.h"

namespace tandem::lsp {

// Numbered as in LSP.
enum class MessageType { kWarning = 2 };

// What an answer is put into LSP's terms with. It lives as long as the session.
struct Peer {
  const Documents& documents;
  const EditorTraits& traits;
  std::function<void(MessageType, const std::string&)> show_message;
};

struct Exchange {
  // Calls the operation, and responds with what `translate(result, peer)` makes of its result.
  template <class Op, class Translate>
  Status Ask(typename Op::Params op_params, Translate translate) const {
    dispatcher.Call<Op>(
        Request(request), std::move(op_params), [respond = respond, translate](const auto& answer) {
          if (!answer.ok()) return respond(answer.status(), {}, nullptr);
          respond(OkStatus(), answer->notes,
                  [&](const Peer& peer) { return translate(answer->result, peer); });
        });
    return OkStatus();
  }

  // The document that it is about, and the place in that.
  StatusOr<std::string> Path() const { return documents.PathIn(params); }
  StatusOr<api::Cursor> CursorAt(const Json& position) const;
  StatusOr<api::Cursor> Cursor() const { return CursorAt(Member(params, "position")); }

  const Json& params;
  const Documents& documents;
  Dispatcher& dispatcher;
  const Request request;
  // Called once. The function is called only on success, and if the editor is still there.
  std::function<void(const Status&, const api::Notes&, const std::function<Json(const Peer&)>&)>
      respond;
};

// Whether it means only that there is nothing to show, which editors expect as null.
bool IsEmptyAnswer(const Status& outcome);

// Either fails, or sees to it that `respond` is called.
using Method = Status (*)(const Exchange&);

// Null unless it is offered to this editor.
Method FindMethod(std::string_view name, const EditorTraits& editor);

// rename.cc
Status PrepareRename(const Exchange& exchange);
Status Rename(const Exchange& exchange);

// commands.cc
Status ExecuteCommand(const Exchange& exchange);

}  // namespace tandem::lsp
