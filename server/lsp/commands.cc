// `workspace/executeCommand`: the history and undo tools, for the person at the editor.
#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/lsp.h"
#include "server/lsp/exchange.h"

namespace tandem::lsp {

Status ExecuteCommand(const Exchange& exchange) {
  const std::string command = StringMember(exchange.params, "command");
  const bool is_history = command == "tandem.history";
  if (!is_history && command != "tandem.undo" && command != "tandem.redo") {
    return Error(ErrorCode::kInvalidInput,
                 "unknown command {}; there are tandem.history, tandem.undo and tandem.redo",
                 Abbreviate(command, 100));
  }
  const Json& list = Member(exchange.params, "arguments");
  const Json& given = list.is_array() && !list.empty() ? list.front() : list;
  // Lua's empty table arrives as a list.
  if (!given.is_object() && !given.empty()) {
    return Error(ErrorCode::kInvalidInput, "{} takes one optional object: {{transaction, path}}",
                 command);
  }
  Json arguments = given.is_object() ? given : Json::object();
  arguments["format"] = "json";
  if (command == "tandem.redo") arguments["redo"] = true;
  // The bridge has chosen the workspace by it, which is all that it means to undo.
  if (!is_history) arguments.erase("path");
  if (const auto path = PathOfUri(StringMember(arguments, "path"))) arguments["path"] = *path;

  // As on the command line, a person sees every editor's text and may undo anyone's edit.
  Request request = exchange.request;
  request.caller.kind = Caller::Kind::kCommandLine;
  ASSIGN_OR_RETURN(const api::Operation* tool, api::FindOperation(is_history ? "history" : "undo"));
  exchange.dispatcher.CallTool(
      *tool, std::move(request), arguments, [respond = exchange.respond](const api::Reply& reply) {
        if (!reply.is_error) {
          return respond(OkStatus(), reply.notes,
                         [&](const Peer& /*peer*/) { return Member(*reply.structured, "data"); });
        }
        const std::string message =
            reply.structured ? StringMember(*reply.structured, "error") : "";
        respond(Error(ErrorCode::kRejected, "{}", message.empty() ? reply.text : message), {},
                nullptr);
      });
  return OkStatus();
}

}  // namespace tandem::lsp
