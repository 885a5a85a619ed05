#include "server/lsp/capabilities.h"

#include <nlohmann/json.hpp>

namespace tandem {
namespace {

constexpr int kIncrementalSync = 2;

}  // namespace

EditorTraits EditorTraits::Of(const Json& initialize_params) {
  const auto at = [&](std::string_view path) -> const Json& {
    return MemberAtPath(Member(initialize_params, "capabilities"), path);
  };
  const auto lists_markdown = [&](std::string_view path) {
    return std::find(at(path).begin(), at(path).end(), "markdown") != at(path).end();
  };
  const bool is_companion =
      MemberAtPath(initialize_params, "initializationOptions.companion") == true;
  const Json& features = MemberAtPath(initialize_params, "initializationOptions.features");
  const Json& versions = at("workspace.workspaceEdit.documentChanges");
  EditorTraits traits{
      .is_companion = is_companion,
      .reviews = Member(features, "review") == true,
      .saves = Member(features, "save") == true,
      .takes_events = Member(features, "events") == true,
      .shows_progress = !is_companion && at("window.workDoneProgress") == true,
      .shows_documents = at("window.showDocument.support") == true,
      .shows_questions = at("window.showMessage").is_object(),
      // Only a versioned edit is safe. Neovim takes those without saying so.
      .applies_edits = at("workspace.applyEdit") == true && versions != false,
      .takes_document_changes = versions == true,
      .takes_symbol_trees =
          at("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport") == true,
      .takes_markdown = lists_markdown("textDocument.hover.contentFormat"),
      .takes_markdown_in_completions =
          lists_markdown("textDocument.completion.completionItem.documentationFormat"),
      .prepares_renames = at("textDocument.rename.prepareSupport") == true,
      .pulls_diagnostics = at("textDocument.diagnostic").is_object(),
      .refreshes_diagnostics = at("workspace.diagnostics.refreshSupport") == true};
  const int64_t limit = IntegerMember(at("textDocument.foldingRange"), "rangeLimit").value_or(0);
  if (limit > 0) traits.most_folds = limit;
  return traits;
}

Json ServerCapabilities(const EditorTraits& editor, ColumnUnit unit) {
  Json offered = {
      {"positionEncoding", unit == ColumnUnit::kUtf8 ? "utf-8" : "utf-16"},
      {"textDocumentSync",
       {{"openClose", true}, {"change", kIncrementalSync}, {"save", Json::object()}}},
      {"executeCommandProvider", {{"commands", {"tandem.history", "tandem.undo", "tandem.redo"}}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
  if (editor.is_companion) return offered;
  for (const char* provider :
       {"documentSymbolProvider", "workspaceSymbolProvider", "definitionProvider",
        "declarationProvider", "implementationProvider", "referencesProvider", "hoverProvider",
        "documentHighlightProvider", "callHierarchyProvider", "foldingRangeProvider",
        "selectionRangeProvider", "renameProvider"}) {
    offered[provider] = true;
  }
  if (editor.prepares_renames) offered["renameProvider"] = {{"prepareProvider", true}};
  offered["completionProvider"] = {{"triggerCharacters", {".", ">", ":"}}};
  if (editor.pulls_diagnostics) {
    offered["diagnosticProvider"] = {
        {"identifier", "tandem"}, {"interFileDependencies", true}, {"workspaceDiagnostics", false}};
  }
  return offered;
}

}  // namespace tandem
