// Tells the functions of one name apart by their parameters.
//
// Guarantee: a function loses only to one that surely suits the call at least as well in every
// argument. We rejected adding up scores, which let a known argument outvote an unknown one.
#pragma once

#include "index/resolve/resolver.h"

namespace tandem::resolve {

struct Call {
  Call(const Unit& in, ExprId call)
      : unit(in),
        callee(in.bindings().exprs[call].operand),
        arguments(in.bindings().ListOf(in.bindings().exprs[call])),
        expected(in.bindings().exprs[call].index) {}

  // Empty unless the argument is passed by name.
  std::string_view NameAt(size_t i) const;
  bool IsCallback(size_t i) const;

  const Unit& unit;
  ExprId callee;
  std::span<const ExprId> arguments;
  // The type that its place calls for.
  ExprId expected;
};

// Null if there is none.
const binding::Function::Parameter* ParameterFor(const binding::Function& function, size_t position,
                                                 std::string_view name);
bool TakesCount(const binding::Function& function, size_t count);

struct Choice {
  // The positions of those that the call may take. If none fits, of those that come nearest.
  std::vector<size_t> best;
  bool fits = false;
};

// Whatever among `functions` is no function may be taken by any call.
Choice Choose(Resolver& resolver, const Values& functions, const Call& call);

// Whether one would override the other. What is not known of either is taken to agree.
bool HaveSameParameters(Resolver& resolver, const Denotation& a, const Denotation& b);

}  // namespace tandem::resolve
