// What other files offer to a closed lookup: packages, partial types, global imports and
// extension functions.
#include "index/resolve/closed_lookup.h"
#include "index/resolve/distance.h"

namespace tandem::resolve {
namespace {

using binding::kNoScope;
using binding::kUnknown;
using binding::Scope;
using Kind = Value::Kind;
namespace space = binding::space;

constexpr size_t kMostParts = 64;
// From any receiver to the `T` of `T.let`.
constexpr Distance kToAnyType = kPerhaps - 1;

}  // namespace

bool ClosedLookup::IsTopLevelSomewhere(Resolver& resolver, const Unit& from,
                                       std::string_view name) {
  return !from.is_prelude() &&
         std::ranges::any_of(resolver.program_.DefinersOf(name, ""), [&](const Definer& definer) {
           return !definer.is_nested && CanReferTo(from.language(), definer.language);
         });
}

Meaning ClosedLookup::Undeclared(Resolver& resolver, const Unit& from, std::string_view path,
                                 bool is_outside) {
  if (is_outside && from.dialect().global_imports) {
    is_outside = !IsTopLevelSomewhere(resolver, from, path.substr(path.rfind('.') + 1));
  }
  return {.values = {{.kind = Kind::kGuess, .index = is_outside, .unit = &from, .name = path}},
          .open = !is_outside};
}

Meaning ClosedLookup::InPackage(Resolver& resolver, const Value& package, std::string_view name,
                                Spaces spaces) {
  const Unit& from = *package.unit;
  const std::string_view path = resolver.Join(package.name, ".", name);
  Meaning meaning;
  bool is_in_other_space = false;
  for (const Definer& definer : resolver.program_.DefinersOf(name, "")) {
    const bool is_private = definer.language == Language::kKotlin && !definer.exported;
    if (definer.is_nested || definer.space != package.name ||
        !CanReferTo(from.language(), definer.language) ||
        (is_private && definer.path != from.path())) {
      continue;
    }
    Denotation found{{definer.path, definer.offset}};
    if (definer.kind == SymbolKind::kNamespace) {
      if ((spaces & space::kQualifier) == 0) continue;
      meaning.values = {{.kind = Kind::kNamespace, .unit = &from, .name = path}};
    } else if (resolver.Load(found) && (found.declaration->spaces & spaces) == 0) {
      is_in_other_space = true;
      continue;
    }
    meaning.found.push_back(found);
  }
  meaning.rivals = meaning.values.empty() && meaning.found.size() > 1 &&
                   meaning.found.front().place.path != meaning.found.back().place.path;
  if (!meaning.found.empty() || is_in_other_space) return meaning;
  // The package may be misread for a variable, unless it is known to be none.
  const bool is_outside = package.Is(Kind::kNamespace) || package.index != 0;
  meaning = Undeclared(resolver, from, path, is_outside);
  const Values built_in =
      resolver.ValuesOf(resolver.LookInPrelude(from, name, spaces & space::kType));
  if (IsKnown(built_in) && (is_outside || (spaces & space::kValue) == 0)) meaning.values = built_in;
  return meaning;
}

std::vector<Denotation> ClosedLookup::PartsOf(Resolver& resolver, const Unit& unit, ScopeId id) {
  const Scope& scope = unit.bindings().scopes[id];
  std::vector<Denotation> parts;
  if (!scope.partial) return parts;
  const std::vector<Definer>& definers = resolver.program_.DefinersOf(scope.name, "");
  const auto own = std::ranges::find_if(definers, [&](const Definer& definer) {
    return definer.offset == scope.offset && definer.path == unit.path();
  });
  if (own == definers.end()) return parts;
  for (const Definer& definer : definers) {
    Denotation part{{definer.path, definer.offset}};
    if (definer.space != own->space || definer.kind != own->kind || !resolver.Load(part) ||
        !part.Is(Declaration::Kind::kType)) {
      continue;
    }
    const Scope& body = part.unit->bindings().scopes[part.declaration->body];
    const bool is_part =
        body.partial && body.type_parameters.size() == scope.type_parameters.size();
    if (is_part && (parts.size() < kMostParts || &definer == &*own)) parts.push_back(part);
  }
  return parts;
}

Value ClosedLookup::InstanceOf(Resolver& resolver, const Unit& unit, ScopeId scope) {
  const std::vector<Denotation> parts = PartsOf(resolver, unit, scope);
  if (parts.empty()) return {.kind = Kind::kInstance, .index = scope, .unit = &unit};
  return {.kind = Kind::kInstance, .index = parts[0].declaration->body, .unit = parts[0].unit};
}

std::vector<const Unit*> ClosedLookup::GlobalImporters() {
  std::vector<const Unit*> importers;
  if (!unit_.dialect().global_imports || unit_.is_prelude()) return importers;
  for (const std::string& path : resolver_.program_.GlobalImporters()) {
    if (const Unit* importer = resolver_.Open(path)) importers.push_back(importer);
  }
  std::ranges::stable_sort(importers, std::greater(), [&](const Unit* importer) {
    return std::ranges::mismatch(unit_.path(), importer->path()).in1 - unit_.path().begin();
  });
  return importers;
}

const std::vector<Denotation>& ClosedLookup::VisibleExtensions() {
  if (extensions_) return *extensions_;
  Meaning all;
  const auto add_from = [&](const Unit& unit, ScopeId id) {
    const Scope& scope = unit.bindings().scopes[id];
    Merge(all, resolver_.Denote(unit, unit.bindings().Find(id, use_.name), space::kExtension));
    Merge(all, Lent(unit, std::array{scope.shared, scope.receiver}, space::kExtension));
    Merge(all, Lent(unit, scope.wildcards, space::kExtension));
  };
  for (ScopeId id = use_.index; id != kNoScope; id = ScopeAt(id).parent) {
    if (ScopeAt(id).kind != Scope::Kind::kType) {
      add_from(unit_, id);
      continue;
    }
    Merge(all, resolver_.MembersOf(resolver_.InstancesIn(unit_, id), use_.name, space::kExtension));
  }
  for (const Unit* importer : GlobalImporters()) {
    add_from(*importer, importer->bindings().scopes[binding::kFileScope].exports);
  }
  Merge(all, resolver_.LookInPrelude(unit_, use_.name, space::kExtension));
  std::erase_if(all.found, [&](const Denotation& found) {
    const Spaces own = found.Is(Declaration::Kind::kFunction) ? space::kCallable : space::kValue;
    return found.declaration == nullptr || found.declaration->receiver == kUnknown ||
           (spaces_ & own) == 0;
  });
  return extensions_.emplace(std::move(all.found));
}

Meaning ClosedLookup::ExtensionsOf(const Values& receivers) {
  std::vector<std::pair<Distance, Denotation>> applicable;
  Distance nearest = kPerhaps;
  const Values bounded = Bounded(receivers);
  const bool is_known = !bounded.empty() && std::ranges::count(bounded, Value()) == 0;
  for (Denotation extension : VisibleExtensions()) {
    const Values wanted = resolver_.Evaluate(*extension.unit, extension.declaration->receiver);
    const Values bound = Bounded(wanted);
    const bool takes_any = IsKnown(wanted) && !IsKnown(bound);
    Distance distance = takes_any ? kToAnyType : DistanceOf(resolver_, receivers, bound);
    // A string or a number implements more interfaces than the prelude lists.
    if (distance == kUnlikely && bound.front().Is(Kind::kExternal)) distance = kPerhaps;
    if (distance > kPerhaps) continue;
    Arguments arguments;
    resolver_.Unify(wanted, receivers, arguments, 0);
    if (extension.arguments) std::ranges::copy(*extension.arguments, back_inserter(arguments));
    extension.arguments = std::make_shared<Arguments>(std::move(arguments));
    extension.doubtful = distance == kPerhaps || !is_known;
    Meaning alone{.found = {extension}};
    if (!Suits(alone)) continue;
    if (!extension.doubtful && !extension.is_built_in()) nearest = std::min(nearest, distance);
    applicable.emplace_back(distance, std::move(extension));
  }
  std::ranges::stable_sort(applicable, {}, [](const auto& each) { return each.first; });
  const bool has_hidden_bases = std::ranges::any_of(bounded, [&](const Value& receiver) {
    return !applicable.empty() && IsPartlyHidden(resolver_.Lineage(receiver));
  });
  Meaning meaning;
  for (auto& [distance, extension] : applicable) {
    const bool may_be_nearer =
        distance == kPerhaps && nearest != kExact && (has_hidden_bases || nearest == kToAnyType);
    const bool is_further = distance > nearest && !may_be_nearer;
    if (nearest < kPerhaps && (is_further || extension.is_built_in())) continue;
    meaning.found.push_back(std::move(extension));
  }
  meaning.rivals = meaning.found.size() > 1;
  return meaning;
}

}  // namespace tandem::resolve
