// The base of each language's binder, which turns a tree into Bindings.
//
// A binder gives every node that it does not know to BindChildren, so that the names inside are
// still seen. Whatever it misses, or finds too deep, is left unresolved rather than lost.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "index/binding/dialect.h"
#include "index/syntax/node.h"
#include "index/syntax/tokens.h"
#include "protocol/base/strings.h"

namespace tandem::binding {

using syntax::Id;
using syntax::Node;

// Gives a variable another value until it goes out of scope.
template <class T>
class [[nodiscard]] Setting {
 public:
  Setting(T& variable, T value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

inline bool IsCapitalized(std::string_view name) { return !name.empty() && IsUpper(name.front()); }
inline bool StartsInLowerCase(std::string_view name) { return !name.empty() && IsLower(name[0]); }

class Binder {
 public:
  explicit Binder(const BinderInput& input);
  virtual ~Binder() = default;

  virtual void BindFile(Node root) { BindChildren(root); }

 protected:
  using Kind = Declaration::Kind;
  using Exprs = std::vector<ExprId>;

  // A statement or an expression. `expected` is the type that its place calls for.
  ExprId Bind(Node node, ExprId expected = kUnknown);
  // A type, as the instances that it stands for.
  ExprId Type(Node node);
  // Declares the variables of a pattern that is matched with `value`.
  void Pattern(Node node, ExprId value);

  // What those three call, unless the node is absent or too deep.
  virtual ExprId Lower(Node node, ExprId expected) = 0;
  virtual ExprId LowerType(Node node) { return InstanceOf(Lower(node, kUnknown)); }
  virtual void LowerPattern(Node node, ExprId value);

  // These return kUnknown.
  ExprId BindChildren(Node node);
  ExprId BindInBlock(Node node);

  Exprs BindAll(const std::vector<Node>& nodes, ExprId expected = kUnknown);
  Exprs Types(const std::vector<Node>& nodes);

  // Scopes

  ScopeId NewScope(Scope::Kind kind);
  Setting<ScopeId> Enter(ScopeId scope) { return {scope_, scope}; }
  Setting<ScopeId> Enter(Scope::Kind kind) { return Enter(NewScope(kind)); }
  Scope& ScopeAt(ScopeId scope) { return out_.scopes[scope]; }
  Scope& scope() { return ScopeAt(scope_); }
  // The innermost of a kind, or kNoScope.
  ScopeId Enclosing(Scope::Kind kind) const;
  // A type scope that adds members to `type`.
  ScopeId NewExtension(ExprId type);
  // For code that may not run: the assignments in it are sure only up to its end.
  Setting<uint32_t> EnterBranch(Node node) { return {branch_end_, node.end()}; }

  // Declarations. Each is made in the current scope, and its address stays good.

  Declaration& Declare(Kind kind, Node name, Spaces spaces = space::kAny);
  Declaration& Declare(Kind kind, std::string_view name, uint32_t offset,
                       Spaces spaces = space::kAny);
  // A variable that has `value` from the offset `from` on.
  Declaration& DeclareLocal(Node name, ExprId value, uint32_t from, Spaces spaces = space::kAny);
  // Gives `declaration` a body of that kind, which lies inside the current scope.
  ScopeId AddBody(Declaration& declaration, Scope::Kind kind);
  // The scope that has declared `name` so far, from the inside out; or kNoScope.
  ScopeId ScopeDeclaring(std::string_view name) const;
  // Notes a new value for a variable declared earlier. False if there is none.
  bool Assign(Node name, ExprId value, uint32_t from);
  // For a name that is surely no use of any symbol.
  void Ignore(Node name);

  // Uses. The forms that take a node record a use at it.

  ExprId Name(Node name, Spaces spaces = space::kAny);
  ExprId Name(std::string_view name, uint32_t offset, Spaces spaces = space::kAny);
  ExprId Member(ExprId operand, Node name, Spaces spaces = space::kAny);
  ExprId Member(ExprId operand, std::string_view name, Spaces spaces = space::kAny);
  // Records that `expr` is written at `offset`, and returns it.
  ExprId Use(ExprId expr, uint32_t offset);
  ExprId InRole(Role role, ExprId use);

  // Other expressions: see Op.

  ExprId Add(Expr expr, std::span<const ExprId> list = {});
  ExprId Nothing() { return Add({.op = Op::kNothing}); }
  ExprId Plain(std::string_view literal = {}) { return Add({.op = Op::kPlain, .name = literal}); }
  ExprId Module(std::string_view name) { return Add({.op = Op::kModule, .name = name}); }
  ExprId Namespace(std::string_view name) { return Add({.op = Op::kNamespace, .name = name}); }
  ExprId Self(ScopeId type) { return OfScope(Op::kSelf, type); }
  ExprId Super(ScopeId type) { return OfScope(Op::kSuper, type); }
  ExprId Object(ScopeId type) { return OfScope(Op::kObject, type); }
  ExprId InstanceOf(ExprId type) { return Of(Op::kInstanceOf, type); }
  ExprId TypeOf(ExprId value) { return Of(Op::kTypeOf, value); }
  ExprId Result(ExprId function) { return Of(Op::kResult, function); }
  ExprId Item(ExprId tuple, size_t index) { return Of(Op::kItem, tuple, index); }
  ExprId ParameterOf(ExprId function, size_t index) { return Of(Op::kParameter, function, index); }
  ExprId Tuple(const Exprs& items) { return Add({.op = Op::kTuple}, items); }
  ExprId Either(const Exprs& choices);
  // An Either of no choices is nothing at all, where this is unknown.
  ExprId EitherOrUnknown(const Exprs& choices) {
    return choices.empty() ? kUnknown : Either(choices);
  }
  ExprId FirstKnown(const Exprs& choices);
  ExprId Apply(ExprId generic, const Exprs& types);
  ExprId Call(ExprId callee, const Exprs& arguments = {});
  ExprId CallMember(ExprId operand, std::string_view name) { return Call(Member(operand, name)); }
  // An instance of a type in the prelude.
  ExprId Builtin(std::string_view type, const Exprs& types = {});
  ExprId Of(Op op, ExprId operand, size_t index = 0);

  struct Argument {
    Node value;
    Node name;  // Absent unless it is passed by name.
  };
  // A call whose arguments are bound knowing what `callee` expects of each.
  ExprId BindCall(ExprId callee, const std::vector<Argument>& arguments);
  ExprId BindCall(ExprId callee, const std::vector<Node>& arguments);

  // Functions

  // Is in the scope of a new function for as long as it lives. If no result has been set by then,
  // the function returns what its `return` statements do.
  class [[nodiscard]] InFunction {
   public:
    explicit InFunction(Binder& binder);
    ~InFunction();

    Function* operator->() { return &function_; }
    ExprId expr() const { return expr_; }

    // What the place of a `return` calls for.
    ExprId expected = kUnknown;
    Exprs returned;

   private:
    Binder& binder_;
    Function& function_;
    const ExprId expr_;
    const Setting<ScopeId> scope_;
    const Setting<InFunction*> current_;
  };
  // Binds a value that the current function returns.
  ExprId Return(Node value);

  // Narrowing

  // What a test has proved of the variable or member that is written as `subject`.
  struct Narrowing {
    std::string_view subject;
    ExprId value;
  };
  using Narrowings = std::vector<Narrowing>;
  // What is narrowed while this lives is forgotten afterwards.
  Setting<Narrowings> Assume(const Narrowings& proved = {});
  void AssumeFromNowOn(const Narrowings& proved);
  void Forget(std::string_view subject);
  // `value`, or what is known better of the thing that `node` spells.
  ExprId Narrowed(Node node, ExprId value);

  // Counts a step of work, and now and then asks whether to give up.
  bool IsStopped() {
    if (++steps_ % kStepsBetweenChecks == 0 && stop_.ShouldStop()) stopped_ = true;
    return stopped_;
  }

  std::string_view Keep(std::string spelling);
  // Without the backticks or the `r#` that make a name of a keyword.
  static std::string_view NameOf(Node name);

  const Language language_;
  const syntax::Tokens& tokens_;
  const Cancellation& stop_;
  Bindings& out_;
  ScopeId scope_ = kFileScope;
  InFunction* function_ = nullptr;

 private:
  static constexpr size_t kStepsBetweenChecks = 4096;

  bool MayDescend(Node node);
  ExprId OfScope(Op op, ScopeId scope);
  void MarkCallee(ExprId callee, ExprId call);

  const Node root_;
  const std::span<const Node> parts_;
  bool stopped_ = false;
  size_t steps_ = 0;
  int depth_ = 0;
  uint32_t branch_end_ = kNowhere;
  Narrowings narrowings_;
};

template <class LanguageBinder>
void BindWith(const BinderInput& input) {
  LanguageBinder binder(input);
  static_cast<Binder&>(binder).BindFile(input.root);
}

}  // namespace tandem::binding
