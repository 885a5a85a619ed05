// Looks names up through scopes and imports.
#include "index/resolve/closed_lookup.h"
#include "index/resolve/labels.h"

namespace tandem::resolve {
namespace {

using binding::Bindings;
using binding::Expr;
using binding::kNoScope;
using binding::kUnknown;
using binding::Op;
using binding::Scope;

// Of the assignments to one variable, only the last few are looked at.
constexpr size_t kMostDeclarations = 64;

Bindings::Declarations InSpaces(std::span<const Declaration* const> declarations, Spaces spaces) {
  Bindings::Declarations fitting;
  for (const Declaration* declaration : declarations) {
    if ((declaration->spaces & spaces) != 0) fitting.push_back(declaration);
  }
  return fitting;
}

// Marks the assignments that the use at `offset` cannot see: later ones, and replaced ones.
void FollowFlow(const Unit& unit, ScopeId scope, uint32_t offset, Meaning& meaning) {
  bool replaced = false;
  for (size_t i = meaning.found.size(); i-- > 0;) {
    Denotation& denotation = meaning.found[i];
    if (denotation.unit != &unit || denotation.declaration == nullptr) continue;
    const Declaration& declaration = *denotation.declaration;
    if (declaration.scope != scope) continue;
    denotation.reaches = !replaced && declaration.from <= offset;
    replaced |= denotation.reaches && offset < declaration.sure_until;
  }
}

bool HasOnlyFunctions(const Meaning& meaning) {
  return std::ranges::all_of(meaning.found, [](const Denotation& denotation) {
    return denotation.Is(Declaration::Kind::kFunction);
  });
}

// A library's type that the workspace extends is known by the first of those extensions.
Values ExtendedLibraryType(Resolver& resolver, Program& program, std::string_view name) {
  for (const Definer& definer : program.DefinersOf(name, "")) {
    const bool is_extension = definer.kind == SymbolKind::kImpl && definer.space.empty() &&
                              definer.language == Language::kSwift;
    const Unit* unit = is_extension ? resolver.Open(definer.path) : nullptr;
    if (unit == nullptr) continue;
    for (const ScopeId id : unit->bindings().extensions) {
      if (unit->bindings().scopes[id].offset != definer.offset) continue;
      return {{.kind = Value::Kind::kInstance, .level = 1, .index = id, .unit = unit}};
    }
  }
  return {};
}

}  // namespace

Meaning Resolver::Refer(const Unit& unit, ExprId id, Spaces spaces) {
  const Descent descent(*this);
  if (!descent) return {.open = true};
  const std::tuple key(&unit, id, spaces);
  if (const auto [known, is_new] = meanings_.try_emplace(key, Meaning{.open = true}); !is_new) {
    return known->second;
  }
  const Expr& expr = unit.bindings().exprs[id];
  Meaning meaning;
  if (unit.dialect().closed_world && (expr.op == Op::kName || expr.op == Op::kMember)) {
    meaning = ClosedLookup::Of(*this, unit, expr, spaces);
  } else if (expr.op == Op::kName) {
    meaning = LookUp(unit, expr, spaces);
  } else if (expr.op == Op::kMember) {
    const Values receivers = Evaluate(unit, expr.operand);
    meaning = MembersOf(receivers, expr.name, spaces);
    // A thing has one type in C, so types from several files are rival definitions.
    meaning.rivals |= IsCFamily(unit.language()) && receivers.size() > 1 &&
                      !meaning.found.empty() &&
                      meaning.found.front().place.path != meaning.found.back().place.path;
  } else if (expr.op == Op::kBuiltin) {
    meaning = LookInPrelude(unit, expr.name, spaces);
  } else {
    meaning.values = Evaluate(unit, id);
    meaning.open = !IsKnown(meaning.values);
  }
  if (unit.dialect().has_argument_labels) ChooseByLabels(*this, unit, expr, meaning);
  return meanings_[key] = meaning;
}

Meaning Resolver::Denote(const Unit& unit, std::span<const Declaration* const> declarations,
                         Spaces spaces) {
  Meaning meaning;
  for (size_t i = 0; i < declarations.size(); ++i) {
    const Declaration* declaration = declarations[i];
    const bool is_skipped = i > 0 && declarations.size() - i > kMostDeclarations &&
                            declaration->kind != Declaration::Kind::kFunction;
    if ((declaration->spaces & spaces) == 0 || is_skipped) continue;
    meaning.found.push_back({{unit.path(), declaration->offset}, &unit, declaration});
    if (declaration->kind != Declaration::Kind::kImport) continue;
    Meaning imported = Refer(unit, declaration->value, spaces);
    // The module has the name, but for something else: a type, where a value is wanted.
    if (imported.IsEmpty() && spaces != binding::space::kAny &&
        !Refer(unit, declaration->value, binding::space::kAny).IsEmpty()) {
      meaning.found.pop_back();
      continue;
    }
    meaning.Include(imported);
  }
  return meaning;
}

Meaning Resolver::LookUp(const Unit& unit, const Expr& name, Spaces spaces) {
  const Bindings& bindings = unit.bindings();
  const binding::Dialect& dialect = unit.dialect();
  // Whether the use runs later than the scope's own statements.
  bool is_deferred = false;
  bool is_doubtful = false;
  for (ScopeId id = name.index; id != kNoScope; id = bindings.scopes[id].parent) {
    const Scope& scope = bindings.scopes[id];
    const bool is_type = scope.kind == Scope::Kind::kType;
    Meaning meaning;
    if (is_type && dialect.implicit_receiver) {
      meaning = MembersOf(InstancesIn(unit, id), name.name, spaces);
      if (meaning.found.empty()) meaning = {};
    } else if (!is_type || (dialect.class_body_sees_members && !is_deferred)) {
      Bindings::Declarations declarations = InSpaces(bindings.Find(id, name.name), spaces);
      const auto is_later = [&](const Declaration* each) { return each->from > name.offset; };
      const bool all_later = std::ranges::all_of(declarations, is_later);
      if (all_later && (is_type || !dialect.late_binding)) declarations.clear();
      meaning = Denote(unit, declarations, spaces);
      if (!all_later && !is_deferred) FollowFlow(unit, id, name.offset, meaning);
    }
    const bool may_have_overloads =
        dialect.overloads && scope.shared != kUnknown && HasOnlyFunctions(meaning);
    if (meaning.IsEmpty() || may_have_overloads) {
      const Meaning around = LookAroundScope(unit, id, name.name, spaces);
      is_doubtful |= around.open;
      if (!around.IsEmpty()) meaning.Include(around);
    }
    if (!meaning.IsEmpty()) return meaning;
    is_deferred |= is_type || scope.kind == Scope::Kind::kFunction;
  }
  Meaning meaning = LookInPrelude(unit, name.name, spaces);
  meaning.open |= is_doubtful;
  if (meaning.IsEmpty() && dialect.has_argument_labels && !unit.is_prelude()) {
    meaning.values = ExtendedLibraryType(*this, program_, name.name);
  }
  if (!meaning.IsEmpty()) return meaning;
  return {.values = {{.kind = Value::Kind::kGuess, .unit = &unit, .name = name.name}},
          .open = true};
}

Meaning Resolver::LookInScope(const Unit& unit, ScopeId scope, std::string_view name,
                              Spaces spaces) {
  const Meaning own = Denote(unit, unit.bindings().Find(scope, name), spaces);
  return own.IsEmpty() ? LookAroundScope(unit, scope, name, spaces) : own;
}

// In the other files of the scope's package, and then in whatever lends it names. Open only if
// something that cannot be read may have lent this one.
Meaning Resolver::LookAroundScope(const Unit& unit, ScopeId id, std::string_view name,
                                  Spaces spaces) {
  const Scope& scope = unit.bindings().scopes[id];
  if (scope.shared == kUnknown && scope.wildcards.empty()) return {};
  const Descent descent(*this);
  if (!descent) return {.open = true};
  const std::tuple key(&unit, id, name, spaces);
  if (const auto [known, is_new] = lent_.try_emplace(key); !is_new) return known->second;

  Meaning meaning;
  const auto look_in = [&](ExprId lender) {
    for (const Value& value : Evaluate(unit, lender)) {
      const Meaning lent = MembersOf(value, name, spaces);
      if (!lent.found.empty() || (value.Is(Value::Kind::kModule) && !lent.values.empty())) {
        meaning.Include(lent);
      }
      meaning.open |= value.Is(Value::Kind::kUnknown);
    }
  };
  if (scope.shared != kUnknown) look_in(scope.shared);
  // A later one hides an earlier one, where the language allows a clash at all.
  for (size_t i = scope.wildcards.size(); i-- > 0 && meaning.IsEmpty();) {
    look_in(scope.wildcards[i]);
  }
  if (!meaning.IsEmpty()) meaning.open = meaning.found.empty() && meaning.open;
  return lent_[key] = meaning;
}

Meaning Resolver::LookInPrelude(const Unit& unit, std::string_view name, Spaces spaces) {
  const Unit& prelude = Unit::Prelude(unit.language());
  return Denote(prelude, prelude.bindings().Find(binding::kFileScope, name), spaces);
}

}  // namespace tandem::resolve
