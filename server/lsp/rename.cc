// The editor applies a rename itself, so that its own undo takes it back.
#include "protocol/api/rename.h"

#include <nlohmann/json.hpp>

#include "protocol/base/multiline_error.h"
#include "protocol/base/strings.h"
#include "protocol/lsp.h"
#include "server/lsp/exchange.h"

namespace tandem::lsp {
namespace {

constexpr size_t kUnresolvedShown = 5;

void TellOfUnresolved(const api::Rename::Result& result, const Peer& peer) {
  const size_t total = result.unresolved.size() + result.omitted_unresolved;
  if (total == 0) return;
  std::vector<std::string> places;
  for (size_t i = 0; i < std::min(result.unresolved.size(), kUnresolvedShown); ++i) {
    const api::Rename::Unresolved& use = result.unresolved[i];
    places.push_back(fmt::format("{}:{}", api::ShownPath(use.file), use.range.start.line + 1));
  }
  if (total > places.size()) places.push_back(fmt::format("and {} more", total - places.size()));
  peer.show_message(MessageType::kWarning,
                    fmt::format("tandem left {} of {} alone: {}", Count(total, "possible use"),
                                EscapeControls(result.old_name), Join(places, ", ")));
}

// `versions` are those of the open documents when the rename was asked for.
Json WorkspaceEdit(const api::Rename::Result& result,
                   const std::map<std::string, int64_t>& versions, const Peer& peer) {
  std::map<std::string, Json> edits;
  for (const api::Rename::Edit& edit : result.edits) {
    edits[edit.file].push_back(
        {{"range", ToJson(edit.range, peer.documents.unit())}, {"newText", edit.new_text}});
  }
  const bool versioned = peer.traits.takes_document_changes;
  Json changes = versioned ? Json::array() : Json::object();
  for (auto& [path, list] : edits) {
    const std::string uri = peer.documents.UriOf(path);
    if (!versioned) {
      changes[uri] = std::move(list);
      continue;
    }
    const Json version = versions.contains(path) ? Json(versions.at(path)) : Json();
    changes.push_back(
        {{"textDocument", {{"uri", uri}, {"version", version}}}, {"edits", std::move(list)}});
  }
  return {{versioned ? "documentChanges" : "changes", std::move(changes)}};
}

}  // namespace

Status PrepareRename(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  return exchange.Ask<api::Renamable>({path, cursor}, [](const auto& result, const Peer& peer) {
    return Json{{"range", ToJson(result.range, peer.documents.unit())},
                {"placeholder", result.name}};
  });
}

Status Rename(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  api::Rename::Params params{.target = cursor.AsTarget(),
                             .path = path,
                             .new_name = StringMember(exchange.params, "newName"),
                             .edits_only = true};
  RETURN_IF_ERROR(params.Check());
  // Whoever has typed a new name is owed the reason if nothing happens.
  Exchange explained = exchange;
  explained.respond = [respond = exchange.respond](const Status& outcome, const auto& notes,
                                                   const auto& translate) {
    respond(IsEmptyAnswer(outcome) ? MakeMultilineError(ErrorCode::kRejected, MessageOf(outcome))
                                   : outcome,
            notes, translate);
  };
  return explained.Ask<api::Rename>(std::move(params), [versions = exchange.documents.Versions()](
                                                           const auto& result, const Peer& peer) {
    TellOfUnresolved(result, peer);
    return WorkspaceEdit(result, versions, peer);
  });
}

}  // namespace tandem::lsp
