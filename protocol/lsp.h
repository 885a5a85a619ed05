// LSP's wire forms of paths, places and changes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/base/diagnostic.h"
#include "protocol/base/symbol_kind.h"
#include "protocol/base/text.h"
#include "protocol/json.h"

namespace tandem::lsp {

// The absolute path in a `file:` URI; nothing for any other.
std::optional<std::string> PathOfUri(std::string_view uri);
std::string UriOfPath(std::string_view absolute_path);

// The absolute paths of the folders that the parameters of `initialize` name.
std::vector<std::string> FoldersOf(const Json& initialize_params);

// UTF-8 if the parameters of `initialize` offer it.
ColumnUnit NegotiateColumnUnit(const Json& initialize_params);

Json ToJson(const Range& range, ColumnUnit unit);
Json ToJson(const Diagnostic& diagnostic, ColumnUnit unit);
int SymbolKindNumber(SymbolKind kind);

struct LineAndColumn {
  uint32_t line;
  uint32_t column;
};
std::optional<LineAndColumn> ParsePosition(const Json& position);
// These place positions in `lines`. If that is null, both columns are the one that was given.
std::optional<Range> ParseRange(const Json& range, ColumnUnit unit, const LineIndex* lines);
std::optional<Diagnostic> ParseDiagnostic(const Json& diagnostic, ColumnUnit unit,
                                          const LineIndex* lines);

bool StartsWithWholeText(const Json& changes);

// Applies the `contentChanges` of a `didChange`. Fails on one that cannot be meant for `text`.
StatusOr<std::string> ApplyChanges(std::string text, const Json& changes, ColumnUnit unit);

}  // namespace tandem::lsp
