// Which operation answers each request.
#include <nlohmann/json.hpp>

#include "protocol/lsp.h"
#include "server/lsp/diagnostic_feed.h"
#include "server/lsp/exchange.h"
#include "server/lsp/results.h"

namespace tandem::lsp {
namespace {

constexpr int64_t kMostWorkspaceSymbols = 200;
constexpr int64_t kMostReferences = 10'000;
constexpr size_t kMostCursors = 10'000;
constexpr int kTriggerCharacter = 2;

Status WorkspaceSymbol(const Exchange& exchange) {
  return exchange.Ask<api::Symbols>({.query = StringMember(exchange.params, "query"),
                                     .kind = api::Symbols::Kind::kDefinition,
                                     .fuzzy = true,
                                     .limit = kMostWorkspaceSymbols},
                                    WorkspaceSymbols);
}

Status DocumentSymbol(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  return exchange.Ask<api::Skeleton>({.path = path, .include_imports = false}, DocumentSymbols);
}

template <api::Hover::Wants kWants, Json (*Translate)(const api::Hover::Result&, const Peer&)>
Status AskHover(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  return exchange.Ask<api::Hover>({.target = cursor.AsTarget(), .path = path, .wants = kWants},
                                  Translate);
}

Status References(const Exchange& exchange) {
  using Kind = api::Symbols::Kind;
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  const bool with_definitions = MemberAtPath(exchange.params, "context.includeDeclaration") == true;
  return exchange.Ask<api::Symbols>({.target = cursor.AsTarget(),
                                     .path = path,
                                     .kind = with_definitions ? Kind::kAll : Kind::kReference,
                                     .limit = kMostReferences,
                                     .any_candidate = true},
                                    ReferenceLocations);
}

template <api::Counterparts::Kind kKind>
Status Counterparts(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  return exchange.Ask<api::Counterparts>({path, cursor, kKind}, CounterpartLocations);
}

Status DocumentHighlight(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  return exchange.Ask<api::Highlights>({path, cursor}, DocumentHighlights);
}

Status PrepareCallHierarchy(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  return exchange.Ask<api::Calls>({path, cursor.AsTarget()}, CallItems);
}

// An item is known by its symbol's id, which outlives typing; or by its place, if the editor has
// dropped that.
template <api::Calls::Direction kDirection>
Status FollowCalls(const Exchange& exchange) {
  const Json& item = Member(exchange.params, "item");
  ASSIGN_OR_RETURN(const std::string path, exchange.documents.PathOf(StringMember(item, "uri")));
  if (Member(item, "kind") == kFileSymbol)
    return Error(ErrorCode::kSymbolNotFound, "nothing calls a file");
  api::TargetParams target{.symbol_id = StringMember(Member(item, "data"), "symbolId")};
  if (target.symbol_id.empty()) {
    ASSIGN_OR_RETURN(const api::Cursor cursor,
                     exchange.CursorAt(MemberAtPath(item, "selectionRange.start")));
    target = cursor.AsTarget();
  }
  return exchange.Ask<api::Calls>({path, target, kDirection}, [](const auto& calls,
                                                                 const Peer& peer) {
    return CallList(calls, kDirection == api::Calls::Direction::kIncoming ? "from" : "to", peer);
  });
}

Status FoldingRange(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  return exchange.Ask<api::Folds>({path}, FoldingRanges);
}

Status SelectionRange(const Exchange& exchange) {
  api::Selections::Params params;
  ASSIGN_OR_RETURN(params.path, exchange.Path());
  const Json& positions = Member(exchange.params, "positions");
  if (!positions.is_array() || positions.size() > kMostCursors)
    return Error(ErrorCode::kInvalidInput, "positions must be a list of at most {}", kMostCursors);
  for (const Json& position : positions) {
    ASSIGN_OR_RETURN(params.cursors.emplace_back(), exchange.CursorAt(position));
  }
  return exchange.Ask<api::Selections>(std::move(params), SelectionRanges);
}

Status Complete(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const std::string path, exchange.Path());
  ASSIGN_OR_RETURN(const api::Cursor cursor, exchange.Cursor());
  const Json& context = Member(exchange.params, "context");
  const bool is_triggered = Member(context, "triggerKind") == kTriggerCharacter;
  return exchange.Ask<api::Completion>(
      {path, cursor, is_triggered ? StringMember(context, "triggerCharacter") : ""},
      CompletionList);
}

struct Entry {
  std::string_view name;
  Method method;
};

constexpr Entry kLanguageMethods[] = {
    {"workspace/symbol", WorkspaceSymbol},
    {"textDocument/documentSymbol", DocumentSymbol},
    {"textDocument/hover", AskHover<api::Hover::Wants::kText, HoverOf>},
    {"textDocument/definition", AskHover<api::Hover::Wants::kPlace, DefinitionLocations>},
    {"textDocument/declaration", Counterparts<api::Counterparts::Kind::kDeclarations>},
    {"textDocument/implementation", Counterparts<api::Counterparts::Kind::kImplementations>},
    {"textDocument/references", References},
    {"textDocument/documentHighlight", DocumentHighlight},
    {"textDocument/prepareCallHierarchy", PrepareCallHierarchy},
    {"callHierarchy/incomingCalls", FollowCalls<api::Calls::Direction::kIncoming>},
    {"callHierarchy/outgoingCalls", FollowCalls<api::Calls::Direction::kOutgoing>},
    {"textDocument/foldingRange", FoldingRange},
    {"textDocument/selectionRange", SelectionRange},
    {"textDocument/prepareRename", PrepareRename},
    {"textDocument/rename", Rename},
    {"textDocument/completion", Complete},
};

}  // namespace

StatusOr<api::Cursor> Exchange::CursorAt(const Json& position) const {
  const std::optional<LineAndColumn> parsed = ParsePosition(position);
  if (!parsed) return Error(ErrorCode::kInvalidInput, "position needs a line and a character");
  return api::Cursor{parsed->line, parsed->column, documents.unit()};
}

bool IsEmptyAnswer(const Status& outcome) {
  if (outcome.ok()) return false;
  const ErrorCode code = CodeOf(outcome);
  return code == ErrorCode::kSymbolNotFound || code == ErrorCode::kUnsupportedFormat ||
         code == ErrorCode::kPathNotFound || code == ErrorCode::kPathOutsideRoot;
}

Method FindMethod(std::string_view name, const EditorTraits& editor) {
  if (name == "workspace/executeCommand") return ExecuteCommand;
  if (editor.is_companion) return nullptr;
  if (name == "textDocument/diagnostic" && editor.pulls_diagnostics) return PullDiagnostics;
  const Entry* entry = std::ranges::find(kLanguageMethods, name, &Entry::name);
  return entry == std::end(kLanguageMethods) ? nullptr : entry->method;
}

}  // namespace tandem::lsp
