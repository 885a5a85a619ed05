#include "server/lsp/results.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"
#include "protocol/lsp.h"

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

// With a fence longer than any run of backticks inside, so that the text stays text.
std::string CodeBlock(std::string_view code, std::string_view language) {
  std::string fence = "```";
  while (code.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}\n{0}", fence, language, code);
}

}  // namespace

Json DocumentSymbols(const api::Skeleton::Result& result, const Documents& documents,
                     bool as_tree) {
  Json symbols = Json::array();
  if (result.is_folder) return symbols;
  std::vector<Json*> lists = {&symbols};
  for (const api::Skeleton::Row& row : result.files.front().rows) {
    const api::SymbolInfo& symbol = row.symbol;
    if (!as_tree) {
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

Json WorkspaceSymbols(const api::Symbols::Result& result, const Documents& documents) {
  Json symbols = Json::array();
  for (const api::Symbols::Match& match : result.items) {
    if (match.symbol) symbols.push_back(SymbolInformation(*match.symbol, match.range, documents));
  }
  return symbols;
}

Json Locations(const api::Symbols::Result& result, const Documents& documents) {
  Json locations = Json::array();
  for (const api::Symbols::Match& match : result.items) {
    locations.push_back(Location(match.file, match.range, documents));
  }
  return locations;
}

Json Locations(const api::Hover::Result& result, const Documents& documents) {
  Json locations = Json::array();
  for (const api::SymbolInfo& symbol : result.items) {
    locations.push_back(Location(symbol.file, symbol.name_range, documents));
  }
  return locations;
}

Json HoverOf(const api::Hover::Result& result, const Documents& documents, bool as_markdown) {
  if (result.items.empty()) return nullptr;
  std::vector<std::string> parts;
  for (size_t i = 0; i < std::min(result.items.size(), kSymbolsInHover); ++i) {
    const api::SymbolInfo& symbol = result.items[i];
    parts.push_back(as_markdown ? CodeBlock(symbol.signature, symbol.language) : symbol.signature);
    if (!symbol.doc.empty()) parts.push_back(symbol.doc);
  }
  if (result.total == 1 && !result.certain) parts.emplace_back("Matched by name only.");
  if (result.total > 1)
    parts.push_back(fmt::format("One of {} definitions of this name.", result.total));
  Json hover = {
      {"contents",
       {{"kind", as_markdown ? "markdown" : "plaintext"}, {"value", Join(parts, "\n\n")}}}};
  if (result.origin) hover["range"] = ToJson(*result.origin, documents.unit());
  return hover;
}

Json DiagnosticList(const api::Diagnostics::Result& result, const Documents& documents) {
  Json list = Json::array();
  for (const api::Diagnostics::Finding& finding : result.items) {
    list.push_back(ToJson(finding.diagnostic, documents.unit()));
  }
  return list;
}

}  // namespace tandem::lsp
