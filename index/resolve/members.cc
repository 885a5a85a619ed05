// Finds the members of values, through extensions and inheritance.
#include "index/resolve/closed_lookup.h"
#include "index/resolve/distance.h"
#include "index/resolve/labels.h"
#include "index/resolve/overloads.h"

namespace tandem::resolve {
namespace {

using binding::Extensions;
using binding::Scope;
using Kind = Value::Kind;

constexpr size_t kLongestLineage = 96;
constexpr size_t kMostExtendingFiles = 64;

bool MayDeclare(const Unit& unit, std::string_view member) {
  return member.starts_with('<') || unit.file().document->text().find(member) != std::string::npos;
}

// Where a type has a static and an instance member of one name, the receiver tells which.
void MatchLevel(const Value& receiver, std::vector<Denotation>& members) {
  const auto misfits = [&](const Denotation& member) {
    return member.declaration != nullptr && member.declaration->is_static != (receiver.level > 0);
  };
  if (members.empty()) return;
  // A plain name has no receiver to tell, and a call in a static method may be of either.
  const binding::Dialect& dialect = members.front().unit->dialect();
  const bool may_be_overloads = dialect.has_argument_labels
                                    ? receiver.level == 0 && FunctionOf(members.front()) != nullptr
                                    : dialect.overloads;
  if (!may_be_overloads && !std::ranges::all_of(members, misfits)) std::erase_if(members, misfits);
}

// A type's own member hides those that it has through traits. True if several blocks are left.
bool PreferInherent(std::vector<Denotation>& members) {
  const auto is_of_trait = [](const Denotation& member) {
    const Scope& scope = member.scope();
    return scope.extends != binding::kUnknown && !scope.bases.empty();
  };
  if (!std::ranges::all_of(members, is_of_trait)) std::erase_if(members, is_of_trait);
  return std::ranges::any_of(members, [&](const Denotation& member) {
    return member.unit != members[0].unit ||
           member.declaration->scope != members[0].declaration->scope;
  });
}

}  // namespace

Values Resolver::InstancesIn(const Unit& unit, ScopeId id) {
  const Scope& scope = unit.bindings().scopes[id];
  if (scope.extends != binding::kUnknown) {
    Values extended = Evaluate(unit, scope.extends);
    if (std::ranges::any_of(extended, [](auto& value) { return value.Is(Kind::kInstance); })) {
      return extended;
    }
  }
  Arguments own;
  for (const std::string_view name : scope.type_parameters) {
    const binding::Expr parameter{.index = scope.parent, .name = name};
    own.push_back({name, InstancesOf(ValuesOf(LookUp(unit, parameter, binding::space::kType)))});
  }
  return {WithArguments(ClosedLookup::InstanceOf(*this, unit, id), std::move(own))};
}

std::vector<const Unit*> Resolver::UnitsExtending(const Value& type, std::string_view member) {
  const Unit& home = *type.unit;
  if (home.dialect().reopens_types) return UnitsReopening(type, member);
  const std::string_view type_name = ScopeOf(type).name;
  const Extensions extensions = home.dialect().extensions;
  std::vector<const Unit*> units = {&home};
  const std::string_view sought = extensions == Extensions::kByTypeName ? type_name : member;
  // A trait's method would be taken for one of a built-in type that the prelude leaves out.
  const bool is_sealed = home.is_prelude() && !home.dialect().has_argument_labels;
  if (extensions == Extensions::kOwnFile || is_sealed || sought.empty() || type_name.empty() ||
      sought.starts_with('<')) {
    return units;
  }
  const bool in_folder = extensions == Extensions::kInFolder;
  for (const Definer& definer :
       program_.DefinersOf(sought, in_folder ? ParentOf(home.path()) : "")) {
    if (!CanReferTo(home.language(), definer.language) || units.size() > kMostExtendingFiles ||
        (in_folder && ParentOf(definer.path) != ParentOf(home.path())) ||
        (extensions != Extensions::kByTypeName && !definer.space.ends_with(type_name))) {
      continue;
    }
    const Unit* unit = Open(definer.path);
    // Only those that may matter count towards the limit.
    if (unit != nullptr && std::ranges::find(units, unit) == units.end() &&
        MayDeclare(*unit, member)) {
      units.push_back(unit);
    }
  }
  return units;
}

Values Resolver::PartsOf(const Value& type, std::string_view member) {
  Values parts = {type};
  for (const Denotation& partial : ClosedLookup::PartsOf(*this, *type.unit, type.index)) {
    Value part = type;
    part.unit = partial.unit;
    part.index = partial.declaration->body;
    Include(parts, part);
  }
  for (const Unit* unit : UnitsExtending(type, member)) {
    // `attr_writer :a` declares `a=`, and `@a` too.
    const std::string_view written =
        member.substr(0, member.find('=')).substr(member.starts_with('@') ? 1 : 0);
    if (!MayDeclare(*unit, written)) continue;
    const binding::Bindings& bindings = unit->bindings();
    for (const ScopeId id : bindings.extensions) {
      const Value part{.kind = Kind::kInstance, .level = type.level, .index = id, .unit = unit};
      const bool matters =
          member.empty() ? !bindings.scopes[id].bases.empty() : !bindings.Find(id, member).empty();
      // Evaluating what every other block extends would lead in circles.
      const std::string_view name = bindings.scopes[id].name;
      const bool is_of_other =
          !name.empty() && name != ScopeOf(type).name && (member.empty() || unit != type.unit);
      if (!matters || is_of_other || part.IsSameType(type)) continue;
      for (const Value& extended : Evaluate(*unit, bindings.scopes[id].extends)) {
        if (!extended.IsSameType(type)) continue;
        // The extension has names of its own for the type's parameters.
        Arguments arguments;
        Value instance = type;
        instance.level = extended.level;
        Unify(extended, instance, arguments, 0);
        if (type.arguments != nullptr) std::ranges::copy(*type.arguments, back_inserter(arguments));
        parts.push_back(WithArguments(part, std::move(arguments)));
        break;
      }
    }
  }
  return parts;
}

Values Resolver::BasesOf(const Value& type) {
  Values bases;
  for (const Value& part : PartsOf(type, {})) {
    for (const ExprId base : ScopeOf(part).bases) {
      Include(bases, Bounded(Substitute(Evaluate(*part.unit, base), part.arguments.get())));
    }
  }
  return bases;
}

Values Resolver::Lineage(const Value& type) {
  const Descent descent(*this);
  if (!descent) return {type, Value()};
  Values lineage;
  Values pending = {type};
  for (size_t steps = 0; !pending.empty() && steps < kLongestLineage; ++steps) {
    const Value next = std::move(pending.back());
    pending.pop_back();
    if (!lineage.empty() && next.IsSameType(type)) continue;
    const auto is_next = [&](const Value& earlier) { return earlier.IsSameType(next); };
    const bool is_embedded = next.Is(Kind::kInstance) && next.unit->dialect().embeds_bases;
    if (is_embedded && std::ranges::any_of(lineage, is_next)) continue;
    // A base that several share comes after them all.
    std::erase_if(lineage, is_next);
    lineage.push_back(next);
    if (!next.Is(Kind::kInstance)) continue;
    const Values bases = BasesOf(next);
    // What is embedded least deeply wins.
    pending.insert(next.unit->dialect().embeds_bases ? pending.begin() : pending.end(),
                   bases.rbegin(), bases.rend());
  }
  if (!pending.empty()) lineage.emplace_back();
  return lineage;
}

std::vector<Denotation> Resolver::OwnMembers(const Value& type, std::string_view name,
                                             Spaces spaces) {
  std::vector<Denotation> members;
  if (!type.Is(Kind::kInstance)) return members;
  for (const Value& part : PartsOf(type, name)) {
    Meaning own = Denote(*part.unit, part.unit->bindings().Find(part.index, name), spaces);
    for (Denotation& member : own.found) {
      if (!Load(member)) continue;
      member.arguments = part.arguments;
      members.push_back(std::move(member));
    }
  }
  return members;
}

Meaning Resolver::LookInType(const Value& type, const Value& receiver, std::string_view name,
                             Spaces spaces) {
  if (type.unit->dialect().reopens_types) return LookInOpenType(type, receiver, name, spaces);
  Meaning meaning;
  const bool is_closed = type.unit->dialect().closed_world;
  // False while further bases may add to what has been found.
  const auto look_in = [&](const Value& ancestor) {
    std::vector<Denotation> members = OwnMembers(ancestor, name, spaces);
    MatchLevel(receiver, members);
    if (type.unit->dialect().has_traits) meaning.rivals = PreferInherent(members);
    if (type.unit->dialect().has_argument_labels) return Inherit(*this, members, meaning);
    if (is_closed && ancestor.Is(Kind::kInstance) && name != binding::kConstructor &&
        (members.empty() || receiver.level > 0)) {
      Meaning companion = LookAroundScope(*ancestor.unit, ancestor.index, name, spaces);
      if (!companion.found.empty()) members = std::move(companion.found);
    }
    const bool overloads = type.unit->dialect().overloads && name != binding::kConstructor;
    std::erase_if(members, [&](const Denotation& member) {
      return overloads && std::ranges::any_of(meaning.found, [&](const Denotation& nearer) {
               return FunctionOf(member) == nullptr || HaveSameParameters(*this, nearer, member);
             });
    });
    std::ranges::copy(members, std::back_inserter(meaning.found));
    return !std::ranges::all_of(members, [&](const Denotation& member) {
      return member.Is(Declaration::Kind::kAssignment) ||
             (overloads && FunctionOf(member) != nullptr);
    });
  };
  Values lineage;
  if (!look_in(type) && !(is_closed && name == binding::kConstructor)) lineage = Lineage(type);
  for (size_t i = 1; i < lineage.size() && !look_in(lineage[i]);) ++i;

  Value self = receiver;
  self.level = 0;
  for (Denotation& member : meaning.found) {
    Arguments arguments = {{binding::kSelfType, {self}}};
    if (member.arguments != nullptr) std::ranges::copy(*member.arguments, back_inserter(arguments));
    member.arguments = std::make_shared<Arguments>(std::move(arguments));
  }
  if (!meaning.found.empty() || (is_closed && name == binding::kConstructor)) return meaning;
  for (const Value& ancestor : lineage) {
    // A module that was spread into an object.
    if (ancestor.Is(Kind::kModule)) meaning = LookInModule(ancestor, name, spaces);
    if (!meaning.found.empty()) return meaning;
  }
  // The prelude lists only the members that matter, but a subtype may have any.
  meaning.open = !type.unit->is_prelude();
  if (is_closed) {
    std::ranges::copy_if(lineage, back_inserter(meaning.outsiders), [](const Value& base) {
      return base.Is(Kind::kExternal) || (base.Is(Kind::kInstance) && base.unit->is_prelude());
    });
    if (type.unit->is_prelude()) meaning.outsiders = {type};
    meaning.open =
        meaning.outsiders.empty() || IsRootType(type) || std::ranges::count(lineage, Value()) > 0;
    return meaning;
  }
  // What a `Box` holds may have any, too.
  meaning.open |=
      type.unit->dialect().has_traits && std::ranges::any_of(lineage, [](auto& each) {
        return each.Is(Kind::kUnknown) || (each.Is(Kind::kInstance) && !each.unit->is_prelude());
      });
  for (const Value& ancestor : lineage) {
    if (ancestor.Is(Kind::kInstance) && ancestor.unit->is_prelude()) {
      meaning.outsiders.push_back(ancestor);
      break;
    }
  }
  return meaning;
}

Meaning Resolver::MembersOf(const Value& receiver, std::string_view name, Spaces spaces) {
  const Descent descent(*this);
  if (!descent) return {.open = true};
  switch (receiver.kind) {
    case Kind::kUnknown:
      return {.open = true};
    case Kind::kPlain:
      return {.outsiders = {receiver}};
    case Kind::kExternal: {
      if (receiver.level == 0) return {.outsiders = {receiver}};
      Values known = ValuesOf(LookInPrelude(*receiver.unit, name, spaces));
      if (!IsKnown(known)) {
        known = {{Kind::kExternal, 1, receiver.index + 1, receiver.unit, nullptr, name}};
      }
      // Only a trait can add to what is not ours.
      if (receiver.unit->dialect().has_traits) return {.values = known, .outsiders = {receiver}};
      // `os.path` is surely not ours, but a library's `g.db` may hold anything.
      return {.values = std::move(known), .open = receiver.index > 1};
    }
    case Kind::kModule:
      return LookInModule(receiver, name, spaces);
    case Kind::kNamespace:
    case Kind::kGuess:
      return LookInNamespace(receiver, name, spaces);
    case Kind::kScope: {
      const ScopeId exports = ScopeOf(receiver).exports;
      Meaning meaning = LookInScope(
          *receiver.unit, exports == binding::kNoScope ? receiver.index : exports, name, spaces);
      if (!meaning.IsEmpty()) return meaning;
      if (!receiver.unit->is_prelude()) return {.open = true};
      return {.values = {{Kind::kExternal, 1, 0, receiver.unit, nullptr, name}}};
    }
    case Kind::kInstance:
      return LookInType(receiver, receiver, name, spaces);
    case Kind::kFunction: {
      const Value type = InstancesOf({receiver}).front();
      return type.Is(Kind::kInstance) ? LookInType(type, receiver, name, spaces)
                                      : Meaning{.open = true};
    }
    case Kind::kTuple: {
      Values items;
      if (receiver.arguments != nullptr) {
        for (const Argument& item : *receiver.arguments) Include(items, item.values);
      }
      Values tuple = InstancesOf(
          ValuesOf(LookInPrelude(*receiver.unit, "__tuple", spaces | binding::space::kType)));
      if (!IsKnown(tuple)) return {.outsiders = {receiver}};
      return MembersOf(WithArguments(tuple.front(), {{"T", items}}), name, spaces);
    }
    case Kind::kParameter: {
      Meaning meaning;
      for (const Value& bound : Bounded({receiver})) {
        meaning.Include(bound.Is(Kind::kInstance) ? LookInType(bound, receiver, name, spaces)
                                                  : MembersOf(bound, name, spaces));
      }
      meaning.open |= meaning.IsEmpty();
      return meaning;
    }
  }
  return {.open = true};
}

Meaning Resolver::MembersOf(const Values& receivers, std::string_view name, Spaces spaces) {
  Meaning meaning{.open = receivers.empty()};
  bool any_lacks = false;
  for (const Value& receiver : receivers) {
    Meaning members = MembersOf(receiver, name, spaces);
    // Code that uses a member has ruled out the alternatives that lack it.
    const bool lacks = members.open && members.found.empty() && receiver.Is(Kind::kInstance);
    any_lacks |= lacks;
    members.open &= !lacks;
    meaning.Include(members);
  }
  meaning.open |= any_lacks && meaning.found.empty();
  return meaning;
}

}  // namespace tandem::resolve
