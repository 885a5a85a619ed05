#include "index/resolve/resolver.h"

namespace tandem::resolve {
namespace {

constexpr int kDeepest = 160;
// For one use.
constexpr size_t kMostSteps = 20'000;

}  // namespace

void Meaning::Include(const Meaning& more) {
  for (const Denotation& denotation : more.found) {
    const bool is_repeat = std::ranges::any_of(found, [&](const Denotation& other) {
      return other.place == denotation.place && other.declaration == denotation.declaration &&
             other.arguments == denotation.arguments;
    });
    if (!is_repeat) found.push_back(denotation);
  }
  resolve::Include(values, more.values);
  resolve::Include(outsiders, more.outsiders);
  open |= more.open;
  rivals |= more.rivals;
}

Resolver::Descent::Descent(Resolver& resolver) : resolver_(resolver) {
  if (resolver_.depth_++ == 0) resolver_.steps_ = 0;
  ++resolver_.steps_;
}

Resolver::Descent::operator bool() const {
  return resolver_.depth_ < kDeepest && resolver_.steps_ < kMostSteps;
}

const Unit* Resolver::Open(std::string_view path) {
  const auto [entry, is_new] = units_.try_emplace(std::string(path));
  if (is_new) entry->second = program_.Open(entry->first);
  return entry->second.get();
}

const Unit* Resolver::Adopt(const Outlined& file) {
  const auto [entry, is_new] = units_.try_emplace(file.document->path());
  if (is_new) entry->second = program_.Adopt(file);
  if (subject_ == nullptr) subject_ = entry->second.get();
  return entry->second.get();
}

bool Resolver::Load(Denotation& denotation) {
  if (denotation.unit == nullptr) denotation.unit = Open(denotation.place.path);
  if (denotation.unit != nullptr && denotation.declaration == nullptr) {
    denotation.declaration = denotation.unit->bindings().DeclarationAt(denotation.place.offset);
  }
  return denotation.declaration != nullptr;
}

Meaning Resolver::MeaningOf(const Unit& unit, ExprId use) {
  const Descent descent(*this);
  const binding::Expr& expr = unit.bindings().exprs[use];
  const bool is_closed = unit.dialect().closed_world;
  Meaning meaning;
  if (expr.op == binding::Op::kEither || expr.op == binding::Op::kFirstKnown) {
    for (const ExprId each : unit.bindings().ListOf(expr)) {
      if (expr.op == binding::Op::kFirstKnown) meaning = {.open = is_closed && meaning.open};
      meaning.Include(MeaningOf(unit, each));
      // The keys of a built-in container are values, not its members.
      const bool is_container = std::ranges::any_of(meaning.outsiders, [](const Value& receiver) {
        return receiver.Is(Value::Kind::kInstance);
      });
      const bool goes_on = is_closed ? meaning.found.empty() : is_container;
      if (expr.op == binding::Op::kFirstKnown && !goes_on) break;
    }
    return meaning;
  }
  meaning = Refer(unit, use, expr.spaces);
  if (unit.language() == Language::kCpp && expr.op == binding::Op::kName &&
      expr.call != binding::kUnknown) {
    LookByArguments(unit, expr, meaning);
  }
  if (expr.call != binding::kUnknown) {
    ChooseOverload(unit, expr.call, meaning);
  } else if (is_closed) {
    // An import is of all the overloads, and a function that is not called is any one of them.
    const auto functions = std::ranges::count_if(
        meaning.found, [](auto& each) { return each.Is(Declaration::Kind::kFunction); });
    if (functions > 1) meaning.rivals = expr.spaces != binding::space::kAny;
  }
  return meaning;
}

}  // namespace tandem::resolve
