#include "protocol/api/symbol_info.h"

#include <nlohmann/json.hpp>

#include "protocol/base/strings.h"

namespace tandem::api {

void TargetParams::Declare(Fields& fields) {
  fields.Add("symbol", symbol, "One symbol, by plain or qualified name");
  fields.Add("symbolId", symbol_id, "One symbol, by the id that another tool gave");
  fields.Add("line", line, "With symbol and path: a line where it is defined or used").AtLeast(1);
  fields
      .Add("column", column,
           "With path and line, in place of symbol: its column, from 0, in UTF-16")
      .AtLeast(0)
      .Unlisted();
}

Status TargetParams::Check(const std::string& path) const {
  if (line && path.empty() && symbol_id.empty()) {
    return Error(ErrorCode::kInvalidInput, "line needs path, the file that it is in");
  }
  if (column && !line) return Error(ErrorCode::kInvalidInput, "column needs line");
  return OkStatus();
}

void SymbolInfo::AddTo(Json& object) const {
  object["name"] = name;
  object["qualifiedName"] = QualifiedName();
  if (!container.empty()) object["container"] = container;
  object["signature"] = signature;
  object["symbolId"] = symbol_id;
  object["line"] = name_range.start.line + 1;
  object["column"] = name_range.start.utf16;
  object["startLine"] = extent.start.line + 1;
  object["startColumn"] = extent.start.utf16;
  object["endLine"] = extent.end.line + 1;
  object["endColumn"] = extent.end.utf16;
  object["visibility"] = NameOf(visibility);
  object["exported"] = exported;
  if (declaration_only) object["declaration"] = true;
  if (!doc.empty()) object["doc"] = doc;
  if (!source.empty()) object["source"] = source;
  if (!type.empty()) object[parameters ? "returnType" : "type"] = type;
  if (!parameters) return;
  Json& list = object["parameters"] = Json::array();
  for (const Parameter& parameter : *parameters) {
    Json& item = list.emplace_back(Json{{"name", parameter.name}});
    if (!parameter.type.empty()) item["type"] = parameter.type;
  }
}

std::string ShownPath(std::string_view path) { return path.empty() ? "." : EscapeControls(path); }

}  // namespace tandem::api
