#include "index/syntax/languages/keys.h"

#include "index/syntax/data.h"

namespace tandem::syntax {

std::optional<Scope> AddKey(ByteRange pair, Node key, Node value, const Scope& scope,
                            OutlineBuilder& out) {
  const std::vector<Definition>& known = out.definitions();
  size_t depth = 1;
  for (int32_t i = scope.parent; i != Definition::kNoParent; i = known[i].parent) ++depth;
  if (!key || known.size() >= (depth == 1 ? 2 * kMostKeys : kMostKeys)) return std::nullopt;

  const bool is_quoted = key.text().find_first_of("\"'") == 0 && !key.Is("dotted_key");
  const ByteRange whole = out.WithShortValue(pair, value.range());
  const bool shows_value = value && whole.end > value.begin() &&
                           whole.In(out.tokens().text).find('\n') == std::string_view::npos;
  const Scope inside = out.Add({.kind = SymbolKind::kKey,
                                .name = is_quoted ? Unquoted(key.range()) : key.range(),
                                .extent = pair,
                                .signature = shows_value ? whole : key.range()},
                               scope);
  if (inside.parent == scope.parent || depth == kDeepestKey) return std::nullopt;
  return inside;
}

}  // namespace tandem::syntax
