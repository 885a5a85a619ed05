#include "server/lsp/results.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/lsp.h"
#include "protocol/markdown.h"

namespace tandem::lsp {
namespace {

constexpr size_t kSymbolsInHover = 3;

Json Location(const std::string& file, const Range& range, const Documents& documents) {
  return {{"uri", documents.UriOf(file)}, {"range", ToJson(range, documents.unit())}};
}

Json SymbolInformation(const api::SymbolInfo& symbol, const Range& range,
                       const Documents& documents) {
  Json information = {{"name", symbol.name},
                      {"kind", SymbolKindNumber(symbol.kind)},
                      {"location", Location(symbol.file, range, documents)}};
  if (!symbol.container.empty()) information["containerName"] = symbol.container;
  return information;
}

std::string HoverText(const api::Hover::Result& result, bool as_markdown) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(result.items.size(), kSymbolsInHover); ++i) {
    const api::SymbolInfo& symbol = result.items[i];
    parts.push_back(as_markdown ? CodeBlock(symbol.signature, symbol.language) : symbol.signature);
    if (!symbol.doc.empty()) parts.push_back(as_markdown ? InertMarkdown(symbol.doc) : symbol.doc);
  }
  if (result.total == 1 && !result.certain) parts.emplace_back("Matched by name only.");
  if (result.total > 1)
    parts.push_back(fmt::format("One of {} definitions of this name.", result.total));
  return Join(parts, "\n\n");
}

Json CallItem(const api::Calls::Call& call, const Documents& documents) {
  const api::SymbolInfo& symbol = call.symbol;
  const bool is_file = symbol.name.empty();
  const std::string detail = is_file ? symbol.file : symbol.signature;
  return {{"name", is_file ? std::string(NameOfFile(symbol.file)) : symbol.QualifiedName()},
          {"kind", is_file ? kFileSymbol : SymbolKindNumber(symbol.kind)},
          {"detail", call.certain ? detail : "(possible) " + detail},
          {"uri", documents.UriOf(symbol.file)},
          {"range", ToJson(symbol.extent, documents.unit())},
          {"selectionRange", ToJson(symbol.name_range, documents.unit())},
          {"data", {{"symbolId", symbol.symbol_id}}}};
}

Json TextEdit(const api::Completion::Edit& edit, ColumnUnit unit) {
  return {{"range", ToJson(edit.range, unit)}, {"newText", edit.text}};
}

Json CompletionItem(const api::Completion::Item& item, const Peer& peer) {
  const ColumnUnit unit = peer.documents.unit();
  Json json = {{"label", item.label}, {"textEdit", TextEdit(item.edit, unit)}};
  if (item.kind != 0) json["kind"] = item.kind;
  if (!item.detail.empty()) json["detail"] = item.detail;
  if (!item.doc.empty()) json["documentation"] = item.doc;
  if (item.doc_is_markdown && peer.traits.takes_markdown_in_completions)
    json["documentation"] = {{"kind", "markdown"}, {"value", item.doc}};
  if (!item.sort_text.empty()) json["sortText"] = item.sort_text;
  if (!item.filter_text.empty()) json["filterText"] = item.filter_text;
  for (const api::Completion::Edit& edit : item.other_edits)
    json["additionalTextEdits"].push_back(TextEdit(edit, unit));
  return json;
}

}  // namespace

Json DocumentSymbols(const api::Skeleton::Result& result, const Peer& peer) {
  const Documents& documents = peer.documents;
  Json symbols = Json::array();
  if (result.is_folder) return symbols;
  std::vector<Json*> lists = {&symbols};
  for (const api::Skeleton::Row& row : result.files.front().rows) {
    const api::SymbolInfo& symbol = row.symbol;
    if (!peer.traits.takes_symbol_trees) {
      symbols.push_back(SymbolInformation(symbol, symbol.extent, documents));
      continue;
    }
    lists.resize(row.depth + 1);
    Json& item = lists.back()->emplace_back(
        Json{{"name", symbol.name},
             {"detail", symbol.signature},
             {"kind", SymbolKindNumber(symbol.kind)},
             {"range", ToJson(symbol.extent, documents.unit())},
             {"selectionRange", ToJson(symbol.name_range, documents.unit())},
             {"children", Json::array()}});
    lists.push_back(&item["children"]);
  }
  return symbols;
}

Json WorkspaceSymbols(const api::Symbols::Result& result, const Peer& peer) {
  Json symbols = Json::array();
  for (const api::Symbols::Match& match : result.items) {
    if (match.symbol)
      symbols.push_back(SymbolInformation(*match.symbol, match.range, peer.documents));
  }
  return symbols;
}

Json ReferenceLocations(const api::Symbols::Result& result, const Peer& peer) {
  Json locations = Json::array();
  for (const api::Symbols::Match& match : result.items) {
    locations.push_back(Location(match.file, match.range, peer.documents));
  }
  return locations;
}

Json DefinitionLocations(const api::Hover::Result& result, const Peer& peer) {
  Json locations = Json::array();
  for (const auto& [file, range] : result.server_places)
    locations.push_back(Location(file, range, peer.documents));
  if (!locations.empty()) return locations;
  for (const api::SymbolInfo& symbol : result.items) {
    locations.push_back(Location(symbol.file, symbol.name_range, peer.documents));
  }
  return locations;
}

Json HoverOf(const api::Hover::Result& result, const Peer& peer) {
  const bool as_markdown = peer.traits.takes_markdown;
  if (result.items.empty() && result.server_text.empty()) return nullptr;
  const std::string text =
      result.server_text.empty() ? HoverText(result, as_markdown) : result.server_text;
  Json hover = {{"contents", {{"kind", as_markdown ? "markdown" : "plaintext"}, {"value", text}}}};
  if (result.origin) hover["range"] = ToJson(*result.origin, peer.documents.unit());
  return hover;
}

Json CounterpartLocations(const api::Counterparts::Result& result, const Peer& peer) {
  Json locations = Json::array();
  for (const auto& [file, range] : result)
    locations.push_back(Location(file, range, peer.documents));
  return locations;
}

Json DocumentHighlights(const api::Highlights::Result& result, const Peer& peer) {
  Json highlights = Json::array();
  for (const auto& [range, kind] : result) {
    highlights.push_back(
        {{"range", ToJson(range, peer.documents.unit())}, {"kind", static_cast<int>(kind)}});
  }
  return highlights;
}

Json CallItems(const api::Calls::Result& result, const Peer& peer) {
  Json items = Json::array();
  for (const api::Calls::Call& call : result) items.push_back(CallItem(call, peer.documents));
  return items;
}

Json CallList(const api::Calls::Result& result, const char* role, const Peer& peer) {
  Json calls = Json::array();
  for (const api::Calls::Call& call : result) {
    Json sites = Json::array();
    for (const Range& site : call.sites) sites.push_back(ToJson(site, peer.documents.unit()));
    calls.push_back({{role, CallItem(call, peer.documents)}, {"fromRanges", std::move(sites)}});
  }
  return calls;
}

Json FoldingRanges(const api::Folds::Result& result, const Peer& peer) {
  // If there are too many, the longest stay.
  api::Folds::Result folds = result;
  std::ranges::stable_sort(folds, std::greater(),
                           [](const auto& fold) { return fold.last_line - fold.first_line; });
  folds.resize(std::min(folds.size(), peer.traits.most_folds));
  std::ranges::sort(folds, {}, &api::Folds::Fold::first_line);
  Json ranges = Json::array();
  for (const api::Folds::Fold& fold : folds) {
    ranges.push_back({{"startLine", fold.first_line}, {"endLine", fold.last_line}});
    if (!fold.kind.empty()) ranges.back()["kind"] = fold.kind;
  }
  return ranges;
}

Json SelectionRanges(const api::Selections::Result& result, const Peer& peer) {
  Json selections = Json::array();
  for (const std::vector<Range>& nest : result) {
    Json selection;
    for (size_t i = nest.size(); i-- > 0;) {
      Json inner = {{"range", ToJson(nest[i], peer.documents.unit())}};
      if (!selection.is_null()) inner["parent"] = std::move(selection);
      selection = std::move(inner);
    }
    selections.push_back(std::move(selection));
  }
  return selections;
}

Json CompletionList(const api::Completion::Result& result, const Peer& peer) {
  Json items = Json::array();
  for (const api::Completion::Item& item : result.items)
    items.push_back(CompletionItem(item, peer));
  return {{"isIncomplete", result.is_partial}, {"items", std::move(items)}};
}

}  // namespace tandem::lsp
