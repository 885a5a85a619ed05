#include "index/resolve/judge.h"

#include "index/resolve/globals.h"
#include "index/resolve/labels.h"

namespace tandem::resolve {
namespace {

using binding::Expr;
using binding::kUnknown;
using binding::Op;
using binding::Role;
using Kind = Value::Kind;

// With more namesakes than this, a use that resolves to none is not compared with each.
constexpr size_t kMostCandidatesCompared = 64;
constexpr int kLongestHandingOn = 5;
constexpr size_t kMostHandedAtOnce = 4;

// `Users.filter(email=...)` may name a field, where we cannot tell what the callee does.
Verdict OfKeyword(Resolver& resolver, const Unit& unit, const Expr& use,
                  std::span<const Candidate> candidates) {
  const auto field = std::ranges::find_if(candidates, [](const Candidate& each) {
    const Definition& definition = each.symbol.definition();
    return definition.kind == SymbolKind::kProperty && definition.parent != Definition::kNoParent &&
           each.symbol.outline->definitions[definition.parent].kind == SymbolKind::kClass;
  });
  if (field == candidates.end()) return {};
  const Expr& instance = unit.bindings().exprs[use.operand];
  if (instance.op != Op::kInstanceOf && instance.op != Op::kUnknown) return {};
  const Values callees = resolver.Evaluate(unit, instance.operand);
  const bool is_opaque = std::ranges::any_of(callees, [&](const Value& callee) {
    if (!callee.Is(Kind::kFunction)) return !callee.Is(Kind::kInstance);
    const auto& parameters = FunctionOf(callee).parameters;
    return std::ranges::count(parameters, use.name, &binding::Function::Parameter::name) == 0;
  });
  if (!is_opaque) return {};
  return {Verdict::Kind::kPossible, static_cast<size_t>(field - candidates.begin())};
}

// False if the way `use` is written rules `member` out, whatever its receiver is.
bool SuitsForm(const Unit& unit, const Expr& use, const Member& member) {
  const binding::Function* function = FunctionOf({{}, member.unit, member.declaration});
  const binding::Bindings& caller = unit.bindings();
  const bool has_traits = unit.dialect().has_traits;
  if (has_traits && (member.declaration->spaces & use.spaces) == 0) return false;
  if (function == nullptr || use.call == kUnknown) return true;
  const std::span<const ExprId> arguments = caller.ListOf(caller.exprs[use.call]);
  if (!has_traits) return MatchLabels(*function, caller, arguments).has_value();
  // The receiver may be passed as the first argument.
  const size_t wanted = function->parameters.size();
  return arguments.size() == wanted || arguments.size() == wanted + 1;
}

// Whether the place of `use` rules out a symbol of that kind, whatever the receiver.
bool IsOfOtherKind(const Unit& unit, const Expr& use, const Symbol& symbol) {
  namespace space = binding::space;
  if (!unit.dialect().closed_world) return false;
  const bool is_java =
      unit.language() == Language::kJava && symbol.document->language() == Language::kJava;
  switch (symbol.definition().kind) {
    case SymbolKind::kMethod:
    case SymbolKind::kFunction:
      // A constructor is called by its type's name.
      return use.call == kUnknown && (use.spaces & space::kCallable) == 0 &&
             (is_java || (use.spaces & space::kValue) == 0);
    case SymbolKind::kConstant:
    case SymbolKind::kEnumMember:
      return (use.spaces & (is_java ? space::kValue : space::kValue | space::kCallable)) == 0;
    case SymbolKind::kProperty:
      return (use.spaces & (space::kValue | space::kCallable)) == 0;
    case SymbolKind::kClass:
    case SymbolKind::kStruct:
    case SymbolKind::kInterface:
    case SymbolKind::kEnum:
      return (use.spaces & space::kType) == 0;
    default:
      return false;
  }
}

// A call of a constructor names both it and its type.
bool AreRivals(const Denotation& a, const Denotation& b) {
  const auto is_constructor = [](const Denotation& each) {
    return each.declaration != nullptr && each.declaration->name == binding::kConstructor;
  };
  return !b.is_import() && is_constructor(a) == is_constructor(b);
}

// The use at `offset`, or for the name that an import gives, what it imports.
std::optional<ExprId> ExprAt(const Unit& unit, uint32_t offset) {
  const std::optional<ExprId> use = unit.bindings().UseAt(offset);
  const Declaration* declared = use == kUnknown ? unit.bindings().DeclarationAt(offset) : nullptr;
  return declared != nullptr && declared->kind == Declaration::Kind::kImport ? declared->value
                                                                             : use;
}

}  // namespace

Nesting NestingOf(const Symbol& symbol) {
  const Definition& definition = symbol.definition();
  if (definition.kind == SymbolKind::kMethod || definition.kind == SymbolKind::kProperty ||
      !definition.owner.empty()) {
    return Nesting::kMember;
  }
  if (definition.parent == Definition::kNoParent) return Nesting::kTopLevel;
  const SymbolKind outer = symbol.outline->definitions[definition.parent].kind;
  if (outer == SymbolKind::kFunction || outer == SymbolKind::kMethod) {
    // In these languages, what a function defines is global, or in Lua perhaps a table's field.
    const Language language = symbol.document->language();
    if (language == Language::kBash || language == Language::kPhp) return Nesting::kTopLevel;
    const bool is_field =
        language == Language::kLua && definition.visibility == Visibility::kPublic;
    return is_field ? Nesting::kMember : Nesting::kLocal;
  }
  return outer == SymbolKind::kNamespace ? Nesting::kInNamespace : Nesting::kMember;
}

bool CanBeHandedOn(const Symbol& symbol) {
  const SymbolKind kind = symbol.definition().kind;
  return kind == SymbolKind::kFunction || kind == SymbolKind::kMethod || kind == SymbolKind::kClass;
}

std::optional<Meaning> MeaningAt(Resolver& resolver, const Unit& unit, uint32_t offset) {
  const std::optional<ExprId> use = ExprAt(unit, offset);
  if (!use) return std::nullopt;
  if (*use != kUnknown) return resolver.MeaningOf(unit, *use);
  const Declaration* declared = unit.bindings().DeclarationAt(offset);
  if (declared == nullptr) return Meaning();
  return Meaning{.found = {{{unit.path(), offset}, &unit, declared}}};
}

Judge::Judge(Resolver& resolver, std::span<const Candidate> candidates)
    : resolver_(resolver), candidates_(candidates) {
  for (size_t i = 0; i < candidates.size(); ++i) {
    const auto add = [&](const Symbol& symbol) {
      places_[{symbol.path(), symbol.definition().name.begin}] = i;
    };
    add(candidates[i].symbol);
    std::ranges::for_each(candidates[i].declarations, add);
  }
}

std::optional<size_t> Judge::CandidateAt(const Place& place) const {
  const auto found = places_.find(std::pair(place.path, place.offset));
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

const std::optional<Member>& Judge::MemberOf(size_t candidate) {
  const auto [entry, is_new] = members_.try_emplace(candidate);
  const Candidate& each = candidates_[candidate];
  // A body outside its class is known to the class by its declaration.
  for (size_t i = 0; is_new && !entry->second && i <= each.declarations.size(); ++i) {
    const Symbol& symbol = i < each.declarations.size() ? each.declarations[i] : each.symbol;
    entry->second = AsMember(resolver_, {{symbol.path(), symbol.definition().name.begin}});
  }
  return entry->second;
}

std::optional<size_t> Judge::HandedOn(const Unit& unit, ExprId id, int depth) {
  if (id == kUnknown || depth > kLongestHandingOn) return std::nullopt;
  const Expr& expr = unit.bindings().exprs[id];
  if (expr.op == Op::kNarrowed) return HandedOn(unit, expr.operand, depth + 1);
  if (expr.op == Op::kCall || expr.op == Op::kEither || expr.op == Op::kFirstKnown) {
    const std::span<const ExprId> parts = unit.bindings().ListOf(expr);
    for (const ExprId part : parts.first(std::min(parts.size(), kMostHandedAtOnce))) {
      if (const std::optional<size_t> held = HandedOn(unit, part, depth + 1)) return held;
    }
  }
  if (expr.op != Op::kName && expr.op != Op::kMember) return std::nullopt;
  const Meaning meaning = resolver_.MeaningOf(unit, id);
  for (const Denotation& found :
       std::span(meaning.found).first(std::min(meaning.found.size(), kMostHandedAtOnce))) {
    if (const std::optional<size_t> candidate = CandidateAt(found.place)) {
      return CanBeHandedOn(candidates_[*candidate].symbol) ? candidate : std::nullopt;
    }
    if (found.declaration == nullptr) continue;
    const ExprId value = found.declaration->value;
    const Op op = found.unit->bindings().exprs[value].op;
    // An import of a plain name has been followed already.
    if (found.is_import() && (op == Op::kName || op == Op::kMember)) continue;
    if (const std::optional<size_t> held = HandedOn(*found.unit, value, depth + 1)) return held;
  }
  return std::nullopt;
}

Verdict Judge::Of(const Unit& unit, ExprId id) {
  const Meaning meaning = resolver_.MeaningOf(unit, id);
  const auto is_ours = [&](const Denotation& found) {
    return CandidateAt(found.place).has_value();
  };
  if (const auto match = std::ranges::find_if(meaning.found, is_ours);
      match != meaning.found.end()) {
    const bool has_rival = meaning.rivals && std::ranges::any_of(meaning.found, [&](auto& other) {
                             return !is_ours(other) && AreRivals(*match, other);
                           });
    const Expr& use = unit.bindings().exprs[id];
    const bool is_guess = unit.dialect().is_untyped && use.op == Op::kMember &&
                          match->arguments != nullptr &&
                          std::ranges::any_of(resolver_.Evaluate(unit, use.operand),
                                              [](auto& each) { return each.Is(Kind::kUnknown); });
    return {has_rival || is_guess || match->doubtful || use.role == Role::kMention
                ? Verdict::Kind::kPossible
                : Verdict::Kind::kProven,
            *CandidateAt(match->place)};
  }
  const binding::Bindings& bindings = unit.bindings();
  const Expr& written = bindings.exprs[id];
  const bool is_double = written.op == Op::kEither || written.op == Op::kFirstKnown;
  const Expr& use = is_double ? bindings.exprs[bindings.ListOf(written).front()] : written;
  if (use.role == Role::kKeyword) return OfKeyword(resolver_, unit, use, candidates_);
  if (unit.dialect().modules_are_values && use.role == Role::kPlain &&
      std::ranges::any_of(candidates_, CanBeHandedOn, &Candidate::symbol)) {
    if (const std::optional<size_t> held = HandedOn(unit, id, 0)) {
      return {.kind = Verdict::Kind::kPossible, .candidate = *held, .is_handed_on = true};
    }
  }
  if (candidates_.size() > kMostCandidatesCompared) {
    return {meaning.open ? Verdict::Kind::kPossible : Verdict::Kind::kOther};
  }
  Verdict verdict;
  for (size_t i = 0; i < candidates_.size(); ++i) {
    const Symbol& symbol = candidates_[i].symbol;
    if (!CanReferTo(unit.language(), symbol.document->language()) ||
        IsOfOtherKind(unit, use, symbol))
      continue;
    if ((unit.dialect().has_traits || unit.dialect().has_argument_labels) &&
        NestingOf(symbol) == Nesting::kMember && MemberOf(i) &&
        !SuitsForm(unit, use, *MemberOf(i))) {
      continue;
    }
    // `a.b = c` calls `b=`, and only an attribute is both that and `b`.
    if (unit.dialect().reopens_types && !is_double &&
        symbol.definition().kind != SymbolKind::kProperty &&
        use.name.ends_with('=') != symbol.name().ends_with('=')) {
      continue;
    }
    if (const Kinship kinship = AsGlobals(resolver_, unit, meaning, symbol);
        kinship != Kinship::kNone) {
      if (kinship == Kinship::kDeclared && use.role == Role::kPlain)
        return {Verdict::Kind::kProven, i};
      verdict = {Verdict::Kind::kPossible, i};
    }
    Verdict own =
        NestingOf(symbol) == Nesting::kMember ? ThroughRelative(unit, use, meaning, i) : Verdict();
    if (own.kind == Verdict::Kind::kOther &&
        (IsCFamily(unit.language()) ? MayReachInC(unit, use, meaning, candidates_[i])
                                    : MayReach(unit, use, meaning, symbol))) {
      own = {Verdict::Kind::kPossible, i};
    }
    if (own.kind > verdict.kind) verdict = std::move(own);
  }
  return verdict;
}

Verdict Judge::At(const Unit& unit, uint32_t offset) {
  const std::optional<ExprId> use = ExprAt(unit, offset);
  if (!use) return {Verdict::Kind::kPossible};
  return *use == kUnknown ? Verdict() : Of(unit, *use);
}

}  // namespace tandem::resolve
