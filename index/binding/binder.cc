#include "index/binding/binder.h"

#include <algorithm>

namespace tandem::binding {
namespace {

constexpr int kDeepest = 600;
constexpr size_t kMostNarrowings = 32;

size_t EscapeOf(std::string_view name) {
  if (name.starts_with(syntax::kRawPrefix)) return syntax::kRawPrefix.size();
  return name.size() > 2 && name.starts_with('`') && name.ends_with('`') ? 1 : 0;
}

uint32_t OffsetOf(Node name) { return name.begin() + EscapeOf(name.text()); }

}  // namespace

std::string_view Binder::NameOf(Node name) {
  const std::string_view text = name.text();
  const size_t escape = EscapeOf(text);
  return escape == 1 ? text.substr(1, text.size() - 2) : text.substr(escape);
}

Binder::Binder(const BinderInput& input)
    : language_(input.language),
      tokens_(input.tokens),
      stop_(input.stop),
      out_(input.out),
      root_(input.root),
      parts_(input.parts) {}

bool Binder::MayDescend(Node node) { return !IsStopped() && node && depth_ < kDeepest; }

ExprId Binder::Bind(Node node, ExprId expected) {
  if (!MayDescend(node)) return kUnknown;
  const Setting deeper(depth_, depth_ + 1);
  return Lower(node, expected);
}

ExprId Binder::Type(Node node) {
  if (!MayDescend(node)) return kUnknown;
  const Setting deeper(depth_, depth_ + 1);
  return LowerType(node);
}

void Binder::Pattern(Node node, ExprId value) {
  if (!MayDescend(node)) return;
  const Setting deeper(depth_, depth_ + 1);
  LowerPattern(node, value);
}

void Binder::LowerPattern(Node node, ExprId value) { DeclareLocal(node, value, node.end()); }

ExprId Binder::BindChildren(Node node) {
  const bool is_in_parts = node == root_ && !parts_.empty();
  for (const Node part : is_in_parts ? parts_ : std::span(&std::as_const(node), 1)) {
    for (const Node child : part.Children()) Bind(child);
  }
  return kUnknown;
}

ExprId Binder::BindInBlock(Node node) {
  const auto block = Enter(Scope::Kind::kBlock);
  const auto branch = EnterBranch(node);
  const auto assumed = Assume();
  return BindChildren(node);
}

Binder::Exprs Binder::BindAll(const std::vector<Node>& nodes, ExprId expected) {
  Exprs values;
  values.reserve(nodes.size());
  for (const Node node : nodes) values.push_back(Bind(node, expected));
  return values;
}

Binder::Exprs Binder::Types(const std::vector<Node>& nodes) {
  Exprs types;
  types.reserve(nodes.size());
  for (const Node node : nodes) types.push_back(Type(node));
  return types;
}

ScopeId Binder::NewScope(Scope::Kind kind) {
  out_.scopes.push_back({.kind = kind, .parent = scope_});
  return out_.scopes.size() - 1;
}

ScopeId Binder::Enclosing(Scope::Kind kind) const {
  ScopeId scope = scope_;
  while (scope != kNoScope && out_.scopes[scope].kind != kind) scope = out_.scopes[scope].parent;
  return scope;
}

ScopeId Binder::NewExtension(ExprId type) {
  const ScopeId extension = NewScope(Scope::Kind::kType);
  ScopeAt(extension).extends = type;
  out_.extensions.push_back(extension);
  return extension;
}

Declaration& Binder::Declare(Kind kind, Node name, Spaces spaces) {
  return Declare(kind, NameOf(name), name ? OffsetOf(name) : kNowhere, spaces);
}

Declaration& Binder::Declare(Kind kind, std::string_view name, uint32_t offset, Spaces spaces) {
  Declaration& declaration = out_.declarations.emplace_back(
      Declaration{.kind = kind, .spaces = spaces, .name = name, .offset = offset, .scope = scope_});
  out_.by_name[std::pair(scope_, name)].push_back(&declaration);
  if (offset != kNowhere) out_.by_offset.try_emplace(offset, &declaration);
  return declaration;
}

Declaration& Binder::DeclareLocal(Node name, ExprId value, uint32_t from, Spaces spaces) {
  Declaration& variable = Declare(Kind::kVariable, name, spaces);
  variable.value = value;
  variable.from = from;
  variable.sure_until = branch_end_;
  Forget(variable.name);
  return variable;
}

ScopeId Binder::AddBody(Declaration& declaration, Scope::Kind kind) {
  declaration.body = NewScope(kind);
  ScopeAt(declaration.body).name = declaration.name;
  ScopeAt(declaration.body).offset = declaration.offset;
  return declaration.body;
}

ScopeId Binder::ScopeDeclaring(std::string_view name) const {
  ScopeId scope = scope_;
  while (scope != kNoScope &&
         (out_.scopes[scope].kind == Scope::Kind::kType || out_.Find(scope, name).empty())) {
    scope = out_.scopes[scope].parent;
  }
  return scope;
}

bool Binder::Assign(Node name, ExprId value, uint32_t from) {
  const ScopeId home = ScopeDeclaring(name.text());
  if (home == kNoScope) return false;
  const auto there = Enter(home);
  DeclareLocal(name, value, from).kind = Kind::kAssignment;
  return true;
}

void Binder::Ignore(Node name) {
  if (name) out_.uses.try_emplace(OffsetOf(name), kUnknown);
}

ExprId Binder::Name(Node name, Spaces spaces) {
  return name ? Use(Name(NameOf(name), OffsetOf(name), spaces), OffsetOf(name)) : kUnknown;
}

ExprId Binder::Name(std::string_view name, uint32_t offset, Spaces spaces) {
  return Add({.op = Op::kName, .spaces = spaces, .index = scope_, .offset = offset, .name = name});
}

ExprId Binder::Member(ExprId operand, Node name, Spaces spaces) {
  if (!name) return kUnknown;
  return Use(Add({.op = Op::kMember, .spaces = spaces, .operand = operand, .name = NameOf(name)}),
             OffsetOf(name));
}

ExprId Binder::Member(ExprId operand, std::string_view name, Spaces spaces) {
  if (operand == kUnknown) return kUnknown;
  return Add({.op = Op::kMember, .spaces = spaces, .operand = operand, .name = name});
}

ExprId Binder::Use(ExprId expr, uint32_t offset) {
  if (expr != kUnknown) out_.uses[offset] = expr;
  return expr;
}

ExprId Binder::InRole(Role role, ExprId use) {
  if (use != kUnknown) out_.exprs[use].role = role;
  return use;
}

ExprId Binder::Add(Expr expr, std::span<const ExprId> list) {
  expr.list.begin = out_.lists.size();
  out_.lists.insert(out_.lists.end(), list.begin(), list.end());
  expr.list.end = out_.lists.size();
  out_.exprs.push_back(expr);
  return out_.exprs.size() - 1;
}

ExprId Binder::Of(Op op, ExprId operand, size_t index) {
  if (operand == kUnknown) return kUnknown;
  return Add({.op = op, .operand = operand, .index = static_cast<uint32_t>(index)});
}

ExprId Binder::OfScope(Op op, ScopeId scope) {
  return scope == kNoScope ? kUnknown : Add({.op = op, .index = scope});
}

ExprId Binder::Either(const Exprs& choices) {
  return choices.size() == 1 ? choices.front() : Add({.op = Op::kEither}, choices);
}

ExprId Binder::FirstKnown(const Exprs& choices) {
  Exprs left = choices;
  std::erase(left, kUnknown);
  if (left.empty()) return kUnknown;
  return left.size() == 1 ? left.front() : Add({.op = Op::kFirstKnown}, left);
}

ExprId Binder::Apply(ExprId generic, const Exprs& types) {
  if (generic == kUnknown || types.empty()) return generic;
  return Add({.op = Op::kApply, .operand = generic}, types);
}

ExprId Binder::Builtin(std::string_view type, const Exprs& types) {
  return InstanceOf(Apply(Add({.op = Op::kBuiltin, .spaces = space::kType, .name = type}), types));
}

void Binder::MarkCallee(ExprId callee, ExprId call) {
  while (out_.exprs[callee].op == Op::kApply || out_.exprs[callee].op == Op::kTypeOf ||
         out_.exprs[callee].op == Op::kInstanceOf) {
    callee = out_.exprs[callee].operand;
  }
  if (callee != kUnknown) out_.exprs[callee].call = call;
}

ExprId Binder::Call(ExprId callee, const Exprs& arguments) {
  if (callee == kUnknown) return kUnknown;
  const ExprId call = Add({.op = Op::kCall, .operand = callee}, arguments);
  MarkCallee(callee, call);
  return call;
}

ExprId Binder::BindCall(ExprId callee, const std::vector<Argument>& arguments) {
  // The arguments refer to the call, so it is made first.
  const ExprId call = Call(callee, Exprs(arguments.size(), kUnknown));
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view name = NameOf(arguments[i].name);
    Ignore(arguments[i].name);
    const ExprId expected = Of(Op::kArgument, call, i);
    if (expected != kUnknown) out_.exprs[expected].name = name;
    ExprId value = Bind(arguments[i].value, expected);
    if (!name.empty()) value = Add({.op = Op::kNamed, .operand = value, .name = name});
    if (call != kUnknown) out_.lists[out_.exprs[call].list.begin + i] = value;
  }
  return call;
}

ExprId Binder::BindCall(ExprId callee, const std::vector<Node>& arguments) {
  std::vector<Argument> unnamed;
  unnamed.reserve(arguments.size());
  for (const Node argument : arguments) unnamed.push_back({argument});
  return BindCall(callee, unnamed);
}

Binder::InFunction::InFunction(Binder& binder)
    : binder_(binder),
      function_(binder.out_.functions.emplace_back()),
      expr_(binder.Add(
          {.op = Op::kFunction, .index = static_cast<uint32_t>(binder.out_.functions.size() - 1)})),
      scope_(binder.Enter(Scope::Kind::kFunction)),
      current_(binder.function_, this) {}

Binder::InFunction::~InFunction() {
  if (function_.result == kUnknown && !returned.empty()) {
    function_.result = binder_.Either(returned);
  }
}

ExprId Binder::Return(Node value) {
  const ExprId returned = Bind(value, function_ != nullptr ? function_->expected : kUnknown);
  if (function_ != nullptr && value) function_->returned.push_back(returned);
  return kUnknown;
}

Setting<Binder::Narrowings> Binder::Assume(const Narrowings& proved) {
  Narrowings all = narrowings_;
  all.insert(all.end(), proved.begin(), proved.end());
  if (all.size() > kMostNarrowings) all.erase(all.begin(), all.end() - kMostNarrowings);
  return {narrowings_, std::move(all)};
}

void Binder::AssumeFromNowOn(const Narrowings& proved) {
  for (const Narrowing& narrowing : proved) {
    if (narrowings_.size() == kMostNarrowings) narrowings_.erase(narrowings_.begin());
    narrowings_.push_back(narrowing);
  }
}

void Binder::Forget(std::string_view subject) {
  std::erase_if(narrowings_, [&](const Narrowing& narrowing) {
    return narrowing.subject.starts_with(subject) &&
           (narrowing.subject.size() == subject.size() || narrowing.subject[subject.size()] == '.');
  });
}

ExprId Binder::Narrowed(Node node, ExprId value) {
  if (narrowings_.empty()) return value;
  const std::string_view subject = node.text();
  const auto last =
      std::ranges::find(narrowings_.rbegin(), narrowings_.rend(), subject, &Narrowing::subject);
  return last == narrowings_.rend()
             ? value
             : Add({.op = Op::kNarrowed, .operand = value}, {&last->value, 1});
}

std::string_view Binder::Keep(std::string spelling) {
  return out_.spellings.emplace_back(std::move(spelling));
}

}  // namespace tandem::binding
