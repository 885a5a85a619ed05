// The operations' results as LSP has them.
#pragma once

#include "server/lsp/exchange.h"

namespace tandem::lsp {

// LSP's SymbolKind for a caller that is the top level of a file.
inline constexpr int kFileSymbol = 1;

// A tree of DocumentSymbol, or else a flat list of SymbolInformation.
Json DocumentSymbols(const api::Skeleton::Result& result, const Peer& peer);
Json WorkspaceSymbols(const api::Symbols::Result& result, const Peer& peer);
Json ReferenceLocations(const api::Symbols::Result& result, const Peer& peer);
Json DefinitionLocations(const api::Hover::Result& result, const Peer& peer);
Json CounterpartLocations(const api::Counterparts::Result& result, const Peer& peer);
Json HoverOf(const api::Hover::Result& result, const Peer& peer);
Json DocumentHighlights(const api::Highlights::Result& result, const Peer& peer);
Json CallItems(const api::Calls::Result& result, const Peer& peer);
// `role` is the member that holds each item: "from" or "to".
Json CallList(const api::Calls::Result& result, const char* role, const Peer& peer);
Json FoldingRanges(const api::Folds::Result& result, const Peer& peer);
Json SelectionRanges(const api::Selections::Result& result, const Peer& peer);
Json CompletionList(const api::Completion::Result& result, const Peer& peer);

}  // namespace tandem::lsp
