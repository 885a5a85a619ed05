// The operations' results as LSP has them.
#pragma once

#include "protocol/api/diagnostics.h"
#include "protocol/api/skeleton.h"
#include "protocol/api/symbols.h"
#include "server/lsp/documents.h"

namespace tandem::lsp {

// A tree of DocumentSymbol, or else a flat list of SymbolInformation.
Json DocumentSymbols(const api::Skeleton::Result& result, const Documents& documents, bool as_tree);
Json WorkspaceSymbols(const api::Symbols::Result& result, const Documents& documents);
Json Locations(const api::Symbols::Result& result, const Documents& documents);
Json Locations(const api::Hover::Result& result, const Documents& documents);
Json HoverOf(const api::Hover::Result& result, const Documents& documents, bool as_markdown);
Json DiagnosticList(const api::Diagnostics::Result& result, const Documents& documents);

}  // namespace tandem::lsp
