// Looks names up in other files: through imports, and in packages that many files share.
#include "index/resolve/closed_lookup.h"

namespace tandem::resolve {
namespace {

using Kind = Value::Kind;

// Saves parsing most of the files behind a long list of `export *`.
bool MayExport(const Unit& unit, std::string_view name) {
  const std::string& text = unit.file().document->text();
  // A crate's root also has the macros that its other files export.
  if (unit.language() == Language::kRust && NameOfFile(unit.path()) == "lib.rs") return true;
  return text.find(name) != std::string::npos || name.starts_with('<') || name == "default" ||
         std::ranges::any_of(unit.file().outline->imports, [&](const Import& import) {
           return import.name.empty() || import.name.In(text) == "*";
         });
}

bool IsSeenFrom(const Unit& from, const Definer& definer) {
  if (!CanReferTo(from.language(), definer.language)) return false;
  // Only a plain script, which is no module, declares globals.
  return !IsScript(definer.language) || !definer.in_module;
}

bool IsIn(const Definer& definer, std::string_view space) {
  if (definer.kind == SymbolKind::kImpl) return false;
  // A Ruby class is also the namespace of its constants.
  const bool is_constant = definer.language == Language::kRuby &&
                           definer.kind != SymbolKind::kMethod &&
                           definer.kind != SymbolKind::kProperty;
  return (!definer.is_nested || is_constant) && definer.space == space;
}

}  // namespace

std::string_view Resolver::Join(std::string_view outer, std::string_view separator,
                                std::string_view inner) {
  const bool needs_none = outer.empty() || outer.ends_with(separator);
  return spellings_.emplace_back(fmt::format("{}{}{}", outer, needs_none ? "" : separator, inner));
}

Values Resolver::FindModule(const Unit& from, std::string_view specifier) {
  const Module& module = program_.modules().Find(from.path(), from.language(), specifier);
  if (module.external) {
    return {{.kind = Kind::kExternal, .level = 1, .unit = &from, .name = specifier}};
  }
  if (!module.found()) return Unknown();
  if (!from.dialect().packages_are_folders) {
    return {{.kind = Kind::kModule, .unit = &from, .module = &module, .name = specifier}};
  }
  for (const std::string& path : module.files) {
    const Unit* unit = Open(path);
    const std::string package = unit == nullptr ? "" : PackageOf(unit->file());
    if (package.empty() || package.ends_with("_test") || package.ends_with("/main")) continue;
    return {{.kind = Kind::kNamespace, .unit = &from, .name = spellings_.emplace_back(package)}};
  }
  return Unknown();
}

Meaning Resolver::LookInModule(const Value& module, std::string_view name, Spaces spaces) {
  Meaning meaning;
  for (const std::string& path : module.module->files) {
    const Unit* unit = Open(path);
    meaning.open |= unit == nullptr;
    if (unit == nullptr || !MayExport(*unit, name)) continue;
    const ScopeId exports = unit->bindings().scopes[binding::kFileScope].exports;
    const ScopeId scope = exports == binding::kNoScope ? binding::kFileScope : exports;
    meaning.Include(name == binding::kModuleValue
                        ? Denote(*unit, unit->bindings().Find(scope, name), spaces)
                        : LookInScope(*unit, scope, name, spaces));
  }
  // What a Lua file returns is all that it gives.
  const bool is_replaced = module.unit->language() == Language::kLua && !meaning.found.empty();
  if (name == binding::kModuleValue && !is_replaced) Include(meaning.values, module);
  // `from . import a` in a package's own file leads back to itself before it finds the module.
  const bool is_settled = !meaning.values.empty() || !meaning.outsiders.empty() ||
                          !std::ranges::all_of(meaning.found, &Denotation::is_import);
  if (is_settled) return meaning;
  if (name == "default") return LookInModule(module, binding::kModuleValue, spaces);
  const std::string_view separator = module.unit->dialect().submodule_separator;
  if (!separator.empty()) {
    Values inner = FindModule(*module.unit, Join(module.name, separator, name));
    if (inner.front().Is(Kind::kModule)) return {.found = meaning.found, .values = inner};
  }
  meaning.open = true;
  return meaning;
}

Meaning Resolver::LookInNamespace(const Value& space, std::string_view name, Spaces spaces) {
  const Unit& from = *space.unit;
  const binding::Dialect& dialect = from.dialect();
  if (from.is_prelude()) return {};
  if (dialect.closed_world) return ClosedLookup::InPackage(*this, space, name, spaces);
  if (IsCFamily(from.language())) return LookInCNamespace(space, name, spaces);
  const std::string_view folder = dialect.packages_are_folders ? ParentOf(space.name) : "";
  std::vector<const Definer*> definers;
  for (const Definer& definer : program_.DefinersOf(name, folder)) {
    if (!IsIn(definer, space.name) || !IsSeenFrom(from, definer)) continue;
    if (definer.language == Language::kLua) {
      // An outline does not tell a global from a local or from a field of what the file returns.
      Denotation global{{definer.path, definer.offset}};
      if (!definer.exported || !Load(global) || global.declaration->scope != binding::kFileScope)
        continue;
    }
    if (dialect.spaces_of == nullptr ||
        (dialect.spaces_of(definer.language, definer.kind) & spaces) != 0) {
      definers.push_back(&definer);
    }
  }
  Meaning meaning;
  const Value inner{.kind = Kind::kNamespace, .unit = &from, .name = Join(space.name, ".", name)};
  const auto is_namespace = [](const Definer* definer) {
    return definer->kind == SymbolKind::kNamespace;
  };
  if (dialect.reopens_types && !definers.empty() &&
      (is_namespace(definers[0]) || definers[0]->kind == SymbolKind::kClass)) {
    // The first part stands for the whole.
    meaning.values = ValuesOf(Meaning{.found = {{{definers[0]->path, definers[0]->offset}}}});
  } else if (!definers.empty() && std::ranges::all_of(definers, is_namespace)) {
    meaning.values = {inner};
  } else if (definers.size() > 1 && !dialect.has_variants) {
    // Conditions choose among those of one file, so any of them may be meant.
    meaning.rivals = definers.front()->path != definers.back()->path;
  }
  for (const Definer* definer : definers)
    meaning.found.push_back({{definer->path, definer->offset}});
  if (!definers.empty()) return meaning;

  meaning = LookInPrelude(from, name, spaces);
  if (!meaning.IsEmpty() && !space.name.empty() && space.Is(Kind::kNamespace)) {
    return {.values = ValuesOf(meaning), .outsiders = {space}};
  }
  // A global function or constant may be defined anywhere, even inside a function.
  if (dialect.has_absolute_names && space.Is(Kind::kNamespace) &&
      (spaces == binding::space::kType || !space.name.empty())) {
    return {.values = {{.kind = Kind::kExternal, .level = 1, .unit = &from, .name = inner.name}}};
  }
  return {.values = {{.kind = Kind::kGuess, .unit = &from, .name = inner.name}}, .open = true};
}

}  // namespace tandem::resolve
