// How requests name a symbol, and how results describe one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/api/fields.h"
#include "protocol/base/symbol_kind.h"
#include "protocol/base/text.h"
#include "protocol/json.h"

namespace tandem::api {

// With the operation's `path`, this names one symbol.
struct TargetParams {
  void Declare(Fields& fields);
  bool given() const { return !symbol_id.empty() || !symbol.empty() || column.has_value(); }
  Status Check(const std::string& path) const;

  std::string symbol;
  std::string symbol_id;
  std::optional<int64_t> line;
  std::optional<int64_t> column;
  // Not an argument: only an editor counts columns in anything else.
  ColumnUnit column_unit = ColumnUnit::kUtf16;
};

struct SymbolInfo {
  struct Parameter {
    std::string name;
    std::string type;
  };

  // Adds every field but `file`, `language` and `kind`.
  void AddTo(Json& object) const;

  std::string file;
  std::string language;
  std::string name;
  std::string container;
  SymbolKind kind = SymbolKind::kFunction;
  std::string signature;
  std::string symbol_id;
  Range name_range;
  Range extent;
  Visibility visibility = Visibility::kPublic;
  bool exported = false;
  bool declaration_only = false;
  std::string doc;
  // Nothing unless it is callable.
  std::optional<std::vector<Parameter>> parameters;
  std::string type;
  // For an import, the module.
  std::string source;

  std::string QualifiedName() const { return container.empty() ? name : container + '.' + name; }
};

// A path as one word of a line of text, whatever characters it holds.
std::string ShownPath(std::string_view path);

}  // namespace tandem::api
