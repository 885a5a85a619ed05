// How a use in C or C++ may reach a symbol that it does not resolve to.
#include "index/binding/languages/c_names.h"
#include "index/lookup/definitions.h"
#include "index/resolve/judge.h"

namespace tandem::resolve {
namespace {

namespace space = binding::space;
using binding::Op;
using Kind = Value::Kind;

bool IsOfClass(const Definition& definition) {
  return definition.kind == SymbolKind::kProperty || definition.kind == SymbolKind::kMethod;
}

// Neither has members, so a macro has hidden the receiver's real type.
bool IsNumberOrPointer(const Value& value) {
  return value.Is(Kind::kPlain) ||
         (value.Is(Kind::kInstance) && ScopeOf(value).name == binding::c::kPointer);
}

// In C++, `Node` is both of the things that `typedef struct Node Node;` names.
bool IsTypedefOfTag(const binding::Expr& use, const Meaning& meaning, const Symbol& symbol) {
  const std::string_view type = symbol.definition().type.In(symbol.document->text());
  return symbol.definition().kind == SymbolKind::kType && type.ends_with(symbol.name()) &&
         (type.starts_with("struct") || type.starts_with("union") || type.starts_with("enum")) &&
         use.spaces != space::kTag && std::ranges::any_of(meaning.found, [](auto& found) {
           return found.Is(Declaration::Kind::kType);
         });
}

}  // namespace

// The linker may give a prototype any body of its name, as one for each architecture or program.
bool Judge::MayLinkTo(const Meaning& meaning, const Candidate& candidate) {
  const Symbol& symbol = candidate.symbol;
  const Definition& body = symbol.definition();
  const bool overloads = symbol.document->language() == Language::kCpp;
  if ((!body.exported && body.owner.empty()) || body.kind == SymbolKind::kMacro ||
      (overloads && (body.declaration_only || !candidate.declarations.empty()))) {
    return false;
  }
  return std::ranges::any_of(meaning.found, [&](const Denotation& found) {
    const Unit* home = found.unit != nullptr ? found.unit : resolver_.Open(found.place.path);
    if (home == nullptr) return false;
    const std::optional<Symbol> prototype = DefinitionAt(home->file(), found.place.offset);
    if (!prototype) return false;
    const Definition& declared = prototype->definition();
    if (!declared.declaration_only || (!declared.exported && !IsOfClass(declared)) ||
        !('.' + prototype->QualifiedName()).ends_with('.' + symbol.QualifiedName()) ||
        IsOfClass(declared) != IsOfClass(body)) {
      return false;
    }
    // A body that has a header of its own, and never sees this one, is another program's.
    const bool has_header = std::ranges::any_of(
        candidate.declarations, [](const Symbol& each) { return IsHeader(each.path()); });
    const Unit* unit =
        has_header && IsHeader(home->path()) ? resolver_.Open(symbol.path()) : nullptr;
    return unit == nullptr || resolver_.WalkFrom(*unit).MayReach(home->path());
  });
}

bool Judge::MayReachInC(const Unit& unit, const binding::Expr& use, const Meaning& meaning,
                        const Candidate& candidate) {
  const Symbol& symbol = candidate.symbol;
  const Definition& definition = symbol.definition();
  const bool is_argument = use.op == Op::kName && use.operand != binding::kUnknown;
  if (IsOfClass(definition) && is_argument &&
      std::ranges::count(resolver_.Evaluate(unit, use.operand), binding::c::kMemberName,
                         &Value::name) > 0) {
    return true;
  }
  if (MayLinkTo(meaning, candidate) || IsTypedefOfTag(use, meaning, symbol)) return true;
  if (!meaning.open && std::ranges::none_of(meaning.outsiders, IsNumberOrPointer)) return false;
  if (use.op == Op::kName && !std::ranges::all_of(meaning.found, &Denotation::is_import)) {
    // Only an argument of an unknown type, which may bring its namespace, leaves it open.
    return definition.kind == SymbolKind::kFunction && definition.parent != Definition::kNoParent;
  }
  if (definition.kind == SymbolKind::kMacro) {
    return definition.parameters.empty() || use.spaces != binding::c::kField ||
           use.call != binding::kUnknown;
  }
  if (use.spaces == space::kMacro) return false;
  if (use.spaces == space::kTag) return IsTag(definition);
  if (use.spaces == binding::c::kField) {
    return IsOfClass(definition) ||
           (definition.kind == SymbolKind::kEnumMember && unit.language() == Language::kCpp);
  }
  if (NestingOf(symbol) == Nesting::kLocal) return unit.path() == symbol.path();
  const bool needs_prefix = IsOfClass(definition) || IsTag(definition);
  return !needs_prefix || is_argument || unit.language() == Language::kCpp;
}

}  // namespace tandem::resolve
