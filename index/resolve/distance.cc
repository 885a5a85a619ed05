#include "index/resolve/distance.h"

#include "index/binding/languages/c_names.h"

namespace tandem::resolve {
namespace {

using Kind = Value::Kind;

constexpr Distance kToRoot = 200;
constexpr int kDeepestArgument = 3;

bool IsOfPrelude(const Value& type) { return type.Is(Kind::kInstance) && type.unit->is_prelude(); }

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
  const bool by_name = (IsOfPrelude(a) && is_named(b)) || (IsOfPrelude(b) && is_named(a)) ||
                       (a.Is(Kind::kExternal) && b.Is(Kind::kExternal));
  return by_name && NameOf(a) == NameOf(b);
}

bool HasBuiltIn(const Values& lineage, std::string_view name) {
  return std::ranges::any_of(lineage, [&](auto& type) { return IsBuiltIn(type, name); });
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
  if (wanted.Is(Kind::kInstance) && !IsOfPrelude(wanted)) return kImpossible;
  if (!HasKind(lineage, Kind::kExternal) && std::ranges::none_of(lineage, IsOfPrelude)) {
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
  if (given.Is(Kind::kPlain) && (wanted.Is(Kind::kExternal) || IsOfPrelude(wanted)))
    return kPerhaps;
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

bool AreSameAt(const Values& a, const Values& b, bool if_unknown, int depth) {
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
    return AreSameAt(ours.values, theirs.values, true, depth + 1);
  });
}

}  // namespace

bool IsRootType(const Value& type) {
  return type.Is(Kind::kInstance) && type.unit->dialect().closed_world &&
         ScopeOf(type).name == "Object" && ScopeOf(type).bases.empty();
}

Distance DistanceOf(Resolver& resolver, const Values& given, const Values& wanted) {
  return Measure(resolver, given, wanted, 0);
}

Distance DistanceInCpp(Resolver& resolver, const Values& given, const Values& wanted) {
  return MeasureInCpp(resolver, given, wanted, 0);
}

bool AreSame(const Values& a, const Values& b, bool if_unknown) {
  return AreSameAt(a, b, if_unknown, 0);
}

bool IsBuiltIn(const Value& type, std::string_view name) {
  return IsOfPrelude(type) && NameOf(type) == name;
}

}  // namespace tandem::resolve
