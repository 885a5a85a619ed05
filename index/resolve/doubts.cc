// A use that does not resolve to a symbol may reach it all the same. c_doubts.cc has C and C++.
#include "index/resolve/judge.h"

namespace tandem::resolve {
namespace {

using binding::Expr;
using binding::kUnknown;
using binding::Op;
using binding::Role;
using binding::Scope;
using Kind = Value::Kind;

bool IsOurs(const Value& type) { return type.Is(Kind::kInstance) && !type.unit->is_prelude(); }

// An empty one for what is no instance.
const Scope& BodyOf(const Value& type) {
  static const Scope kNone;
  return type.Is(Kind::kInstance) ? ScopeOf(type) : kNone;
}

// Whether `found` was reached from inside a mixin, whose includer may have `member` from another.
bool MayBeMixedIn(Resolver& resolver, const Member& member, const Denotation& found) {
  const Values* receivers =
      found.arguments == nullptr ? nullptr : FindArgument(*found.arguments, binding::kSelfType);
  if (receivers == nullptr || !BodyOf(member.owner()).is_mixin || member.declaration->is_static ||
      found.declaration->is_static) {
    return false;
  }
  return std::ranges::any_of(Bounded(*receivers), [&](const Value& type) {
    return BodyOf(type).is_mixin &&
           Conforms(resolver, resolver.Lineage(type), member.owner()) == Kinship::kNone;
  });
}

// Whether a table has the symbol as a field, by `M.f = f`.
bool IsLentToTable(Resolver& resolver, const Symbol& symbol) {
  const Unit* home =
      symbol.document->language() == Language::kLua ? resolver.Open(symbol.path()) : nullptr;
  return home != nullptr && std::ranges::any_of(home->bindings().declarations, [&](auto& each) {
           return each.kind == Declaration::Kind::kImport && each.name == symbol.name() &&
                  home->bindings().scopes[each.scope].kind == Scope::Kind::kType;
         });
}

// Whether `member` may be what a receiver of a type from outside the workspace really has.
bool MayBeBehind(const Value& outsider, const Member& member) {
  if (member.declaration->kind != Declaration::Kind::kFunction && IsOurs(member.owner()) &&
      member.unit->dialect().embeds_bases) {
    return false;
  }
  if (member.unit->dialect().closed_world &&
      (member.declaration->is_static || member.declaration->name == binding::kConstructor ||
       member.declaration->kind == Declaration::Kind::kType)) {
    return false;
  }
  if (member.unit->dialect().reopens_types) {
    // The prelude names the built-in types, and a mixin may be put into any of them.
    const Scope& owner = BodyOf(member.owner());
    const binding::Bindings& prelude = Unit::Prelude(member.unit->language()).bindings();
    return owner.name.empty() || owner.is_mixin ||
           !prelude.Find(binding::kFileScope, owner.name).empty();
  }
  // It was added to a type that is not ours, such as a string.
  const binding::Scope& scope = member.scope();
  if (scope.extends != kUnknown &&
      (!IsOurs(member.owner()) || BodyOf(member.owner()).extends != kUnknown)) {
    return true;
  }
  // Any type can be made to adopt one of our traits.
  if (IsOurs(member.owner()) && BodyOf(member.owner()).is_contract) return true;
  if (member.unit->dialect().has_traits) {
    return !scope.bases.empty() && std::ranges::any_of(member.lineage, [&](const Value& trait) {
      return trait.IsSameType(outsider) ||
             (trait.Is(Kind::kExternal) && trait.name == outsider.name);
    });
  }
  // Any type may satisfy an interface that we cannot read.
  if (outsider.Is(Kind::kExternal) && member.unit->dialect().embeds_bases) return true;
  return std::ranges::any_of(member.lineage, [&](const Value& ancestor) {
    return ancestor.IsSameType(outsider) ||
           (outsider.Is(Kind::kExternal) && !ancestor.Is(Kind::kInstance) &&
            !ancestor.Is(Kind::kFunction));
  });
}

// Whether the receiver through which `found` was reached may be an instance of the member's type.
bool MayBeReceiver(Resolver& resolver, const Member& member, const Denotation& found) {
  const Values* receivers =
      found.arguments == nullptr ? nullptr : FindArgument(*found.arguments, binding::kSelfType);
  return receivers == nullptr || std::ranges::any_of(Bounded(*receivers), [&](const Value& type) {
           return Conforms(resolver, member.lineage, type) != Kinship::kNone;
         });
}

bool IsUnresolvedImport(Resolver& resolver, const Unit& unit, ExprId id) {
  const Op op = unit.bindings().exprs[id].op;
  if (op != Op::kName && op != Op::kMember) return op == Op::kModule;
  const Meaning meaning = resolver.MeaningOf(unit, id);
  return !meaning.found.empty() && std::ranges::all_of(meaning.found, &Denotation::is_import);
}

}  // namespace

bool Judge::MayReach(const Unit& unit, const Expr& use, const Meaning& meaning,
                     const Symbol& symbol) {
  // Java finds Kotlin's top level in classes that no file declares.
  if (unit.language() == Language::kJava && symbol.document->language() == Language::kKotlin &&
      symbol.definition().parent == Definition::kNoParent && use.op == Op::kMember &&
      !meaning.values.empty() && meaning.values.front().Is(Kind::kGuess)) {
    return symbol.definition().kind != SymbolKind::kClass || meaning.open;
  }
  const binding::Dialect& dialect = unit.dialect();
  const Definition& definition = symbol.definition();
  const Nesting nesting = NestingOf(symbol);
  if (dialect.globals != binding::Globals::kNone && dialect.spaces_of != nullptr &&
      (dialect.spaces_of(symbol.document->language(), definition.kind) & use.spaces) == 0) {
    return false;
  }
  if (dialect.reopens_types && use.op == Op::kName && use.index != binding::kFileScope &&
      nesting == Nesting::kMember && use.spaces == binding::space::kCallable) {
    // A top-level function is the last resort, which any ancestor that we miss would forestall.
    const auto is_free = [](const Denotation& found) { return found.arguments == nullptr; };
    if (std::ranges::all_of(meaning.found, is_free)) return true;
  }
  if (!meaning.open) return false;
  if (dialect.reopens_types && use.spaces == binding::space::kType) return true;
  if (dialect.has_absolute_names && use.op == Op::kMember) {
    // A namespace is only ever written out, so the form tells its names from a type's members.
    return (unit.bindings().exprs[use.operand].op == Op::kNamespace) !=
           (nesting == Nesting::kMember);
  }
  const bool is_lua_local =
      unit.language() == Language::kLua && definition.visibility == Visibility::kPrivate;
  if (is_lua_local && use.op == Op::kName && meaning.found.empty()) return false;
  if (nesting == Nesting::kLocal) return use.op == Op::kName && unit.path() == symbol.path();
  if (nesting == Nesting::kMember) {
    const bool needs_receiver =
        definition.kind == SymbolKind::kMethod || definition.kind == SymbolKind::kProperty;
    return use.op != Op::kName || !needs_receiver || dialect.implicit_receiver;
  }
  if (use.role != Role::kPlain && use.role != Role::kMention) return false;
  if (use.op != Op::kMember) return true;
  const Expr& holder = unit.bindings().exprs[use.operand];
  const bool is_global_object =
      holder.name == "window" || holder.name == "globalThis" || holder.name == "global";
  if (holder.op == Op::kName && is_global_object && dialect.modules_are_values) return true;
  // It is a member of something that may be a module.
  const bool is_exported = definition.exported || !dialect.submodule_separator.empty() ||
                           IsLentToTable(resolver_, symbol);
  return std::ranges::any_of(resolver_.Evaluate(unit, use.operand), [&](const Value& receiver) {
    if (receiver.Is(Kind::kUnknown)) {
      return (dialect.modules_are_values && is_exported) ||
             IsUnresolvedImport(resolver_, unit, use.operand);
    }
    if (receiver.Is(Kind::kInstance)) {
      const bool is_literal = ScopeOf(receiver).name.empty();
      return is_literal && dialect.modules_are_values && is_exported;
    }
    return receiver.Is(Kind::kModule) || receiver.Is(Kind::kNamespace) ||
           receiver.Is(Kind::kGuess) || receiver.Is(Kind::kScope);
  });
}

Verdict Judge::ThroughRelative(const Unit& unit, const Expr& use, const Meaning& meaning,
                               size_t candidate) {
  if (meaning.found.empty() && meaning.outsiders.empty()) return {};
  const std::optional<Member>& member = MemberOf(candidate);
  if (!member) return {};
  const binding::Dialect& dialect = unit.dialect();
  Verdict verdict;
  for (const Denotation& found : meaning.found) {
    const std::optional<Member> other = AsMember(resolver_, found);
    if (!other) continue;
    const Kinship above = Overrides(resolver_, *member, *other);
    Verdict::Kind kind = Verdict::Kind::kOther;
    if (dialect.has_method_families) {
      const Kinship kinship = std::max(above, Overrides(resolver_, *other, *member));
      if (kinship == Kinship::kDeclared && !other->unit->is_prelude() &&
          !member->declaration->is_static) {
        kind = Verdict::Kind::kProven;
      } else if (kinship != Kinship::kNone || ShareBase(resolver_, *member, *other)) {
        kind = Verdict::Kind::kPossible;
      }
    } else if (member->scope().is_contract &&
               Overrides(resolver_, *other, *member) == Kinship::kDeclared) {
      kind = Verdict::Kind::kProven;
    } else if (above != Kinship::kNone && unit.bindings().exprs[use.operand].op != Op::kSuper &&
               MayBeReceiver(resolver_, *member, found)) {
      kind = Verdict::Kind::kPossible;
    }
    if (kind > verdict.kind) verdict = {kind, candidate, NameOf(*other)};
    if (verdict.kind == Verdict::Kind::kOther && MayBeMixedIn(resolver_, *member, found)) {
      verdict = {Verdict::Kind::kPossible, candidate};
    }
  }
  const auto may_be_behind = [&](const Value& outsider) { return MayBeBehind(outsider, *member); };
  if (verdict.kind == Verdict::Kind::kOther &&
      std::ranges::any_of(meaning.outsiders, may_be_behind)) {
    return {Verdict::Kind::kPossible, candidate};
  }
  return verdict;
}

}  // namespace tandem::resolve
