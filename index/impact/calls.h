// Who calls a symbol, and what it calls.
#pragma once

#include <optional>
#include <vector>

#include "index/query/uses.h"

namespace tandem {

// All the calls between the symbol that was asked about and one other.
struct CallGroup {
  // Where the calls stand.
  DocumentPtr document;
  std::vector<ByteRange> sites;
  // Nothing for a caller that is the top level of `document`.
  std::optional<Symbol> other;
  // One of them, at least, is resolved rather than just possible.
  bool proven = false;
};

// Whether code can call it, or make one of it by a call.
bool IsCallable(const Symbol& symbol);

// Handing a function on counts as calling it. Proven callers come first.
std::vector<CallGroup> CallsTo(Search& search, const Candidate& callee);

// The calls to the workspace's own symbols, in order, but for those in functions nested in it.
std::vector<CallGroup> CallsFrom(Search& search, const Symbol& caller);

}  // namespace tandem
