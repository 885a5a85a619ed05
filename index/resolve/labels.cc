#include "index/resolve/labels.h"

namespace tandem::resolve {
namespace {

using binding::Bindings;
using binding::Expr;
using binding::Function;
using binding::Op;

constexpr size_t kMostLoaded = 64;

std::string_view LabelOf(const Expr& argument) {
  return argument.op == Op::kNamed ? argument.name : "";
}

// The outermost name of a type, as it is written.
std::string_view SpellingOf(const Bindings& bindings, ExprId type) {
  while (type != binding::kUnknown && bindings.exprs[type].name.empty()) {
    type = bindings.exprs[type].operand;
  }
  return bindings.exprs[type].name;
}

// The first parameter from `first` up to `end` that needs a value; or else the last one.
size_t TakerOfClosure(std::span<const Function::Parameter> parameters, size_t first, size_t end) {
  while (first + 1 < end && (parameters[first].optional || parameters[first].variadic)) ++first;
  return first;
}

}  // namespace

const Function* FunctionOf(const Denotation& denotation) {
  if (!denotation.Is(Declaration::Kind::kFunction)) return nullptr;
  const Bindings& bindings = denotation.unit->bindings();
  const Expr& value = bindings.exprs[denotation.declaration->value];
  return value.op == Op::kFunction ? &bindings.functions[value.index] : nullptr;
}

bool IsRequirement(const Denotation& denotation) {
  return denotation.declaration != nullptr && denotation.scope().is_contract;
}

std::optional<std::vector<const Function::Parameter*>> MatchLabels(
    const Function& function, const Bindings& caller, std::span<const ExprId> arguments) {
  const std::vector<Function::Parameter>& parameters = function.parameters;
  const auto next_with = [&](std::string_view label, size_t first) {
    while (first < parameters.size() && parameters[first].name != label) ++first;
    return first;
  };
  std::vector<const Function::Parameter*> takers;
  size_t next = 0;
  const auto skip_to = [&](size_t taker) {
    while (next < taker && (parameters[next].optional || parameters[next].variadic)) ++next;
    return next == taker;
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view label = LabelOf(caller.exprs[arguments[i]]);
    if (label.empty() && !takers.empty() && takers.back()->variadic) {
      takers.push_back(takers.back());
      continue;
    }
    size_t taker = next_with(label, next);
    if (label == binding::kTrailing) {
      const bool is_last = i + 1 == arguments.size();
      taker = TakerOfClosure(
          parameters, next,
          is_last ? parameters.size() : next_with(LabelOf(caller.exprs[arguments[i + 1]]), next));
    }
    if (taker >= parameters.size() || !skip_to(taker)) return std::nullopt;
    takers.push_back(&parameters[next++]);
  }
  return skip_to(parameters.size()) ? std::optional(takers) : std::nullopt;
}

void ChooseByLabels(Resolver& resolver, const Unit& unit, const Expr& use, Meaning& meaning) {
  if (meaning.found.empty() || meaning.found.size() > kMostLoaded) return;
  std::vector<Denotation> functions;
  std::vector<Denotation> others;
  for (Denotation& each : meaning.found) {
    resolver.Load(each);
    std::vector<Denotation>& kept = FunctionOf(each) != nullptr ? functions : others;
    const auto is_it = [&](const Denotation& other) {
      return other.declaration == each.declaration && other.arguments == each.arguments;
    };
    if (std::ranges::none_of(kept, is_it)) kept.push_back(each);
  }
  if (use.call != binding::kUnknown) {
    const Bindings& caller = unit.bindings();
    const auto misfits = [&](const Denotation& function) {
      return !MatchLabels(*FunctionOf(function), caller, caller.ListOf(caller.exprs[use.call]));
    };
    // The prelude does not list every overload.
    const bool none_fits = std::ranges::all_of(functions, misfits);
    std::erase_if(functions, [&](const Denotation& function) {
      return misfits(function) && !(none_fits && others.empty() && function.unit->is_prelude());
    });
    if (!functions.empty()) others.clear();
    // A closure takes no labels, so it is a library's method of the same name.
    const bool has_labels =
        std::ranges::any_of(caller.ListOf(caller.exprs[use.call]), [&](ExprId argument) {
          const std::string_view label = LabelOf(caller.exprs[argument]);
          return !label.empty() && label != binding::kTrailing;
        });
    std::erase_if(others, [&](const Denotation& other) {
      return has_labels && other.Is(Declaration::Kind::kVariable);
    });
  } else if (!others.empty()) {
    functions.clear();
  }
  meaning.found = functions.empty() ? std::move(others) : std::move(functions);
  meaning.open |= meaning.IsEmpty();
  if (use.call == binding::kUnknown) {
    // Only a private one may share its name with another file's.
    meaning.rivals |= std::ranges::any_of(meaning.found, [&](const Denotation& other) {
      const Denotation& first = meaning.found.front();
      return other.place != first.place && !IsRequirement(first) &&
             (FunctionOf(first) != nullptr || other.place.path != first.place.path);
    });
  }
}

void KeepBestFits(Resolver& resolver, std::vector<Denotation>& functions, Meaning& meaning,
                  absl::FunctionRef<int(const Denotation&)> fit_of) {
  if (functions.empty()) return;
  std::vector<int> fits;
  std::ranges::transform(functions, std::back_inserter(fits), fit_of);
  const int best = std::ranges::max(fits);
  size_t i = 0;
  std::erase_if(functions, [&](const Denotation& function) {
    return fits[i++] < std::max(best, function.unit->is_prelude() ? best : 0);
  });
  // A library may have an overload with the same labels.
  meaning.open |= best == kWrongTypes && functions.empty();
  // A requirement is no rival to its default.
  const auto bodies = std::ranges::count_if(functions, [&](const Denotation& function) {
    return !IsRequirement(function) || std::ranges::none_of(functions, [&](auto& other) {
      return !IsRequirement(other) && Replaces(resolver, other, function);
    });
  });
  if (FunctionOf(meaning.found.empty() ? Denotation() : meaning.found.front()))
    meaning.rivals = false;
  meaning.rivals |= bodies > 1;
}

bool Inherit(Resolver& resolver, const std::vector<Denotation>& members, Meaning& meaning) {
  const std::vector<Denotation> nearer = meaning.found;
  std::ranges::copy_if(members, std::back_inserter(meaning.found), [&](const Denotation& member) {
    return std::ranges::none_of(nearer, [&](auto& own) { return Replaces(resolver, own, member); });
  });
  return std::ranges::any_of(members, [](const Denotation& member) {
    const Declaration::Kind kind = member.declaration->kind;
    return kind != Declaration::Kind::kFunction && kind != Declaration::Kind::kVariable;
  });
}

bool Replaces(Resolver& resolver, const Denotation& member, const Denotation& base) {
  const Function* ours = FunctionOf(member);
  const Function* theirs = FunctionOf(base);
  if (ours == nullptr || theirs == nullptr) return ours == theirs;
  return std::ranges::equal(ours->parameters, theirs->parameters, [&](auto& own, auto& other) {
    if (own.name != other.name) return false;
    if (SpellingOf(member.unit->bindings(), own.type) ==
        SpellingOf(base.unit->bindings(), other.type)) {
      return true;
    }
    const Values given = resolver.Evaluate(*member.unit, own.type);
    return std::ranges::any_of(resolver.Evaluate(*base.unit, other.type), [&](const Value& type) {
      return type.Is(Value::Kind::kParameter) ||
             (IsKnown(given) && given.front().kind == type.kind &&
              (type.Is(Value::Kind::kFunction) || given.front().IsSameType(type)));
    });
  });
}

}  // namespace tandem::resolve
