// Works out the values of expressions and of declarations.
#include "index/resolve/closed_lookup.h"
#include "index/resolve/distance.h"

namespace tandem::resolve {
namespace {

using binding::Expr;
using binding::kUnknown;
using binding::Op;
using Kind = Value::Kind;

// Each of these takes a parse of its file, and they rarely agree on a type.
constexpr size_t kMostFilesLoaded = 6;

Value Parameter(std::string_view name, Values bound) {
  return WithArguments({.kind = Kind::kParameter, .name = name}, {{{}, std::move(bound)}});
}

std::span<const std::string_view> TypeParametersOf(const Value& value) {
  if (value.Is(Kind::kInstance)) return ScopeOf(value).type_parameters;
  if (value.Is(Kind::kFunction)) {
    return FunctionOf(value).type_parameters;
  }
  return {};
}

Arguments Paired(std::span<const std::string_view> names, const std::vector<Values>& types) {
  Arguments arguments;
  for (size_t i = 0; i < std::min(names.size(), types.size()); ++i) {
    arguments.push_back({names[i], types[i]});
  }
  return arguments;
}

Value Applied(const Value& generic, const std::vector<Values>& types) {
  Arguments arguments = Paired(TypeParametersOf(generic), types);
  if (generic.arguments != nullptr) std::ranges::copy(*generic.arguments, back_inserter(arguments));
  return WithArguments(generic, std::move(arguments));
}

Value WithNamed(const Value& type, Arguments named) {
  if (named.empty()) return type;
  if (type.arguments != nullptr) std::ranges::copy(*type.arguments, back_inserter(named));
  return WithArguments(type, std::move(named));
}

void FillDefaults(Resolver& resolver, Value& instance) {
  if (!instance.Is(Kind::kInstance)) return;
  const binding::Scope& scope = ScopeOf(instance);
  if (scope.type_defaults.empty()) return;
  Arguments arguments = instance.arguments == nullptr ? Arguments() : *instance.arguments;
  const size_t given = arguments.size();
  for (size_t i = 0; i < scope.type_defaults.size(); ++i) {
    const std::string_view name = scope.type_parameters[i];
    if (scope.type_defaults[i] == kUnknown || FindArgument(arguments, name) != nullptr) continue;
    arguments.push_back(
        {name, Substitute(resolver.Evaluate(*instance.unit, scope.type_defaults[i]), &arguments)});
  }
  if (arguments.size() > given) instance = WithArguments(instance, std::move(arguments));
}

Values Narrow(Resolver& resolver, const Values& declared, const Values& proved) {
  if (!IsKnown(proved)) return declared;
  const auto derives = [&](const Value& heir, const Value& base) {
    return std::ranges::any_of(resolver.Lineage(heir),
                               [&](auto& each) { return each.IsSameType(base); });
  };
  const Values before = Bounded(declared);
  Values narrowed;
  for (const Value& type : Bounded(proved)) {
    // What is already of that type keeps what more is known of it.
    Values kept = before;
    std::erase_if(kept, [&](const Value& each) { return !derives(each, type); });
    // A shape only adds to what the thing was.
    const bool is_shape = type.Is(Kind::kInstance) && ScopeOf(type).name.empty();
    // So does a library's interface.
    const bool is_foreign = (type.Is(Kind::kExternal) || type.Is(Kind::kInstance)) &&
                            type.unit->dialect().closed_world &&
                            (type.Is(Kind::kExternal) || type.unit->is_prelude());
    if (kept.empty() && (is_shape || (is_foreign && std::ranges::none_of(before, IsRootType))))
      Include(narrowed, before);
    Include(narrowed, kept.empty() ? Values{type} : kept);
  }
  return narrowed;
}

// Either kind of quotes spells the same string.
bool IsSameLiteral(std::string_view a, std::string_view b) {
  const auto bare = [](std::string_view literal) {
    const bool is_quoted = literal.size() >= 2 && literal.front() == literal.back() &&
                           std::string_view("'\"`").find(literal.front()) != literal.npos;
    return is_quoted ? literal.substr(1, literal.size() - 2) : literal;
  };
  return bare(a) == bare(b);
}

}  // namespace

Values Resolver::Evaluate(const Unit& unit, ExprId expr) {
  if (expr == kUnknown) return Unknown();
  const Descent descent(*this);
  if (!descent) return Unknown();
  const std::pair key(&unit, expr);
  if (const auto [known, is_new] = values_.try_emplace(key); !is_new) return known->second;
  Values values = Compute(unit, expr);
  return values_[key] = std::move(values);
}

Values Resolver::Compute(const Unit& unit, ExprId id) {
  const binding::Bindings& bindings = unit.bindings();
  const Expr& expr = bindings.exprs[id];
  Values values;
  switch (expr.op) {
    case Op::kUnknown:
      return Unknown();
    case Op::kNothing:
      return {};
    case Op::kPlain:
      return {{.kind = Kind::kPlain, .name = expr.name}};
    case Op::kName:
    case Op::kMember:
    case Op::kBuiltin:
      return ValuesOf(Refer(unit, id, expr.spaces));
    case Op::kModule:
      return FindModule(unit, expr.name);
    case Op::kNamespace: {
      const bool is_own_folder = unit.dialect().packages_are_folders;
      return {
          {.kind = Kind::kNamespace,
           .unit = &unit,
           .name = is_own_folder ? spellings_.emplace_back(PackageOf(unit.file())) : expr.name}};
    }
    case Op::kSelf:
      return {Parameter(binding::kSelfType, InstancesIn(unit, expr.index))};
    case Op::kSuper:
      for (const Value& type : InstancesIn(unit, expr.index)) {
        if (type.Is(Kind::kInstance)) Include(values, BasesOf(type));
      }
      return values;
    case Op::kObject:
      return {{.kind = Kind::kInstance, .index = expr.index, .unit = &unit}};
    case Op::kFunction:
      return {{.kind = Kind::kFunction, .index = expr.index, .unit = &unit}};
    case Op::kCall:
      return EvaluateCall(unit, id, &binding::Function::result);
    case Op::kGuarded:
      return EvaluateCall(unit, expr.operand, &binding::Function::guard);
    case Op::kNamed:
      return Evaluate(unit, expr.operand);
    case Op::kApply:
      return Apply(unit, expr);
    case Op::kInstanceOf:
      values = InstancesOf(Evaluate(unit, expr.operand));
      for (Value& value : values) FillDefaults(*this, value);
      return values;
    case Op::kNarrowed:
      return Narrow(*this, Evaluate(unit, expr.operand),
                    Evaluate(unit, bindings.ListOf(expr).front()));
    case Op::kTypeOf:
      return TypesOf(Evaluate(unit, expr.operand));
    case Op::kEither:
      for (const ExprId choice : bindings.ListOf(expr)) Include(values, Evaluate(unit, choice));
      return values;
    case Op::kFirstKnown:
      for (const ExprId choice : bindings.ListOf(expr)) {
        values = Evaluate(unit, choice);
        if (IsKnown(values)) break;
      }
      return values;
    case Op::kTuple: {
      Arguments items;
      for (const ExprId item : bindings.ListOf(expr)) items.push_back({{}, Evaluate(unit, item)});
      return {WithArguments({.kind = Kind::kTuple, .unit = &unit}, std::move(items))};
    }
    case Op::kItem:
      for (const Value& tuple : Bounded(Evaluate(unit, expr.operand))) {
        const bool has_item = tuple.Is(Kind::kTuple) && tuple.arguments != nullptr &&
                              expr.index < tuple.arguments->size();
        Include(values, has_item ? (*tuple.arguments)[expr.index].values : Unknown());
      }
      return values;
    case Op::kWhere:
    case Op::kUnless:
      return Discriminate(unit, expr);
    case Op::kArgument:
      return EvaluateArgument(unit, expr);
    case Op::kParameter:
    case Op::kResult:
      return EvaluatePart(unit, expr);
    case Op::kReceiver:
      return EvaluateReceiver(unit, expr);
  }
  return Unknown();
}

Values Resolver::ValuesOf(const Meaning& meaning) {
  Values values = meaning.values;
  if (values.empty() && (meaning.open || !meaning.outsiders.empty())) values = Unknown();
  std::vector<Denotation> found = meaning.found;
  size_t loaded = 0;
  std::erase_if(found, [&](Denotation& denotation) {
    if (denotation.declaration != nullptr) return denotation.is_import();
    if (meaning.values.empty() && (++loaded > kMostFilesLoaded || !Load(denotation))) {
      Include(values, Unknown());
    }
    return denotation.declaration == nullptr;
  });
  // A declared type outweighs what is assigned, unless it tells nothing.
  Values declared;
  const auto is_typed = [](const Denotation& denotation) {
    return denotation.declaration->kind == Declaration::Kind::kVariable &&
           denotation.declaration->type != kUnknown;
  };
  const bool typed_one_reaches =
      std::ranges::any_of(found, [&](auto& each) { return is_typed(each) && each.reaches; });
  for (const Denotation& denotation : found) {
    if (!is_typed(denotation) || (typed_one_reaches && !denotation.reaches)) continue;
    Include(declared, Substitute(Evaluate(*denotation.unit, denotation.declaration->type),
                                 denotation.arguments.get()));
  }
  Include(values, declared);
  for (const Denotation& denotation : found) {
    const Declaration::Kind kind = denotation.declaration->kind;
    const bool is_variable =
        kind == Declaration::Kind::kVariable || kind == Declaration::Kind::kAssignment;
    if (denotation.reaches && !(is_variable && IsKnown(declared))) {
      Include(values, Substitute(ValuesOf(denotation), denotation.arguments.get()));
    }
  }
  return values;
}

Values Resolver::ValuesOf(const Denotation& denotation) {
  const Unit& unit = *denotation.unit;
  const Declaration& declaration = *denotation.declaration;
  switch (declaration.kind) {
    case Declaration::Kind::kType:
      return TypesOf({ClosedLookup::InstanceOf(*this, unit, declaration.body)});
    case Declaration::Kind::kAlias:
      return TypesOf(Evaluate(unit, declaration.type));
    case Declaration::Kind::kTypeParameter:
      return TypesOf({Parameter(declaration.name, Evaluate(unit, declaration.type))});
    case Declaration::Kind::kNamespace:
      return {{.kind = Kind::kScope, .index = declaration.body, .unit = &unit}};
    default:
      return Evaluate(unit, declaration.value);
  }
}

Values Resolver::Apply(const Unit& unit, const Expr& expr) {
  std::vector<Values> types;
  // As in `Iterator<Item = T>`.
  Arguments named;
  for (const ExprId type : unit.bindings().ListOf(expr)) {
    const Expr& argument = unit.bindings().exprs[type];
    if (argument.op == Op::kNamed) named.push_back({argument.name, Evaluate(unit, type)});
    types.push_back(Evaluate(unit, type));
  }
  const Spaces spaces = unit.bindings().exprs[expr.operand].spaces;
  Meaning generic = Refer(unit, expr.operand, spaces);
  Values values;
  std::erase_if(generic.found, [&](Denotation& alias) {
    if (!Load(alias) || alias.declaration->kind != Declaration::Kind::kAlias ||
        alias.declaration->body == binding::kNoScope) {
      return false;
    }
    const Arguments arguments =
        Paired(alias.unit->bindings().scopes[alias.declaration->body].type_parameters, types);
    Include(values, Substitute(ValuesOf(alias), &arguments));
    return true;
  });
  for (const Value& value : ValuesOf(generic)) {
    if (value.level > 0 || value.Is(Kind::kGuess)) {
      // A library's generic type may be a smart pointer to one of ours.
      const bool may_wrap = value.Is(Kind::kExternal) && unit.dialect().has_traits;
      Include(values, may_wrap ? Value() : WithNamed(Applied(value, types), named));
      continue;
    }
    // Anything else takes type arguments only if it can be called with them.
    Values functions = Lineage(value);
    std::erase_if(functions, [](const Value& each) {
      return !each.Is(Kind::kFunction) || TypeParametersOf(each).empty();
    });
    if (functions.empty()) Include(values, value.Is(Kind::kFunction) ? value : Value());
    for (const Value& function : functions) Include(values, Applied(function, types));
  }
  return values;
}

Values Resolver::Discriminate(const Unit& unit, const Expr& expr) {
  std::vector<std::string_view> literals;
  for (const ExprId each : unit.bindings().ListOf(expr)) {
    const Values values = Evaluate(unit, each);
    if (values.size() != 1 || !values[0].Is(Kind::kPlain) || values[0].name.empty()) {
      if (expr.op == Op::kWhere) return Unknown();
    } else {
      literals.push_back(values[0].name);
    }
  }
  const auto passes = [&](const Value& tag) {
    if (!tag.Is(Kind::kPlain) || tag.name.empty()) return true;
    const auto is_tag = [&](std::string_view literal) { return IsSameLiteral(literal, tag.name); };
    return std::ranges::any_of(literals, is_tag) == (expr.op == Op::kWhere);
  };
  Values kept;
  for (const Value& value : Bounded(Evaluate(unit, expr.operand))) {
    const Values tags = ValuesOf(MembersOf(value, expr.name, binding::space::kValue));
    if (tags.empty() || std::ranges::any_of(tags, passes)) kept.push_back(value);
  }
  return kept;
}

}  // namespace tandem::resolve
