// Calls: which overload they take, what they return, and what they expect of their arguments.
#include "index/resolve/labels.h"
#include "index/resolve/overloads.h"

namespace tandem::resolve {
namespace {

using binding::Expr;
using binding::Function;
using binding::Op;
using Kind = Value::Kind;

constexpr int kDeepestUnification = 4;
constexpr int kMostOverloadsLoaded = 24;

bool IsSolid(const Value& value) {
  if (!value.Is(Kind::kInstance)) return value.Is(Kind::kPlain) || value.Is(Kind::kFunction);
  // Of a type that is only extended, the bases are unknown.
  const binding::Scope& scope = ScopeOf(value);
  return !scope.structural && scope.extends == binding::kUnknown;
}

const Function::Parameter* TakerOf(const Value& function, const Call& call, size_t position,
                                   std::string_view name) {
  if (!call.unit.dialect().has_argument_labels)
    return ParameterFor(FunctionOf(function), position, name);
  const auto takers = MatchLabels(FunctionOf(function), call.unit.bindings(), call.arguments);
  return takers ? (*takers)[position] : nullptr;
}

}  // namespace

Values Resolver::Inside(const Value& function, ExprId expr) {
  return Substitute(Evaluate(*function.unit, expr), function.arguments.get());
}

std::vector<Resolver::Callee> Resolver::CalleesOf(const Values& values) {
  std::vector<Callee> callees;
  for (const Value& value : values) {
    const size_t before = callees.size();
    if (value.level > 0) {
      const Value instance = InstancesOf({value}).front();
      if (instance.Is(Kind::kInstance)) {
        const Meaning constructors =
            LookInType(instance, instance, binding::kConstructor, binding::space::kAny);
        for (const Value& constructor : ValuesOf(constructors)) {
          if (constructor.Is(Kind::kFunction)) callees.push_back({constructor, instance});
        }
      }
      // An outside name may as well be a function's.
      if (callees.size() == before && !instance.Is(Kind::kExternal))
        callees.push_back({{}, instance});
    } else {
      for (const Value& bound : Bounded({value})) {
        for (const Value& ancestor : Lineage(bound)) {
          if (ancestor.Is(Kind::kFunction)) callees.push_back({ancestor});
        }
      }
    }
    if (callees.size() == before) callees.emplace_back();
  }
  return callees;
}

int Resolver::FitOf(const Value& function, const Call& call) {
  if (!TakesCount(FunctionOf(function), call.arguments.size())) return kWrongShape;
  if (call.unit.dialect().has_argument_labels &&
      !MatchLabels(FunctionOf(function), call.unit.bindings(), call.arguments)) {
    return kWrongShape;
  }
  int fit = 0;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Function::Parameter* parameter = TakerOf(function, call, i, call.NameAt(i));
    if (parameter == nullptr) {
      if (!FunctionOf(function).parameters.back().variadic) return kWrongShape;
      continue;
    }
    const Values wanted = Bounded(Inside(function, parameter->type));
    const Values given = Bounded(Evaluate(call.unit, call.arguments[i]));
    bool possible = wanted.empty() || given.empty();
    int closeness = 0;
    for (const Value& each : given) {
      const Values lineage = Lineage(each);
      for (const Value& type : wanted) {
        possible |= !IsSolid(type);
        for (const Value& ancestor : lineage) {
          const bool is_alike =
              ancestor.kind == type.kind && (type.Is(Kind::kFunction) || type.Is(Kind::kPlain));
          const bool is_same = ancestor.IsSameType(type) && !type.Is(Kind::kUnknown);
          possible |= is_alike || is_same || !IsSolid(ancestor);
          if (is_same) closeness = std::max(closeness, ancestor == each ? 2 : 1);
        }
      }
    }
    if (!possible) return kWrongTypes;
    fit += closeness;
  }
  return fit;
}

std::vector<Resolver::Callee> Resolver::BestFits(std::vector<Callee> callees, const Call& call) {
  if (callees.size() < 2) return callees;
  std::vector<Callee> best;
  if (call.unit.dialect().has_argument_labels) {
    std::vector<int> fits;
    fits.reserve(callees.size());
    for (const Callee& callee : callees)
      fits.push_back(callee.function ? FitOf(*callee.function, call) : kWrongShape);
    const int best_fit = std::ranges::max(fits);
    for (size_t i = 0; i < callees.size(); ++i) {
      if (fits[i] == best_fit || !callees[i].function) best.push_back(callees[i]);
    }
    return best;
  }
  if (call.unit.dialect().overloads) {
    Values functions;
    for (const Callee& callee : callees) functions.push_back(callee.function.value_or(Value()));
    for (const size_t i : Choose(*this, functions, call).best) best.push_back(callees[i]);
    return best;
  }
  std::optional<int> best_fit;
  for (Callee& callee : callees) {
    if (!callee.function || !FunctionOf(*callee.function).is_overload) {
      // What follows overload signatures is their implementation, which callers do not see.
      if (!best_fit || !callee.function || *best_fit < 0) best.push_back(std::move(callee));
      continue;
    }
    const int fit = FitOf(*callee.function, call);
    if (best_fit && fit <= *best_fit) continue;
    if (best_fit) std::erase_if(best, [](auto& each) { return each.function; });
    best_fit = fit;
    best.push_back(std::move(callee));
  }
  return best;
}

bool Resolver::Unify(const Value& wanted, const Value& given, Arguments& inferred, int depth) {
  if (wanted.Is(Kind::kFunction)) {
    for (const Callee& callee : CalleesOf({given})) {
      if (!callee.function && !callee.constructed) continue;
      Unify(Inside(wanted, FunctionOf(wanted).result),
            callee.constructed ? Values{*callee.constructed}
                               : Inside(*callee.function, FunctionOf(*callee.function).result),
            inferred, depth + 1);
      return true;
    }
    return false;
  }
  if (wanted.arguments == nullptr || wanted.level != given.level) return false;
  // Finding a lineage unifies a type with its extensions, which must not need the lineage again.
  for (const Value& ancestor : given.IsSameType(wanted) ? Values{given} : Lineage(given)) {
    const bool both_tuples = wanted.Is(Kind::kTuple) && ancestor.Is(Kind::kTuple);
    if (!(both_tuples || ancestor.IsSameType(wanted)) || ancestor.arguments == nullptr) continue;
    for (size_t i = 0; i < wanted.arguments->size(); ++i) {
      const Argument& argument = (*wanted.arguments)[i];
      const Values* theirs = !both_tuples ? FindArgument(*ancestor.arguments, argument.name)
                             : i < ancestor.arguments->size() ? &(*ancestor.arguments)[i].values
                                                              : nullptr;
      if (theirs != nullptr) Unify(argument.values, *theirs, inferred, depth + 1);
    }
    return true;
  }
  return false;
}

void Resolver::Unify(const Values& wanted, const Values& given, Arguments& inferred, int depth) {
  if (depth > kDeepestUnification) return;
  for (const Value& each : given) {
    // Of `T | T[]`, the one with a shape is tried first.
    const bool is_matched = std::ranges::any_of(wanted, [&](const Value& type) {
      return !type.Is(Kind::kParameter) && std::ranges::any_of(Bounded({each}), [&](auto& bound) {
        return Unify(type, bound, inferred, depth);
      });
    });
    for (const Value& type : is_matched ? Values() : wanted) {
      if (!type.Is(Kind::kParameter) || type.name == binding::kSelfType) continue;
      Value value = each.level >= type.level ? each : Value();
      value.level -= std::min(value.level, type.level);
      if (FindArgument(inferred, type.name) == nullptr) inferred.push_back({type.name});
      Include(std::ranges::find(inferred, type.name, &Argument::name)->values, value);
    }
  }
}

Arguments Resolver::Infer(const Value& function, const Call& call, size_t until) {
  Arguments inferred;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Function::Parameter* parameter = TakerOf(function, call, i, call.NameAt(i));
    if (parameter == nullptr || i == until || (i > until && call.IsCallback(i))) continue;
    const Values wanted = Inside(function, parameter->type);
    const bool is_generic = std::ranges::any_of(wanted, [](const Value& type) {
      return type.arguments != nullptr || type.Is(Kind::kFunction);
    });
    if (is_generic) Unify(wanted, Evaluate(call.unit, call.arguments[i]), inferred, 0);
  }
  Arguments implied;
  if (until < call.arguments.size() && call.expected != binding::kUnknown) {
    Unify(Inside(function, FunctionOf(function).result), Evaluate(call.unit, call.expected),
          implied, 0);
  }
  // What could not be inferred may be any subtype of its bound.
  for (const std::string_view name : FunctionOf(function).type_parameters) {
    if (FindArgument(inferred, name) != nullptr) continue;
    const Values* known = FindArgument(implied, name);
    const bool is_given =
        function.arguments != nullptr && FindArgument(*function.arguments, name) != nullptr;
    if (!is_given) inferred.push_back({name, known != nullptr ? *known : Unknown()});
  }
  return inferred;
}

Values Resolver::EvaluateCall(const Unit& unit, ExprId id, ExprId Function::*part) {
  const Call call(unit, id);
  Values results;
  for (const Callee& callee : BestFits(CalleesOf(Evaluate(unit, call.callee)), call)) {
    Values result = callee.constructed ? Values{*callee.constructed}
                    : callee.function ? Inside(*callee.function, FunctionOf(*callee.function).*part)
                                      : Unknown();
    if (callee.constructed && result[0].Is(Kind::kInstance) && result[0].arguments == nullptr &&
        !ScopeOf(result[0]).type_parameters.empty()) {
      result = InstancesIn(*result[0].unit, result[0].index);
    }
    const bool is_generic = std::ranges::any_of(result, [](const Value& value) {
      return value.arguments != nullptr || value.Is(Kind::kFunction) || value.Is(Kind::kInstance);
    });
    if (callee.function && is_generic) {
      const Arguments inferred = Infer(*callee.function, call, call.arguments.size());
      result = Substitute(result, &inferred);
    }
    Include(results, result);
  }
  return results;
}

Values Resolver::EvaluateArgument(const Unit& unit, const Expr& expr) {
  const Call call(unit, expr.operand);
  Values expected;
  for (const Callee& callee : BestFits(CalleesOf(Evaluate(unit, call.callee)), call)) {
    const Function::Parameter* parameter =
        callee.function ? TakerOf(*callee.function, call, expr.index, expr.name) : nullptr;
    if (parameter == nullptr) {
      Include(expected, Unknown());
      continue;
    }
    const Arguments inferred = Infer(*callee.function, call, expr.index);
    Include(expected, Substitute(Inside(*callee.function, parameter->type), &inferred));
  }
  return expected;
}

Values Resolver::EvaluatePart(const Unit& unit, const Expr& expr) {
  Values parts;
  for (const Callee& callee : CalleesOf(Evaluate(unit, expr.operand))) {
    if (!callee.function) continue;
    const Function& function = FunctionOf(*callee.function);
    const Function::Parameter* parameter = ParameterFor(function, expr.index, {});
    if (expr.op == Op::kResult || parameter != nullptr) {
      Include(parts,
              Inside(*callee.function, expr.op == Op::kResult ? function.result : parameter->type));
    }
  }
  return parts.empty() ? Unknown() : parts;
}

Values Resolver::EvaluateReceiver(const Unit& unit, const Expr& expr) {
  Values receivers;
  for (const Callee& callee : CalleesOf(Evaluate(unit, expr.operand))) {
    const ExprId receiver =
        callee.function ? FunctionOf(*callee.function).receiver : binding::kUnknown;
    if (!callee.function) Include(receivers, Unknown());
    if (receiver == binding::kUnknown) continue;
    // That there is one is known, even where its type is not.
    const Values types = Inside(*callee.function, receiver);
    Include(receivers, IsKnown(types)
                           ? types
                           : Values{WithArguments({.kind = Kind::kParameter}, {{{}, Unknown()}})});
  }
  return receivers;
}

void Resolver::ChooseOverload(const Unit& unit, ExprId id, Meaning& meaning) {
  // The same trait, with different type arguments, gives a type overloads.
  const bool overloads = unit.dialect().overloads || (unit.dialect().has_traits && meaning.rivals);
  if (std::ranges::count(meaning.found, nullptr, &Denotation::declaration) > kMostOverloadsLoaded) {
    meaning.rivals |= overloads;
    return;
  }
  // A call of a type is also one of its constructor. Most calls in C need no file to be loaded.
  std::vector<Denotation> functions;
  std::vector<Denotation> others;
  for (Denotation denotation : meaning.found) {
    const bool is_loaded = overloads || unit.dialect().is_untyped
                               ? Load(denotation)
                               : denotation.declaration != nullptr;
    const auto kind = is_loaded ? denotation.declaration->kind : Declaration::Kind::kVariable;
    (kind == Declaration::Kind::kFunction ? functions : others).push_back(denotation);
    if (kind != Declaration::Kind::kType) continue;
    const Values instances = InstancesOf(ValuesOf(denotation));
    // Each part of a partial type leads to them all.
    for (Denotation& constructor :
         MembersOf(instances, binding::kConstructor, binding::space::kAny).found) {
      constructor.doubtful = denotation.doubtful;
      if (std::ranges::count(functions, constructor.declaration, &Denotation::declaration) == 0) {
        functions.push_back(std::move(constructor));
      }
    }
  }
  if (unit.dialect().has_argument_labels) {
    // A library's type has only those constructors here that extensions add.
    for (const Value& type : InstancesOf(meaning.values)) {
      std::ranges::copy(MembersOf(type, binding::kConstructor, binding::space::kAny).found,
                        std::back_inserter(functions));
    }
    const Call call(unit, id);
    KeepBestFits(*this, functions, meaning, [&](const Denotation& function) {
      const Values values = Substitute(ValuesOf(function), function.arguments.get());
      return !values.empty() && values[0].Is(Kind::kFunction) ? FitOf(values[0], call) : 0;
    });
  } else if (overloads && !functions.empty()) {
    Values signatures;
    for (const Denotation& function : functions) {
      const Values values = Substitute(ValuesOf(function), function.arguments.get());
      signatures.push_back(values.empty() ? Value() : values[0]);
    }
    const Choice choice = Choose(*this, signatures, Call(unit, id));
    std::vector<Denotation> chosen;
    for (const size_t i : choice.best) {
      // What the call takes may be inherited from a library.
      chosen.emplace_back(functions[i]).doubtful |= !choice.fits && unit.dialect().closed_world;
    }
    const auto constructs = [](auto& each) {
      return each.declaration->name == binding::kConstructor;
    };
    // A function may be named after a type.
    if (unit.dialect().closed_world && std::ranges::none_of(chosen, constructs)) {
      std::erase_if(others, [](auto& each) { return each.Is(Declaration::Kind::kType); });
    }
    functions = std::move(chosen);
    meaning.rivals = functions.size() > 1 ||
                     (meaning.rivals && !std::ranges::all_of(others, &Denotation::is_import));
  }
  meaning.found = std::move(others);
  std::ranges::copy(functions, std::back_inserter(meaning.found));
}

}  // namespace tandem::resolve
