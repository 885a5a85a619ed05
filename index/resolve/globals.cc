#include "index/resolve/globals.h"

namespace tandem::resolve {
namespace {

constexpr size_t kMostIncludedFiles = 200;

bool IsGlobal(const Denotation& denotation) {
  return denotation.declaration != nullptr && !denotation.unit->is_prelude() &&
         denotation.declaration->scope == binding::kFileScope;
}

bool Includes(Resolver& resolver, const Unit& from, const Unit& to) {
  std::vector<const Unit*> reached = {&from};
  for (size_t i = 0; i < reached.size() && i < kMostIncludedFiles; ++i) {
    for (const ExprId lender : reached[i]->bindings().scopes[binding::kFileScope].wildcards) {
      for (const Value& value : resolver.Evaluate(*reached[i], lender)) {
        if (!value.Is(Value::Kind::kModule)) continue;
        for (const std::string& path : value.module->files) {
          const Unit* unit = resolver.Open(path);
          if (unit == &to) return true;
          if (unit != nullptr && std::ranges::count(reached, unit) == 0) reached.push_back(unit);
        }
      }
    }
  }
  return false;
}

}  // namespace

Kinship AsGlobals(Resolver& resolver, const Unit& unit, const Meaning& meaning,
                  const Symbol& symbol) {
  const binding::Globals globals = unit.dialect().globals;
  if (globals == binding::Globals::kNone) return Kinship::kNone;
  const auto own = std::ranges::find_if(meaning.found, IsGlobal);
  Denotation other{{symbol.path(), symbol.definition().name.begin}};
  if (own == meaning.found.end() || !resolver.Load(other) || !IsGlobal(other) ||
      (own->declaration->spaces & other.declaration->spaces) == 0) {
    return Kinship::kNone;
  }
  // A second assignment sets the same variable, but a second function replaces the first.
  const bool is_variable = symbol.definition().kind != SymbolKind::kFunction;
  if (globals == binding::Globals::kOfAllFiles)
    return is_variable ? Kinship::kAlike : Kinship::kNone;
  if (Includes(resolver, unit, *other.unit))
    return is_variable ? Kinship::kDeclared : Kinship::kAlike;
  return Includes(resolver, *other.unit, unit) ? Kinship::kAlike : Kinship::kNone;
}

}  // namespace tandem::resolve
