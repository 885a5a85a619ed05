#include "protocol/api/symbols.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::api {
namespace {

constexpr std::string_view kKindNames[] = {"all", "definition", "reference", "import", "export"};

std::string DescribeDefinition(const SymbolInfo& symbol) {
  const uint32_t last = symbol.extent.end.line;
  return fmt::format("{}:{} {}{} {}{}: {}\n", ShownPath(symbol.file),
                     symbol.name_range.start.line + 1, NameOf(symbol.kind),
                     symbol.declaration_only ? " declaration" : "", symbol.QualifiedName(),
                     last > symbol.name_range.start.line ? fmt::format(" (to {})", last + 1) : "",
                     symbol.signature);
}

}  // namespace

void Symbols::Params::Declare(Fields& fields) {
  fields.Add("query", query, "A plain or qualified name").Positional();
  target.Declare(fields);
  fields.Add("path", path, "With query, the file or folder to search; with symbol, where that is")
      .Path();
  fields.AddChoice("kind", kind, {std::begin(kKindNames), std::end(kKindNames)}, "What to find");
  fields.Add("fuzzy", fuzzy, "Find definitions whose names hold the query's letters in order");
  fields.Add("limit", limit, "Most matches to return").AtLeast(1);
  fields.Add("offset", offset, "Matches to skip").AtLeast(0);
  fields.Add("includeImports", include_imports, "With kind all or reference: count imports")
      .Unlisted();
  fields.Add("ignore", ignore, "Patterns of files to leave out, as in .gitignore").Unlisted();
}

Status Symbols::Params::Check() const {
  if (Trim(query).empty() != target.given()) {
    return Error(ErrorCode::kInvalidInput, "pass either query, or one of symbol and symbolId");
  }
  if (fuzzy && (target.given() || kind == Kind::kReference || kind == Kind::kImport)) {
    return Error(ErrorCode::kInvalidInput,
                 "fuzzy finds definitions by query; find the name with it, then ask for its uses");
  }
  return target.Check(path);
}

std::string Symbols::Result::ToText() const {
  if (total == 0) {
    return fmt::format("No matches for {}.{}\n", EscapeControls(Abbreviate(query, 100)),
                       near_names.empty() ? "" : " Near names: " + Join(near_names, ", "));
  }
  std::string text = Count(total, "match") + '\n';
  const Match* previous = nullptr;
  for (const Match& match : items) {
    if (match.symbol) {
      text += DescribeDefinition(*match.symbol);
      continue;
    }
    const bool starts_group = previous == nullptr || previous->certain != match.certain;
    if (starts_group) {
      text += match.certain ? fmt::format("{} (confidence high):\n", Count(proven_uses, "use"))
                            : fmt::format("{}, matched by name only (confidence low):\n",
                                          Count(possible_uses, "possible use"));
    }
    const std::string row =
        fmt::format("{}:{}{}{}: {}\n", ShownPath(match.file), match.range.start.line + 1,
                    match.enclosing.empty() ? "" : " in " + match.enclosing,
                    !match.via.empty()                              ? ", via " + match.via
                    : match.target.empty() || match.target == query ? ""
                                                                    : ", of " + match.target,
                    match.context);
    if (!text.ends_with('\n' + row)) text += row;
    previous = &match;
  }
  if (items.empty()) text += fmt::format("None from offset {}.\n", offset);
  return text;
}

void Symbols::Result::ToJson(Json& data) const {
  data = {{"query", query}, {"total", total}, {"offset", offset}, {"hasMore", has_more()}};
  if (total == 0) data["nearNames"] = near_names;
  Json& matches = data["matches"] = Json::array();
  for (const Match& match : items) {
    Json& item = matches.emplace_back(Json{{"kind", kKindNames[static_cast<size_t>(match.kind)]},
                                           {"file", match.file},
                                           {"line", match.range.start.line + 1},
                                           {"column", match.range.start.utf16},
                                           {"context", match.context},
                                           {"confidence", Confidence(match.certain)}});
    if (match.symbol) {
      item["symbolKind"] = NameOf(match.symbol->kind);
      match.symbol->AddTo(item);
      if (match.by_server) item["source"] = "server";
      continue;
    }
    item["source"] = match.by_server ? "server" : "ast";
    item["enclosing"] = match.enclosing.empty() ? Json() : Json(match.enclosing);
    if (!match.target.empty()) item["target"] = match.target;
    if (!match.via.empty()) item["via"] = match.via;
    if (match.kind != Kind::kImport) continue;
    item["module"] = match.module;
    item["symbolId"] = match.import_id;
    item["exported"] = match.reexported;
  }
}

void Hover::Params::Declare(Fields& fields) {
  target.Declare(fields);
  fields.Add("path", path, "The file where the symbol is defined or used").Path().Positional();
}

Status Hover::Params::Check() const {
  if (!target.given())
    return Error(ErrorCode::kInvalidInput, "pass symbol, symbolId, or line and column");
  return target.Check(path);
}

std::string Hover::Result::ToText() const {
  std::string text = certain ? "" : "Matched by name only (confidence low):\n";
  for (const SymbolInfo& symbol : items) {
    text += DescribeDefinition(symbol);
    if (!symbol.doc.empty() && server_text.empty()) text += symbol.doc + '\n';
  }
  for (size_t i = 0; i < server_places.size() && items.empty(); ++i)
    text += fmt::format("{}:{}\n", ShownPath(server_places[i].file),
                        server_places[i].range.start.line + 1);
  return server_text.empty() ? text : text + server_text + '\n';
}

std::string Hover::Result::Omitted() const {
  return has_more() ? fmt::format("{} more not shown; symbols lists them all", total - size()) : "";
}

void Hover::Result::ToJson(Json& data) const {
  data = {{"name", name},
          {"confidence", Confidence(certain)},
          {"source", server_text.empty() && server_places.empty() ? "ast" : "server"},
          {"symbols", Json::array()}};
  if (!server_text.empty()) data["contents"] = server_text;
  for (const auto& [file, range] : server_places) {
    data["definitions"].push_back(
        {{"file", file}, {"line", range.start.line + 1}, {"column", range.start.utf16}});
  }
  for (const SymbolInfo& symbol : items) {
    symbol.AddTo(
        data["symbols"].emplace_back(Json{{"file", symbol.file}, {"kind", NameOf(symbol.kind)}}));
  }
}

}  // namespace tandem::api
