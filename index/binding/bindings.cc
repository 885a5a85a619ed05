#include "index/binding/bindings.h"

namespace tandem::binding {

std::span<const Declaration* const> Bindings::Find(ScopeId scope, std::string_view name) const {
  const auto found = by_name.find(std::pair(scope, name));
  if (found == by_name.end()) return {};
  return found->second;
}

const Declaration* Bindings::DeclarationAt(uint32_t offset) const {
  const auto found = by_offset.find(offset);
  return found == by_offset.end() ? nullptr : found->second;
}

std::optional<ExprId> Bindings::UseAt(uint32_t offset) const {
  if (const auto found = uses.find(offset); found != uses.end()) return found->second;
  return by_offset.contains(offset) ? std::optional(kUnknown) : std::nullopt;
}

size_t Bindings::memory_bytes() const {
  constexpr size_t kTableEntry = 16;
  constexpr size_t kOwnedByItem = 128;
  return sizeof(*this) + text.size() + exprs.capacity() * sizeof(Expr) +
         lists.capacity() * sizeof(ExprId) + uses.size() * kTableEntry +
         scopes.size() * sizeof(Scope) +
         declarations.size() * (sizeof(Declaration) + kOwnedByItem) +
         functions.size() * (sizeof(Function) + kOwnedByItem);
}

}  // namespace tandem::binding
