#include "index/resolve/overloads.h"

#include "index/binding/languages/c_names.h"

namespace tandem::resolve {
namespace {

using binding::Function;
using binding::Op;
using Kind = Value::Kind;

// The arguments cannot be paired with the parameters.
constexpr Distance kMisshapen = kImpossible + 1;
constexpr Distance kToRoot = 200;
constexpr int kDeepestArgument = 3;

bool IsBuiltIn(const Value& type) { return type.Is(Kind::kInstance) && type.unit->is_prelude(); }

std::string_view NameOf(const Value& type) {
  return type.Is(Kind::kInstance) ? ScopeOf(type).name : type.name.substr(type.name.rfind('.') + 1);
}

// A library's type is known only by its name, and the workspace may be the one that defines
// what the prelude stands in for.
bool IsNamedAlike(const Value& a, const Value& b) {
  if (a.Is(Kind::kInstance) && a.IsSameType(b)) return true;
  const auto is_named = [](const Value& type) {
    return type.Is(Kind::kInstance) || type.Is(Kind::kExternal);
  };
  const bool by_name = (IsBuiltIn(a) && is_named(b)) || (IsBuiltIn(b) && is_named(a)) ||
                       (a.Is(Kind::kExternal) && b.Is(Kind::kExternal));
  return by_name && NameOf(a) == NameOf(b);
}

bool HasBuiltIn(const Values& lineage, std::string_view name) {
  return std::ranges::any_of(lineage,
                             [&](auto& type) { return IsBuiltIn(type) && NameOf(type) == name; });
}

bool HasKind(const Values& values, Kind kind) {
  return std::ranges::find(values, kind, &Value::kind) != values.end();
}

bool MayHaveKind(const Values& lineage, Kind kind) {
  return HasKind(lineage, kind) || HasKind(lineage, Kind::kExternal) ||
         HasKind(lineage, Kind::kUnknown);
}

bool Converts(const Value& type) { return type.Is(Kind::kInstance) && ScopeOf(type).converts; }

Distance Measure(Resolver& resolver, const Values& given, const Values& wanted, int depth);

// Of two instances of one generic type. Whether a parameter varies with it or against it is not
// known.
Distance BetweenArguments(Resolver& resolver, const Value& given, const Value& wanted, int depth) {
  if (wanted.arguments == nullptr || depth > kDeepestArgument) return kExact;
  Distance worst = kExact;
  for (size_t i = 0; i < wanted.arguments->size(); ++i) {
    const Values& ours = (*wanted.arguments)[i].values;
    if (!IsKnown(ours) || HasKind(ours, Kind::kParameter)) {
      worst = std::max(worst, 1);
      continue;
    }
    if (given.arguments == nullptr || i >= given.arguments->size()) return kPerhaps;
    const Values& theirs = (*given.arguments)[i].values;
    Distance distance = Measure(resolver, theirs, ours, depth + 1);
    if (distance > kPerhaps) {
      distance = std::max(kUnlikely, Measure(resolver, ours, theirs, depth + 1));
    }
    worst = std::max(worst, distance < kPerhaps ? std::min(distance, 1) : distance);
  }
  return worst;
}

// When `wanted` is not in `lineage`.
Distance BetweenStrangers(Resolver& resolver, const Values& lineage, const Value& wanted) {
  if (HasKind(lineage, Kind::kUnknown) || std::ranges::any_of(lineage, Converts) ||
      Converts(wanted) || (wanted.Is(Kind::kInstance) && ScopeOf(wanted).structural)) {
    return kPerhaps;
  }
  if (wanted.Is(Kind::kInstance) && !IsBuiltIn(wanted)) return kImpossible;
  if (!HasKind(lineage, Kind::kExternal) && std::ranges::none_of(lineage, IsBuiltIn)) {
    return kImpossible;
  }
  // A prelude lists all the bases and heirs of the types that it marks so.
  const Values demanded = resolver.Lineage(wanted);
  if (!HasBuiltIn(lineage, "__Sealed") && !HasBuiltIn(demanded, "__Sealed")) return kPerhaps;
  const bool may_convert = (HasBuiltIn(lineage, "Number") && HasBuiltIn(demanded, "Number")) ||
                           lineage.front().Is(Kind::kExternal) || wanted.Is(Kind::kExternal);
  return may_convert ? kUnlikely : kImpossible;
}

Distance Measure(Resolver& resolver, const Value& given, const Value& wanted, int depth) {
  if (wanted.Is(Kind::kParameter)) {
    return std::max(kPerhaps, Measure(resolver, Values{given}, Bounded({wanted}), depth + 1));
  }
  if (IsRootType(wanted) && !IsRootType(given)) return kToRoot;
  const auto is_solid = [](const Value& value) {
    return value.Is(Kind::kPlain) || value.Is(Kind::kFunction) || value.Is(Kind::kInstance) ||
           value.Is(Kind::kExternal);
  };
  if (!is_solid(given) || !is_solid(wanted)) return kPerhaps;
  if (given.Is(Kind::kFunction)) {
    return MayHaveKind(resolver.Lineage(wanted), Kind::kFunction) || Converts(wanted) ? kPerhaps
                                                                                      : kImpossible;
  }
  const Values lineage = resolver.Lineage(given);
  for (size_t i = 0; i < lineage.size(); ++i) {
    if (!IsNamedAlike(lineage[i], wanted)) continue;
    const Distance inside = BetweenArguments(resolver, lineage[i], wanted, depth);
    return inside < kPerhaps ? static_cast<int>(2 * i) + inside : inside;
  }
  if (wanted.Is(Kind::kPlain) || wanted.Is(Kind::kFunction)) {
    return MayHaveKind(lineage, wanted.kind) ? kPerhaps : kImpossible;
  }
  if (given.Is(Kind::kPlain) && (wanted.Is(Kind::kExternal) || IsBuiltIn(wanted))) return kPerhaps;
  // The name of a class may stand for its companion.
  const bool has_companion =
      given.level > 0 && given.Is(Kind::kInstance) && !ScopeOf(given).wildcards.empty();
  return has_companion ? kPerhaps : BetweenStrangers(resolver, lineage, wanted);
}

Distance Measure(Resolver& resolver, const Values& given, const Values& wanted, int depth) {
  std::optional<Distance> agreed;
  // A null has no values.
  for (const Value& each : given.empty() ? Unknown() : Bounded(given)) {
    Distance nearest = wanted.empty() ? kPerhaps : kImpossible;
    for (const Value& type : wanted) {
      nearest = std::min(nearest, Measure(resolver, each, type, depth));
    }
    agreed = !agreed || agreed == nearest ? nearest : kPerhaps;
  }
  return agreed.value_or(kPerhaps);
}

// In C++, numbers convert to one another, and classes by their constructors and operators.
Distance MeasureInCpp(Resolver& resolver, const Values& given, const Values& wanted, int depth) {
  const auto is_solid = [](const Value& value) {
    return value.Is(Kind::kPlain) || value.Is(Kind::kInstance);
  };
  const Values bounded = Bounded(given);
  if (bounded.size() != 1 || wanted.size() != 1 || !is_solid(bounded[0]) || !is_solid(wanted[0]) ||
      depth > kDeepestArgument) {
    return kPerhaps;
  }
  const Value& from = bounded[0];
  const Value& to = wanted[0];
  const auto is_class = [](const Value& value) {
    return value.Is(Kind::kInstance) && NameOf(value) != binding::c::kPointer;
  };
  const auto has = [&](const Value& type, std::string_view member) {
    return depth == 0 && is_class(type) &&
           !resolver.MembersOf(Values{type}, member, binding::space::kAny).found.empty();
  };
  const bool converts = has(to, binding::kConstructor) || has(from, binding::c::kConversion);
  const Values lineage = resolver.Lineage(from);
  for (size_t i = 0; i < lineage.size(); ++i) {
    if (!lineage[i].IsSameType(to)) continue;
    auto distance = static_cast<Distance>(i);
    for (const Argument& ours : to.arguments == nullptr ? Arguments() : *to.arguments) {
      const Values* theirs = lineage[i].arguments == nullptr
                                 ? nullptr
                                 : FindArgument(*lineage[i].arguments, ours.name);
      distance = std::max(distance, theirs == nullptr
                                        ? kPerhaps
                                        : MeasureInCpp(resolver, *theirs, ours.values, depth + 1));
    }
    return converts ? std::min(distance, kPerhaps) : distance;
  }
  const bool takes_pointer = depth > 0 ? to.name == "void" : to.name == "bool" && !is_class(from);
  const bool is_standard = to.Is(Kind::kPlain) && (HasKind(lineage, Kind::kPlain) || takes_pointer);
  return converts || is_standard || !std::ranges::all_of(lineage, is_solid) ? kPerhaps
                                                                            : kImpossible;
}

bool HasParametersFor(Resolver& resolver, const Function& lambda, const Values& wanted) {
  bool is_callable = false;
  for (const Value& type : wanted) {
    for (const Value& ancestor : resolver.Lineage(type)) {
      if (!ancestor.Is(Kind::kFunction)) continue;
      if (TakesCount(lambda, FunctionOf(ancestor).parameters.size())) return true;
      is_callable = true;
    }
  }
  return !is_callable;
}

bool AreSame(const Values& a, const Values& b, bool if_unknown, int depth = 0) {
  if (a.size() != 1 || b.size() != 1 || !IsKnown(a) || !IsKnown(b)) return if_unknown;
  const Value& x = a.front();
  const Value& y = b.front();
  if (x.Is(Kind::kParameter) != y.Is(Kind::kParameter)) {
    // A raw base has its parameters erased.
    return if_unknown && (IsRootType(x) || IsRootType(y));
  }
  if (x.Is(Kind::kPlain)) return x.IsSameType(y);
  if (!x.Is(Kind::kInstance) && !x.Is(Kind::kExternal)) {
    if (!x.Is(Kind::kFunction) || !y.Is(Kind::kFunction)) return x.kind == y.kind;
    return FunctionOf(x).parameters.size() == FunctionOf(y).parameters.size();
  }
  if (!IsNamedAlike(x, y)) return false;
  if (x.arguments == nullptr || y.arguments == nullptr || depth > kDeepestArgument) return true;
  return std::ranges::equal(*x.arguments, *y.arguments, [&](auto& ours, auto& theirs) {
    return AreSame(ours.values, theirs.values, true, depth + 1);
  });
}

struct Fit {
  // Of the worst argument, or kMisshapen.
  Distance worst = kPerhaps;
  // Whether it takes the arguments as a variadic function.
  bool spreads = false;
  bool takes_defaults = false;
  bool is_generic = false;
  std::vector<Values> wanted;
  std::vector<Distance> distances;
};

Fit FitOf(Resolver& resolver, const Value& function, const Call& call) {
  const Function& signature = FunctionOf(function);
  const size_t count = call.arguments.size();
  const binding::Expr& callee = call.unit.bindings().exprs[call.callee];
  const bool takes_types = callee.op != Op::kApply || !call.unit.dialect().extension_functions ||
                           signature.type_parameters.size() == callee.list.size();
  if (!TakesCount(signature, count) || !takes_types) return {.worst = kMisshapen};
  Fit fit{.spreads = std::ranges::any_of(signature.parameters, &Function::Parameter::variadic),
          .takes_defaults = count < signature.parameters.size(),
          .is_generic = !signature.type_parameters.empty()};
  for (size_t i = 0; i < count; ++i) {
    const Function::Parameter* parameter = ParameterFor(signature, i, call.NameAt(i));
    if (parameter == nullptr) return {.worst = kMisshapen};
    const Values wanted =
        Substitute(resolver.Evaluate(*function.unit, parameter->type), function.arguments.get());
    Values given = resolver.Evaluate(call.unit, call.arguments[i]);
    if (parameter->variadic && count == signature.parameters.size() && given.size() == 1 &&
        IsBuiltIn(given[0]) && NameOf(given[0]) == "Array") {
      const Values items = given[0].arguments ? given[0].arguments->front().values : Unknown();
      fit.spreads = DistanceOf(resolver, items, wanted) == kImpossible;
      if (!fit.spreads) given = items;
    }
    Distance distance = call.unit.language() == Language::kCpp
                            ? MeasureInCpp(resolver, given, wanted, 0)
                            : DistanceOf(resolver, given, wanted);
    if (call.IsCallback(i) && given.size() == 1 && given[0].Is(Kind::kFunction) &&
        !HasParametersFor(resolver, FunctionOf(given[0]), wanted)) {
      distance = kImpossible;
    }
    fit.worst = std::max(fit.worst, distance);
    fit.wanted.push_back(wanted);
    fit.distances.push_back(distance);
  }
  return fit;
}

bool Beats(const Fit& a, const Fit& b) {
  if (a.distances.size() != b.distances.size() || (a.spreads && !b.spreads)) return false;
  const bool is_plainer = b.spreads && !a.spreads;
  bool is_nearer = false;
  bool is_alike = true;
  for (size_t i = 0; i < a.distances.size(); ++i) {
    const Distance ours = a.distances[i];
    const Distance theirs = b.distances[i];
    if (ours == theirs && AreSame(a.wanted[i], b.wanted[i], false)) continue;
    is_alike = false;
    if (ours >= kPerhaps) return false;
    if (!is_plainer && (theirs >= kPerhaps ? ours != kExact : ours > theirs)) return false;
    is_nearer |= ours < theirs;
  }
  return is_nearer || is_plainer ||
         (is_alike &&
          std::tie(a.is_generic, a.takes_defaults) < std::tie(b.is_generic, b.takes_defaults));
}

}  // namespace

std::string_view Call::NameAt(size_t i) const {
  const binding::Expr& argument = unit.bindings().exprs[arguments[i]];
  return argument.op == Op::kNamed ? argument.name : "";
}

bool Call::IsCallback(size_t i) const {
  const std::vector<binding::Expr>& exprs = unit.bindings().exprs;
  const binding::Expr& argument = exprs[arguments[i]];
  return (argument.op == Op::kNamed ? exprs[argument.operand] : argument).op == Op::kFunction;
}

const Function::Parameter* ParameterFor(const Function& function, size_t position,
                                        std::string_view name) {
  const auto& parameters = function.parameters;
  if (name == binding::kTrailing) return parameters.empty() ? nullptr : &parameters.back();
  if (!name.empty()) {
    const auto named = std::ranges::find(parameters, name, &Function::Parameter::name);
    return named == parameters.end() ? nullptr : &*named;
  }
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (i == position || parameters[i].variadic) return &parameters[i];
  }
  return nullptr;
}

bool TakesCount(const Function& function, size_t count) {
  const auto& parameters = function.parameters;
  const size_t required = std::ranges::count_if(
      parameters, [](const Function::Parameter& each) { return !each.optional && !each.variadic; });
  return count >= required && (count <= parameters.size() ||
                               std::ranges::any_of(parameters, &Function::Parameter::variadic));
}

bool IsRootType(const Value& type) {
  return type.Is(Kind::kInstance) && type.unit->dialect().closed_world &&
         ScopeOf(type).name == "Object" && ScopeOf(type).bases.empty();
}

Distance DistanceOf(Resolver& resolver, const Values& given, const Values& wanted) {
  return Measure(resolver, given, wanted, 0);
}

Choice Choose(Resolver& resolver, const Values& functions, const Call& call) {
  std::vector<Fit> fits;
  Distance least = kMisshapen;
  for (const Value& function : functions) {
    fits.push_back(function.Is(Kind::kFunction) ? FitOf(resolver, function, call) : Fit());
    least = std::min(least, fits.back().worst);
  }
  Choice choice{.fits = least < kImpossible};
  for (size_t i = 0; i < fits.size(); ++i) {
    if (fits[i].worst == least) choice.best.push_back(i);
  }
  // What the prelude has as a member is often an extension, which any real member hides.
  const auto is_built_in = [&](size_t i) {
    return functions[i].Is(Kind::kFunction) && functions[i].unit->is_prelude();
  };
  const auto is_real = [&](size_t i) {
    return functions[i].Is(Kind::kFunction) && !is_built_in(i);
  };
  if (std::ranges::any_of(choice.best, is_real)) std::erase_if(choice.best, is_built_in);
  const std::vector<size_t> rivals = choice.best;
  std::erase_if(choice.best, [&](size_t i) {
    return functions[i].Is(Kind::kFunction) && std::ranges::any_of(rivals, [&](size_t other) {
             return functions[other].Is(Kind::kFunction) && Beats(fits[other], fits[i]);
           });
  });
  if (choice.best.empty()) choice.best = rivals;
  return choice;
}

bool HaveSameParameters(Resolver& resolver, const Denotation& a, const Denotation& b) {
  const Values ours = resolver.Evaluate(*a.unit, a.declaration->value);
  const Values theirs = resolver.Evaluate(*b.unit, b.declaration->value);
  if (ours.size() != 1 || theirs.size() != 1 || !ours[0].Is(Kind::kFunction) ||
      !theirs[0].Is(Kind::kFunction)) {
    return true;
  }
  const auto are_same = [&](ExprId in_a, ExprId in_b) {
    return !a.unit->dialect().closed_world ||
           AreSame(Substitute(resolver.Evaluate(*a.unit, in_a), a.arguments.get()),
                   Substitute(resolver.Evaluate(*b.unit, in_b), b.arguments.get()), true);
  };
  return are_same(a.declaration->receiver, b.declaration->receiver) &&
         std::ranges::equal(FunctionOf(ours[0]).parameters, FunctionOf(theirs[0]).parameters,
                            [&](auto& x, auto& y) {
                              return x.variadic == y.variadic && are_same(x.type, y.type);
                            });
}

}  // namespace tandem::resolve
