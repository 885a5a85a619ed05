// Functions that are told apart by the labels of their arguments.
#pragma once

#include <absl/functional/function_ref.h>

#include "index/resolve/resolver.h"

namespace tandem::resolve {

// Null for anything but a function.
const binding::Function* FunctionOf(const Denotation& denotation);

// The parameter that takes each of a call's `arguments`; nothing if their labels do not fit.
std::optional<std::vector<const binding::Function::Parameter*>> MatchLabels(
    const binding::Function& function, const binding::Bindings& caller,
    std::span<const ExprId> arguments);

// Keeps those of `meaning` that `use` can name, given how it is called or that it is not.
void ChooseByLabels(Resolver& resolver, const Unit& unit, const binding::Expr& use,
                    Meaning& meaning);

// The fits of a function that a call cannot take. Any other is 0 or more, and higher if closer.
inline constexpr int kWrongShape = -2;  // The number of the arguments, or their labels.
inline constexpr int kWrongTypes = -1;

// Narrows the `functions` that a call may take, and notes in `meaning` what doubt is left.
void KeepBestFits(Resolver& resolver, std::vector<Denotation>& functions, Meaning& meaning,
                  absl::FunctionRef<int(const Denotation&)> fit_of);

// Whether `member` takes the place of `base`, if its type inherits that.
bool Replaces(Resolver& resolver, const Denotation& member, const Denotation& base);

// Adds those of a base's `members` that nothing in `meaning` replaces. True if the search is over.
bool Inherit(Resolver& resolver, const std::vector<Denotation>& members, Meaning& meaning);

// Whether a trait or a protocol declares it in its own body.
bool IsRequirement(const Denotation& denotation);

}  // namespace tandem::resolve
