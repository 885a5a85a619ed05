// The binder for Swift, in three parts: declarations and types, statements and patterns, and
// expressions.
//
// An optional counts as what it wraps, so `?`, `!` and `if let` pass a value on as it is.
#pragma once

#include "index/binding/binder.h"

namespace tandem::binding {

class SwiftBinder final : public Binder {
 public:
  using Binder::Binder;

 private:
  using Nodes = std::vector<Node>;

  // Declared by a struct whose initializer takes its properties by name. It has the struct's type.
  static constexpr std::string_view kProperties = "<properties>";

  // swift.cc
  void BindFile(Node root) override;
  // False if `node` is no declaration.
  bool BindDeclaration(Node node);
  bool IsStatic(Node declaration) const;
  std::vector<std::string_view> BindGenerics(Node declaration);
  void BindConstraints(Node list, absl::flat_hash_map<std::string_view, Exprs>& bounds);
  void BindNominal(Node node);
  void BindExtension(Node node);
  void BindTypeBody(Node node, const Exprs& bases);
  void AddMemberwiseInitializer(size_t first_member);
  void BindFunction(Node node, std::string_view name, Node name_node);
  void BindParameter(Node node, Node fallback, InFunction& function);
  void BindProperties(Node node);
  void BindAccessors(Node node, ExprId type);
  void BindCases(Node node);
  void BindAlias(Node node);
  ExprId LowerType(Node node) override;
  ExprId NamedType(Node node);
  ExprId TupleOf(const Nodes& labels, const Exprs& items);

  // swift_statements.cc
  ExprId LowerStatement(Node node, ExprId expected);
  // Returns the value of a body that is a single expression.
  ExprId BindStatements(Node node, ExprId expected);
  ExprId BindConditional(Node node, ExprId expected);
  void BindCondition(const Nodes& pattern, const Nodes& values, uint32_t end);
  ExprId BindSwitch(Node node, ExprId expected);
  void BindLoop(Node node);
  void LowerPattern(Node node, ExprId value) override;
  void BindPatternParts(const Nodes& parts, ExprId value);
  void DeclareVariable(Node name, ExprId value);
  char TokenBefore(Node node) const { return tokens_[tokens_.IndexAt(node.begin()) - 1].kind; }
  char TokenAfter(Node node) const { return tokens_[tokens_.IndexAt(node.end())].kind; }

  // swift_values.cc
  ExprId Lower(Node node, ExprId expected) override;
  ExprId BindName(Node node);
  ExprId BindMember(ExprId operand, Node name);
  ExprId BindOperand(Node node, ExprId expected);
  ExprId BindSuffixed(Node node, ExprId expected);
  ExprId BindCallOf(Node node, ExprId expected);
  ExprId BindOperation(Node node, ExprId expected, bool is_operand);
  ExprId BindClosure(Node node, ExprId expected);
  ExprId BindCollection(Node node, ExprId expected);
  ExprId ItemAt(ExprId tuple, size_t position);

  // Whether the plain names of the current pattern are new variables, and from where on.
  bool is_binding_ = false;
  uint32_t visible_from_ = 0;
  // The expression that a suffix is about to be applied to.
  Node operand_;
  // The closures that are passed to the current call may take a tuple apart.
  bool spreads_tuples_ = false;
};

// Those of `node`'s children that are types.
std::vector<Node> SwiftTypesIn(Node node);

}  // namespace tandem::binding
