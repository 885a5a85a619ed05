// Finds the members of types that any file may reopen, and whose static side has mixins of its own,
// as Ruby's are.
#include "index/resolve/resolver.h"

namespace tandem::resolve {
namespace {

using Kind = Value::Kind;

// Beyond this a type is a mere namespace, whose parts seldom add more than constants.
constexpr size_t kMostParts = 32;

// Empty for a type without a name.
std::string_view FullNameOf(const Value& type) {
  if (!type.Is(Kind::kInstance)) return {};
  const binding::Bindings& bindings = type.unit->bindings();
  return bindings.exprs[bindings.scopes[type.index].shared].name;
}

}  // namespace

std::vector<const Unit*> Resolver::UnitsReopening(const Value& type, std::string_view member) {
  std::vector<const Unit*> units = {type.unit};
  const std::string_view full_name = FullNameOf(type);
  if (full_name.empty()) return units;
  const size_t dot = full_name.rfind('.');
  const std::string_view name = full_name.substr(dot + 1);
  const std::string_view outer = full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
  const auto add = [&](const Definer& definer) {
    const Unit* unit = definer.language == type.unit->language() ? Open(definer.path) : nullptr;
    if (unit != nullptr && std::ranges::count(units, unit) == 0) units.push_back(unit);
  };
  for (const Definer& definer : program_.DefinersOf(name, "")) {
    if (definer.space == outer && units.size() < kMostParts) add(definer);
  }
  if (member.empty() || member.starts_with('<') || member.starts_with('@')) return units;
  for (const Definer& definer : program_.DefinersOf(member, "")) {
    if (definer.space.ends_with(name)) add(definer);
  }
  return units;
}

bool Resolver::Gather(const Value& type, bool is_static, std::string_view name, Spaces spaces,
                      Meaning& meaning) {
  const Descent descent(*this);
  if (!descent) return true;
  const auto gather_mixins = [&](std::string_view how) {
    const std::vector<Denotation> mixins = OwnMembers(type, how, binding::space::kAny);
    // The last to be mixed in is the nearest.
    return std::any_of(mixins.rbegin(), mixins.rend(), [&](const Denotation& mixin) {
      return std::ranges::any_of(ValuesOf(mixin), [&](const Value& module) {
        return !module.IsSameType(type) &&
               std::ranges::any_of(Lineage(module), [&](const Value& each) {
                 return Gather(each, /*is_static=*/false, name, spaces, meaning);
               });
      });
    });
  };
  // What is prepended wraps the type's own method, so a call is one of both.
  const bool is_wrapped = !is_static && gather_mixins(binding::kPrependedMixin);
  const std::vector<Denotation> members = OwnMembers(type, name, spaces);
  bool is_settled = is_wrapped;
  for (const Denotation& member : members) {
    if (member.declaration->is_static != is_static) continue;
    is_settled |= member.declaration->kind != Declaration::Kind::kAssignment;
    meaning.found.push_back(member);
    // `module_function :f` makes a static method of an instance method.
    if (member.is_import()) Gather(type, /*is_static=*/false, name, spaces, meaning);
  }
  return is_settled || (is_static && gather_mixins(binding::kSingletonMixin));
}

Meaning Resolver::LookInOpenType(const Value& type, const Value& receiver, std::string_view name,
                                 Spaces spaces) {
  Meaning meaning;
  const auto look_in = [&](const Value& ancestor) {
    if (spaces != binding::space::kType)
      return Gather(ancestor, type.level > 0, name, spaces, meaning);
    if (FullNameOf(ancestor).empty()) return false;
    meaning = LookInNamespace(
        {.kind = Kind::kNamespace, .unit = ancestor.unit, .name = FullNameOf(ancestor)}, name,
        spaces);
    return !meaning.found.empty();
  };
  const bool is_settled = look_in(type);
  const Values lineage = is_settled ? Values() : Lineage(type);
  for (size_t i = 1; i < lineage.size() && !look_in(lineage[i]);) ++i;

  Value self = receiver;
  self.level = 0;
  if (meaning.found.empty() && name == "new" && type.level > 0) {
    return LookInOpenType(InstancesOf({type}).front(), self, "initialize", spaces);
  }
  if (meaning.found.empty()) return {.open = true};
  const auto arguments = std::make_shared<Arguments>(Arguments{{binding::kSelfType, {self}}});
  for (Denotation& member : meaning.found) member.arguments = arguments;
  return meaning;
}

}  // namespace tandem::resolve
