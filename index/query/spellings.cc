#include "index/query/spellings.h"

#include "protocol/base/strings.h"

namespace tandem {
namespace {

using binding::Declaration;
using resolve::Verdict;

constexpr size_t kMostAliases = 500;

bool IsConstructorName(std::string_view name) {
  return name == "__init__" || name == "constructor" || name == "__construct" ||
         name == "initialize" || name == "init";
}

// What the language itself makes of the symbol's name.
std::optional<Spelling> ImpliedSpelling(const Symbol& symbol, const std::string& scope) {
  constexpr std::string_view kAttribute = "Attribute";
  const Language language = symbol.document->language();
  const std::string name(symbol.name());
  const int32_t parent = symbol.definition().parent;
  // `Cat()` calls `__init__`.
  if (parent != Definition::kNoParent && IsConstructorName(name)) {
    const std::string type(Symbol{symbol, static_cast<size_t>(parent)}.name());
    return Spelling{.name = language == Language::kRuby ? "new" : type,
                    .scope = scope,
                    .is_alias = true,
                    .constructs = language == Language::kSwift};
  }
  if (language == Language::kCSharp && name.ends_with(kAttribute) && name != kAttribute) {
    return Spelling{name.substr(0, name.size() - kAttribute.size()), scope, true};
  }
  // `a.b = c` calls Ruby's `b=`.
  if (language == Language::kRuby && name.ends_with('=') && IsWordByte(name.front())) {
    return Spelling{name.substr(0, name.size() - 1), scope};
  }
  return std::nullopt;
}

}  // namespace

bool IsWholeModule(std::string_view name) {
  return name == "default" || name == binding::kModuleValue;
}

bool IsConstructor(const Candidate& candidate) {
  const Symbol& symbol = candidate.symbol;
  const int32_t parent = symbol.definition().parent;
  return IsConstructorName(symbol.name()) ||
         (parent != Definition::kNoParent &&
          Symbol{symbol, static_cast<size_t>(parent)}.name() == symbol.name());
}

void Spellings::Start(const std::string& name, const std::string& scope) {
  Add({name, scope});
  for (const Candidate& candidate : query_.candidates) {
    if (std::optional<Spelling> implied = ImpliedSpelling(candidate.symbol, scope)) {
      Add(*std::move(implied));
    }
  }
}

std::optional<Spelling> Spellings::Next() {
  if (taken_ == all_.size() || search_.OutOfTime()) return std::nullopt;
  // Threads found them in any order.
  if (taken_ > 0) std::sort(all_.begin() + static_cast<ptrdiff_t>(taken_), all_.end());
  return all_[taken_++];
}

void Spellings::Add(Spelling spelling) {
  const std::lock_guard lock(mutex_);
  const bool is_covered = std::ranges::any_of(all_, [&](const Spelling& earlier) {
    return earlier.name == spelling.name &&
           (earlier.scope == spelling.scope ||
            (!IsWholeModule(spelling.name) && IsWithin(spelling.scope, earlier.scope)));
  });
  if (is_covered) return;
  if (all_.size() < kMostAliases) return all_.push_back(std::move(spelling));
  search_.NoteFailure(
      Error(ErrorCode::kLimitExceeded, "only {} aliases are followed", kMostAliases));
}

void Spellings::AddAliases(const resolve::Unit& unit, std::string_view name,
                           resolve::Judge& judge) {
  const binding::Bindings& bindings = unit.bindings();
  const binding::ScopeId exports = bindings.scopes[binding::kFileScope].exports;
  for (const Declaration& alias : bindings.declarations) {
    if (alias.kind != Declaration::Kind::kImport) continue;
    const std::string_view source = bindings.exprs[alias.value].name;
    const bool passes_on = IsWholeModule(alias.name) && alias.scope == exports;
    const bool renames =
        alias.name != name && (source == name || (IsWholeModule(source) && IsWholeModule(name)));
    if (!renames && !passes_on) continue;
    const Verdict verdict = judge.Of(unit, alias.value);
    // An import that leads nowhere may be of the symbol, and then so may its uses.
    const bool is_lost = verdict.kind == Verdict::Kind::kPossible && source == name &&
                         !IsWholeModule(name) && !verdict.is_handed_on && verdict.via.empty();
    if (is_lost && !passes_on) Add({.name = std::string(alias.name), .scope = unit.path()});
    if (verdict.kind != Verdict::Kind::kProven && !verdict.is_handed_on) continue;
    const bool is_member = bindings.scopes[alias.scope].kind == binding::Scope::Kind::kType;
    const bool is_importable =
        exports != binding::kNoScope
            ? alias.scope == exports
            : bindings.scopes[alias.scope].kind == binding::Scope::Kind::kNamespace &&
                  !unit.dialect().submodule_separator.empty();
    Add({std::string(alias.name),
         (is_importable || is_member) && !passes_on ? query_.scope : unit.path(), true});
  }
}

void Spellings::AddAccessors(const resolve::Unit& unit, const resolve::Judge& judge) {
  if (!IsJvm(unit.language())) return;
  for (const Declaration& other : unit.bindings().declarations) {
    if (unit.bindings().DeclarationAt(other.offset) != &other &&
        judge.CandidateAt({unit.path(), other.offset})) {
      Add({std::string(other.name), query_.scope, true, unit.language()});
    }
  }
}

void Spellings::AddHeir(const Outlined& file, uint32_t offset, Spelling of_base) {
  const std::optional<Symbol> heir = EnclosingSymbol(file, offset);
  if (!heir || heir->definition().kind != SymbolKind::kClass ||
      !heir->definition().signature.Contains(offset)) {
    return;
  }
  of_base.name = heir->name();
  Add(std::move(of_base));
}

}  // namespace tandem
