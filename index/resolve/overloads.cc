#include "index/resolve/overloads.h"

#include "index/resolve/distance.h"

namespace tandem::resolve {
namespace {

using binding::Function;
using binding::Op;
using Kind = Value::Kind;

// The arguments cannot be paired with the parameters.
constexpr Distance kMisshapen = kImpossible + 1;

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
        IsBuiltIn(given[0], "Array")) {
      const Values items = given[0].arguments ? given[0].arguments->front().values : Unknown();
      fit.spreads = DistanceOf(resolver, items, wanted) == kImpossible;
      if (!fit.spreads) given = items;
    }
    Distance distance = call.unit.language() == Language::kCpp
                            ? DistanceInCpp(resolver, given, wanted)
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
