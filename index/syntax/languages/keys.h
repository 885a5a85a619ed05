// What the outlines of JSON, YAML and TOML share. Arrays are not entered.
#pragma once

#include <optional>

#include "index/syntax/outline_builder.h"

namespace tandem::syntax {

// Returns the scope of the key's value; nothing if that is past the bounds in data.h.
std::optional<Scope> AddKey(ByteRange pair, Node key, Node value, const Scope& scope,
                            OutlineBuilder& out);

// For a unit whose grammar rejects nothing valid.
inline bool IsNeverMisjudged(const Tokens& /*tokens*/, size_t /*i*/) { return false; }

}  // namespace tandem::syntax
