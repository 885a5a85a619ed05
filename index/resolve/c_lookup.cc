// Which of the definitions of a name a file of C or C++ means.
#include "index/resolve/resolver.h"

namespace tandem::resolve {
namespace {

namespace space = binding::space;
using Kind = Value::Kind;
using Definers = std::vector<const Definer*>;

constexpr int kDeepestArgument = 3;

Spaces SpacesOf(const Definer& definer, Language from) {
  if (definer.is_tag) return from == Language::kC ? space::kTag : space::kTag | space::kType;
  switch (definer.kind) {
    case SymbolKind::kMacro:
      return space::kMacro;
    case SymbolKind::kNamespace:
      return space::kQualifier;
    case SymbolKind::kFunction:
    case SymbolKind::kVariable:
    case SymbolKind::kConstant:
    case SymbolKind::kEnumMember:
      return space::kValue;
    default:
      return space::kType;
  }
}

template <class Test>
Definers Those(Definers definers, const Test& test) {
  std::erase_if(definers, [&](const Definer* definer) { return !test(*definer); });
  return definers;
}

bool SpanFiles(const Definers& definers) {
  return std::ranges::any_of(definers, [&](auto* each) { return each->path != definers[0]->path; });
}

bool AreAll(const Definers& definers, SymbolKind kind) {
  return std::ranges::all_of(definers, [&](auto* each) { return each->kind == kind; });
}

// `arch/x86`, for a header under `arch/x86/include`.
std::string_view PortOf(std::string_view header) {
  const size_t include = header.rfind("/include/");
  return header.substr(0, include == header.npos ? 0 : include);
}

// The dotted names of the namespaces that a value's type, and its type arguments, are declared in.
void AddNamespacesOf(const Value& value, int depth, std::vector<std::string_view>& names) {
  if (!value.Is(Kind::kInstance) || depth > kDeepestArgument) return;
  const binding::Bindings& bindings = value.unit->bindings();
  ScopeId scope = value.index;
  while (bindings.scopes[scope].shared == binding::kUnknown && scope != binding::kNoScope) {
    scope = bindings.scopes[scope].parent;
  }
  const std::string_view name = bindings.exprs[bindings.scopes[scope].shared].name;
  if (!value.unit->is_prelude() && std::ranges::find(names, name) == names.end()) {
    names.push_back(name);
  }
  for (const Argument& argument : value.arguments == nullptr ? Arguments() : *value.arguments) {
    for (const Value& each : argument.values) AddNamespacesOf(each, depth + 1, names);
  }
}

}  // namespace

IncludeWalk& Resolver::WalkFrom(const Unit& unit) {
  return walks_.try_emplace(&unit, program_, unit.path()).first->second;
}

// Conditions choose among those that are included, so any of them may be meant.
bool Resolver::KeepIncluded(const Unit& from, Definers& definers, bool& rivals) {
  IncludeWalk& walk = WalkFrom(from);
  const bool has_headers = !Those(definers, [](auto& each) { return IsHeader(each.path); }).empty();
  Definers seen = Those(definers, [&](const Definer& definer) {
    // Source files are seldom included, and it takes the whole walk to be sure that one is not.
    return (IsHeader(definer.path) || !has_headers || definer.path == from.path()) &&
           walk.Reaches(definer.path);
  });
  Definers ports = Those(definers, [&](const Definer& definer) {
    return IsHeader(definer.path) && !walk.Reaches(definer.path) && walk.MayReach(definer.path);
  });
  const Definers own_port = Those(ports, [&](const Definer& definer) {
    return !PortOf(definer.path).empty() && IsWithin(from.path(), PortOf(definer.path));
  });
  if (seen.empty() && ports.empty()) return false;
  std::ranges::copy(own_port.empty() ? ports : own_port, std::back_inserter(seen));
  rivals = own_port.empty() && !ports.empty() && SpanFiles(seen);
  definers = std::move(seen);
  return true;
}

bool Resolver::KeepVisible(const Unit& from, Definers& definers) {
  const bool overloads = from.dialect().overloads && AreAll(definers, SymbolKind::kFunction);
  const Definers own = Those(definers, [&](auto& each) { return each.path == from.path(); });
  if (!own.empty() && !overloads) {
    definers = own;
    return false;
  }
  // A lone function with linkage is the one, however its prototype gets here.
  const auto links = [](const Definer& definer) {
    return definer.exported && definer.kind == SymbolKind::kFunction;
  };
  if (!SpanFiles(definers) && links(*definers.front())) return false;
  bool rivals = false;
  // A header may rely on what its includer has included.
  const bool is_header = IsHeader(from.path());
  if (KeepIncluded(from, definers, rivals) ||
      (is_header && subject_ != nullptr && subject_ != &from &&
       KeepIncluded(*subject_, definers, rivals))) {
    return rivals;
  }
  // A tag needs only a forward declaration.
  definers = Those(definers, [&](const Definer& definer) {
    return links(definer) || (definer.is_tag && definer.exported) ||
           (is_header && IsHeader(definer.path));
  });
  return !overloads && SpanFiles(definers);
}

Meaning Resolver::LookInCNamespace(const Value& space, std::string_view name, Spaces spaces) {
  const Unit& from = *space.unit;
  if (spaces == space::kCallable) return {.open = true};
  const bool is_standard = space.name == "std";
  Definers definers;
  if (!is_standard || name == program_.focus()) {
    for (const Definer& definer : program_.DefinersOf(name, "")) {
      if (IsCFamily(definer.language) && !definer.is_nested && definer.space == space.name &&
          (SpacesOf(definer, from.language()) & spaces) != 0) {
        definers.push_back(&definer);
      }
    }
  }
  Meaning meaning;
  if (!definers.empty() && !AreAll(definers, SymbolKind::kNamespace)) {
    meaning.rivals = KeepVisible(from, definers);
  }
  const Value inner{.kind = definers.empty() ? Kind::kGuess : Kind::kNamespace,
                    .unit = &from,
                    .name = Join(space.name, ".", name)};
  if (AreAll(definers, SymbolKind::kNamespace)) meaning.values = {inner};
  // Thousands of files may open one namespace.
  if (inner.Is(Kind::kNamespace) && !meaning.values.empty() && name != program_.focus()) {
    definers.resize(1);
  }
  for (const Definer* definer : definers) {
    meaning.found.push_back({{definer->path, definer->offset}});
  }
  meaning.open = definers.empty();
  if (!meaning.open || !is_standard) return meaning;

  const Unit& prelude = Unit::Prelude(from.language());
  const auto& scopes = prelude.bindings().scopes;
  const ScopeId standard = std::ranges::find(scopes, "std", &binding::Scope::name) - scopes.begin();
  meaning = Denote(prelude, prelude.bindings().Find(standard, name), spaces);
  if (meaning.IsEmpty()) meaning.values = {{Kind::kExternal, 1, 0, &from, nullptr, name}};
  return meaning;
}

void Resolver::LookByArguments(const Unit& unit, const binding::Expr& name, Meaning& meaning) {
  const bool are_free_functions = std::ranges::all_of(meaning.found, [&](Denotation found) {
    return found.is_import() ||
           (Load(found) && found.declaration->kind == Declaration::Kind::kFunction &&
            found.declaration->spaces != space::kMacro &&
            found.scope().kind != binding::Scope::Kind::kType);
  });
  if (!are_free_functions) return;
  std::vector<std::string_view> namespaces;
  bool is_doubtful = false;
  for (const ExprId argument : unit.bindings().ListOf(unit.bindings().exprs[name.call])) {
    for (const Value& value : Bounded(Evaluate(unit, argument))) {
      is_doubtful |= value.Is(Kind::kUnknown);
      for (const Value& ancestor : Lineage(value)) AddNamespacesOf(ancestor, 0, namespaces);
    }
  }
  for (const std::string_view each : namespaces) {
    const Meaning more = LookInCNamespace({.kind = Kind::kNamespace, .unit = &unit, .name = each},
                                          name.name, space::kValue);
    for (const Denotation& found : more.found) {
      if (meaning.found.empty()) meaning = {};
      if (std::ranges::count(meaning.found, found.place, &Denotation::place) == 0) {
        meaning.found.push_back(found);
      }
    }
  }
  meaning.open |= is_doubtful;
}

}  // namespace tandem::resolve
