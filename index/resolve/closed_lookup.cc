#include "index/resolve/closed_lookup.h"

#include "index/resolve/overloads.h"
#include "protocol/base/strings.h"

namespace tandem::resolve {
namespace {

using binding::Expr;
using binding::kNoScope;
using binding::kUnknown;
using binding::Op;
using binding::Scope;
using Kind = Value::Kind;
namespace space = binding::space;

bool AreBuiltIn(const Meaning& meaning) {
  return std::ranges::all_of(meaning.found, &Denotation::is_built_in);
}

bool IsMember(const Denotation& denotation) {
  return denotation.declaration != nullptr && !denotation.Is(Declaration::Kind::kType) &&
         denotation.scope().kind == Scope::Kind::kType;
}

bool IsNamedAfterItsType(const Denotation& variable) {
  if (!variable.Is(Declaration::Kind::kVariable)) return false;
  const std::vector<Expr>& exprs = variable.unit->bindings().exprs;
  return exprs[exprs[variable.declaration->type].operand].name == variable.declaration->name;
}

// By custom, Java and Kotlin write only types as `Math` is written.
bool ReadsAsType(std::string_view name) {
  return IsUpper(name.front()) && std::ranges::any_of(name, IsLower);
}

// By custom, C# starts an interface's name with an `I`.
bool MayLendVariable(const Value& base, std::string_view name) {
  if (base.unit == nullptr) return true;
  if (base.unit->language() != Language::kCSharp) return !ReadsAsType(name);
  const std::string_view type =
      base.Is(Kind::kInstance) ? ScopeOf(base).name : base.name.substr(base.name.rfind('.') + 1);
  return type.size() < 3 || type[0] != 'I' || !IsUpper(type[1]) || IsUpper(type[2]);
}

bool MayBeCallable(Resolver& resolver, const Values& values) {
  return std::ranges::any_of(Bounded(values), [&](const Value& value) {
    return std::ranges::any_of(resolver.Lineage(value), [&](const Value& ancestor) {
      return !ancestor.Is(Kind::kInstance) ||
             !resolver.OwnMembers(ancestor, "invoke", space::kAny).empty();
    });
  });
}

}  // namespace

Meaning ClosedLookup::Of(Resolver& resolver, const Unit& unit, const Expr& use, Spaces spaces) {
  const auto look = [&](Spaces in) {
    ClosedLookup lookup(resolver, unit, use, in);
    return use.op == Op::kName ? lookup.OfName()
                               : lookup.OfMember(resolver.Evaluate(unit, use.operand));
  };
  Meaning meaning = look(spaces);
  if (meaning.found.empty() && use.call != kUnknown && (spaces & space::kCallable) != 0 &&
      unit.dialect().extension_functions) {
    Meaning variable = look(space::kValue);
    if (!variable.found.empty() && MayBeCallable(resolver, resolver.ValuesOf(variable))) {
      return variable;
    }
  }
  // A build may write a top-level variable, of one of the workspace's own types.
  if (use.op == Op::kName && unit.language() == Language::kKotlin &&
      (spaces & space::kValue) != 0 && !ReadsAsType(use.name)) {
    for (Value& value : meaning.values) {
      if (value.Is(Kind::kGuess)) value.index = 0;
    }
  }
  // Given `Color Color`, what follows the dot tells which of the two `Color.Red` starts with.
  if (use.op == Op::kName && use.operand != kUnknown && meaning.found.size() == 1 &&
      IsNamedAfterItsType(meaning.found[0])) {
    const Meaning members = resolver.MembersOf(
        resolver.ValuesOf(meaning), unit.bindings().exprs[use.operand].name, space::kAny);
    meaning.found[0].doubtful |= members.found.empty() && !members.open;
    if (!members.found.empty() && members.found[0].declaration->is_static) {
      meaning = look(space::kType);
    }
  }
  for (const Denotation& type : std::vector(meaning.found)) {
    if (!type.Is(Declaration::Kind::kType)) continue;
    const std::vector<Denotation> parts = PartsOf(resolver, *type.unit, type.declaration->body);
    Merge(meaning, {.found = parts});
    meaning.rivals &= parts.size() < meaning.found.size();
  }
  return meaning;
}

Meaning ClosedLookup::OfName() {
  // Locals come before the members of any receiver.
  std::vector<ExprId> receivers;
  for (ScopeId id = use_.index; id != kNoScope; id = ScopeAt(id).parent) {
    const Scope& scope = ScopeAt(id);
    if (scope.kind == Scope::Kind::kBlock || scope.kind == Scope::Kind::kFunction) {
      if (Accept(Locals(id))) return accepted_;
      if (scope.receiver != kUnknown && !NamesOnlyTypes()) receivers.push_back(scope.receiver);
      continue;
    }
    for (const ExprId receiver : std::exchange(receivers, {})) {
      if (AcceptMemberOf(resolver_.Evaluate(unit_, receiver), true)) return accepted_;
    }
    if (scope.kind == Scope::Kind::kType ? AcceptMemberOf(resolver_.InstancesIn(unit_, id), false)
                                         : AcceptInNamespace(unit_, id)) {
      return accepted_;
    }
  }
  for (const Unit* importer : GlobalImporters()) {
    if (AcceptInNamespace(*importer, importer->bindings().scopes[binding::kFileScope].exports)) {
      return accepted_;
    }
  }
  Meaning meaning = std::move(fallback_);
  if (meaning.found.empty()) {
    meaning = resolver_.LookInPrelude(unit_, use_.name, spaces_);
    if (meaning.found.size() > 1) Suits(meaning);
  }
  if (!meaning.found.empty()) {
    meaning.open |= lent_is_unknown_ && AreBuiltIn(meaning) && use_.call != kUnknown;
    return meaning;
  }
  meaning = Undeclared(resolver_, unit_, use_.name, !open_);
  meaning.outsiders = hidden_;
  // It may be a member that a library's class declares, with any type.
  if (std::ranges::any_of(hidden_, [&](auto& base) { return MayLendVariable(base, use_.name); })) {
    meaning.values.front().index = 0;
  }
  return meaning;
}

Meaning ClosedLookup::OfMember(const Values& receivers) {
  Meaning members = resolver_.MembersOf(receivers, use_.name, spaces_);
  const bool suits = Suits(members);
  if (use_.index == kNoScope || !unit_.dialect().extension_functions || NamesOnlyTypes() ||
      (suits && !AreBuiltIn(members))) {
    return members;
  }
  Meaning extensions = ExtensionsOf(receivers);
  if (extensions.found.empty()) {
    // A project's settings may import what no file does.
    members.open |= members.found.empty() && unit_.dialect().global_imports &&
                    VisibleExtensions().empty() && use_.call != kUnknown &&
                    IsTopLevelSomewhere(resolver_, unit_, use_.name);
    return members;
  }
  if (suits && AreBuiltIn(extensions)) return members;
  if (!extensions.found.front().doubtful) return extensions;
  members.Include(extensions);
  return members;
}

Meaning ClosedLookup::Locals(ScopeId id) {
  binding::Bindings::Declarations seen;
  for (const Declaration* each : unit_.bindings().Find(id, use_.name)) {
    if (each->from > use_.offset || (each->spaces & spaces_) == 0) continue;
    // Of the variables of one name in a block, the last hides the others.
    if (each->kind == Declaration::Kind::kVariable) seen.clear();
    seen.push_back(each);
  }
  return resolver_.Denote(unit_, seen, spaces_);
}

Meaning ClosedLookup::Lent(const Unit& unit, std::span<const ExprId> lenders, Spaces spaces) {
  Meaning meaning;
  for (const ExprId lender : lenders) {
    for (const Value& value : resolver_.Evaluate(unit, lender)) {
      meaning.open |= value.Is(Kind::kUnknown);
      Merge(meaning, resolver_.MembersOf(value, use_.name, spaces));
    }
  }
  return meaning;
}

bool ClosedLookup::Suits(Meaning& meaning) {
  // The prelude has one type for both `Task` and `Task<T>`.
  const bool is_alone = meaning.found.size() == 1;
  const auto misfits = [&](const Denotation& found) {
    return use_.type_arguments != binding::kAnyCount && found.Is(Declaration::Kind::kType) &&
           !(found.is_built_in() && is_alone) &&
           found.unit->bindings().scopes[found.declaration->body].type_parameters.size() !=
               use_.type_arguments;
  };
  if (std::erase_if(meaning.found, misfits) > 0) meaning.rivals &= meaning.found.size() > 1;
  if (use_.call == kUnknown || meaning.found.empty()) return !meaning.found.empty();
  Values functions;
  for (const Denotation& found : meaning.found) {
    if (found.is_import()) continue;
    if (!found.Is(Declaration::Kind::kFunction)) return true;
    Include(functions, Substitute(resolver_.ValuesOf(found), found.arguments.get()));
  }
  return functions.empty() || Choose(resolver_, functions, Call(unit_, use_.call)).fits;
}

bool ClosedLookup::Accept(Meaning meaning) {
  const bool suits = Suits(meaning);
  if (meaning.found.empty()) {
    open_ |= meaning.open;
    return false;
  }
  if (!suits && AreBuiltIn(meaning)) return false;
  const bool is_unsure = use_.call != kUnknown && !NamesOnlyTypes() && !unit_.is_prelude() &&
                         std::ranges::all_of(meaning.found, [](const Denotation& found) {
                           return found.is_built_in() || found.is_import() || found.doubtful;
                         });
  if (!suits || is_unsure) {
    if (fallback_.found.empty() || (suits && !may_be_fallback_)) fallback_ = std::move(meaning);
    may_be_fallback_ |= suits;
    return false;
  }
  // Libraries' classes have many common properties, and few of our methods.
  const bool may_be_hidden = std::ranges::any_of(meaning.found, IsMember) &&
                             (use_.call == kUnknown ? lent_is_hidden_ : lent_is_unknown_);
  if (may_be_fallback_) Merge(meaning, fallback_);
  for (Denotation& found : meaning.found) found.doubtful |= may_be_fallback_ || may_be_hidden;
  meaning.open |= lent_is_unknown_ && may_be_hidden;
  accepted_ = std::move(meaning);
  return true;
}

bool ClosedLookup::AcceptMemberOf(const Values& receivers, bool is_lent) {
  if (receivers.empty()) return false;
  // A smart cast that was not followed may have given it more members.
  open_ |= is_lent;
  // Most lambdas have no receiver.
  if (!IsKnown(receivers)) return false;
  if (Meaning member = OfMember(receivers); !member.found.empty() && Accept(std::move(member))) {
    return true;
  }
  if (NamesOnlyTypes()) return false;
  for (const Value& receiver : Bounded(receivers)) {
    for (const Value& base : resolver_.Lineage(receiver)) {
      if (base.Is(Kind::kFunction) || (base.Is(Kind::kInstance) && !base.unit->is_prelude())) {
        continue;
      }
      open_ |= base.Is(Kind::kUnknown);
      if (!base.Is(Kind::kUnknown)) Include(hidden_, base);
      lent_is_hidden_ |= is_lent && !base.Is(Kind::kInstance);
    }
    lent_is_unknown_ |= is_lent && receiver.Is(Kind::kUnknown);
  }
  return false;
}

// The scope's own names, then those from the namespace's other files, then those that it imports.
bool ClosedLookup::AcceptInNamespace(const Unit& unit, ScopeId id) {
  const Scope& scope = unit.bindings().scopes[id];
  const std::span<const ExprId> shared(&scope.shared, scope.shared == kUnknown ? 0 : 1);
  Meaning own = resolver_.Denote(unit, unit.bindings().Find(id, use_.name), spaces_);
  const bool may_have_overloads =
      use_.call != kUnknown && !own.found.empty() && own.found[0].Is(Declaration::Kind::kFunction);
  if (may_have_overloads) Merge(own, Lent(unit, shared, spaces_));
  return Accept(std::move(own)) || Accept(Lent(unit, shared, spaces_)) ||
         Accept(Lent(unit, scope.wildcards, spaces_));
}

void ClosedLookup::Merge(Meaning& meaning, Meaning more) {
  std::erase_if(more.found, [&](const Denotation& denotation) {
    return std::ranges::any_of(meaning.found, [&](const Denotation& earlier) {
      return earlier.place == denotation.place && earlier.declaration == denotation.declaration;
    });
  });
  if (!more.found.empty()) meaning.Include(more);
}

}  // namespace tandem::resolve
