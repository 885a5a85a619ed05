#include "index/resolve/hierarchy.h"

#include "index/resolve/distance.h"
#include "index/resolve/labels.h"
#include "index/resolve/overloads.h"

namespace tandem::resolve {
namespace {

using binding::Scope;
using Kind = Value::Kind;

// Properties are left out, since they may be optional.
std::vector<Denotation> MethodsRequiredBy(const Values& lineage) {
  std::vector<Denotation> methods;
  for (const Value& type : lineage) {
    if (!type.Is(Kind::kInstance)) continue;
    for (const Declaration& declaration : type.unit->bindings().declarations) {
      if (declaration.scope == type.index && declaration.kind == Declaration::Kind::kFunction) {
        methods.push_back({{}, type.unit, &declaration});
      }
    }
  }
  return methods;
}

// Whether the block that declares `member` is an `impl` of the trait that declares `base`.
bool Implements(Resolver& resolver, const Member& member, const Member& base) {
  const Scope& block = member.scope();
  if (block.extends == binding::kUnknown || block.bases.empty()) return false;
  return std::ranges::any_of(resolver.Evaluate(*member.unit, block.bases.front()),
                             [&](const Value& trait) { return trait.IsSameType(base.owner()); });
}

// Only as far as their outermost types go.
bool AreAlike(Resolver& resolver, const Denotation& a, ExprId in_a, const Denotation& b,
              ExprId in_b) {
  const Values ours = resolver.Evaluate(*a.unit, in_a);
  const Values theirs = resolver.Evaluate(*b.unit, in_b);
  if (ours.size() != 1 || theirs.size() != 1) return true;
  const auto is_named = [](const Value& type) {
    return type.Is(Kind::kInstance) && !ScopeOf(type).name.empty();
  };
  const auto is_vague = [&](const Value& type) {
    return type.Is(Kind::kUnknown) || type.Is(Kind::kParameter) ||
           (type.Is(Kind::kInstance) && !is_named(type));
  };
  if ((in_a == binding::kUnknown) != (in_b == binding::kUnknown)) return false;
  if (is_vague(ours[0]) || is_vague(theirs[0])) return true;
  return is_named(ours[0]) ? ours[0].IsSameType(theirs[0]) : ours[0].kind == theirs[0].kind;
}

bool HaveOneSignature(Resolver& resolver, const Denotation& a, const Denotation& b) {
  const binding::Function* ours = FunctionOf(a);
  const binding::Function* theirs = FunctionOf(b);
  return ours != nullptr && theirs != nullptr &&
         AreAlike(resolver, a, ours->result, b, theirs->result) &&
         std::ranges::equal(ours->parameters, theirs->parameters, [&](auto& x, auto& y) {
           return AreAlike(resolver, a, x.type, b, y.type);
         });
}

}  // namespace

std::optional<Member> AsMember(Resolver& resolver, Denotation denotation) {
  if (!resolver.Load(denotation)) return std::nullopt;
  if (denotation.scope().kind != Scope::Kind::kType) return std::nullopt;
  Member member{denotation.unit, denotation.declaration};
  for (const Value& owner : resolver.InstancesIn(*denotation.unit, denotation.declaration->scope)) {
    std::ranges::copy(resolver.Lineage(owner), std::back_inserter(member.lineage));
  }
  if (member.lineage.empty()) return std::nullopt;
  return member;
}

std::string NameOf(const Member& member) {
  const Value& owner = member.owner();
  const std::string_view type = owner.Is(Kind::kInstance) ? ScopeOf(owner).name : owner.name;
  return fmt::format("{}{}{}", type, type.empty() ? "" : ".", member.declaration->name);
}

Kinship Conforms(Resolver& resolver, const Values& lineage, const Value& base) {
  const Value& type = lineage.front();
  if (type.IsSameType(base) || IsRootType(base)) return Kinship::kDeclared;
  if (!base.Is(Kind::kInstance)) return Kinship::kNone;
  const bool structural = ScopeOf(base).structural;
  const bool is_implicit = base.unit->dialect().embeds_bases;
  if (std::ranges::any_of(lineage, [&](const Value& each) { return each.IsSameType(base); })) {
    return structural || !is_implicit ? Kinship::kDeclared : Kinship::kNone;
  }
  if (!structural || !type.Is(Kind::kInstance)) return Kinship::kNone;
  const Values demands = resolver.Lineage(base);
  const std::vector<Denotation> required = MethodsRequiredBy(demands);
  size_t met = 0;
  for (const Denotation& method : required) {
    const Meaning own =
        resolver.MembersOf(Values{type}, method.declaration->name, binding::space::kAny);
    if (own.found.empty() && IsPartlyHidden(lineage)) continue;
    if (own.found.empty() ||
        (is_implicit && !HaveOneSignature(resolver, own.found.front(), method))) {
      return Kinship::kNone;
    }
    ++met;
  }
  if (met == 0) return Kinship::kNone;
  const bool is_sure = is_implicit && met == required.size() && !IsPartlyHidden(demands);
  return is_sure ? Kinship::kDeclared : Kinship::kAlike;
}

Kinship Overrides(Resolver& resolver, const Member& member, const Member& base) {
  const Declaration& own = *member.declaration;
  if (own.name != base.declaration->name || own.name == binding::kConstructor ||
      own.is_static != base.declaration->is_static || member.owner().IsSameType(base.owner())) {
    return Kinship::kNone;
  }
  if (member.unit->dialect().has_traits) {
    return Implements(resolver, member, base) ? Kinship::kDeclared : Kinship::kNone;
  }
  if (member.unit->dialect().has_argument_labels &&
      !Replaces(resolver, {{}, member.unit, &own}, {{}, base.unit, base.declaration})) {
    return Kinship::kNone;
  }
  if (member.unit->dialect().overloads && own.kind == Declaration::Kind::kFunction) {
    const auto inherited = std::ranges::find_if(
        member.lineage, [&](const Value& each) { return each.IsSameType(base.owner()); });
    const ArgumentsPtr arguments =
        inherited == member.lineage.end() ? nullptr : inherited->arguments;
    if (!HaveSameParameters(resolver, {{}, member.unit, &own},
                            {{}, base.unit, base.declaration, arguments})) {
      return Kinship::kNone;
    }
  }
  if (member.unit->dialect().closed_world && (own.is_static || own.kind != base.declaration->kind ||
                                              own.kind == Declaration::Kind::kType)) {
    return Kinship::kNone;
  }
  const Kinship kinship = Conforms(resolver, member.lineage, base.owner());
  // A type that embeds this one may add what is missing.
  const bool may_be_lent =
      kinship == Kinship::kNone && member.unit->dialect().embeds_bases &&
      base.owner().Is(Kind::kInstance) && ScopeOf(base.owner()).structural &&
      HaveOneSignature(resolver, {{}, member.unit, &own}, {{}, base.unit, base.declaration});
  return may_be_lent ? Kinship::kAlike : kinship;
}

bool ShareBase(Resolver& resolver, const Member& a, const Member& b) {
  const std::string_view name = a.declaration->name;
  return name == b.declaration->name && !a.unit->dialect().embeds_bases &&
         std::ranges::any_of(a.lineage, [&](const Value& base) {
           return std::ranges::any_of(b.lineage,
                                      [&](auto& each) { return each.IsSameType(base); }) &&
                  !resolver.OwnMembers(base, name, binding::space::kAny).empty();
         });
}

}  // namespace tandem::resolve
