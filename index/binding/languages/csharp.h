#pragma once

#include "index/binding/languages/classes.h"

namespace tandem::binding {

class CSharpBinder final : public ClassBinder {
 public:
  using ClassBinder::ClassBinder;

 private:
  static constexpr Spaces kTypes = space::kType | space::kQualifier;
  static constexpr Spaces kLocals = space::kValue | space::kCallable;
  static constexpr Spaces kAnything = kTypes | kLocals;

  void BindFile(Node root) override;
  ExprId Lower(Node node, ExprId expected) override;
  ExprId LowerType(Node node) override;
  void LowerPattern(Node node, ExprId value) override;

  // csharp.cc
  ExprId LowerDeclaration(Node node);
  static bool HasModifier(Node declaration, std::string_view word);
  void EnterNamespace(Node name);
  void BindUsing(Node node);
  void BindAttributes(Node node);
  ExprId BindAttribute(Node node);
  std::vector<std::string_view> BindTypeParameters(Node declaration);
  void BindParameters(Node list, ExprId expected = kUnknown);
  void BindAccessors(Node node, ExprId type);
  ExprId BindFunction(Node node);
  void BindMethod(Node node);
  Declaration& DeclareMember(Node node, Node name, ExprId type);
  void BindVariables(Node declaration, Node owner);
  void BindPrimaryConstructor(Node node);
  void BindType(Node node);

  // csharp_values.cc
  // The first child that is an expression, `this` and `base` included; or the last.
  ExprId BindOperand(Node parent, ExprId expected = kUnknown);
  // A simple or generic name, as a member of `qualifier` if that is given.
  ExprId BindSimpleName(Node node, std::optional<ExprId> qualifier, Spaces spaces);
  // A name, qualified or not, or an access to a member.
  ExprId BindPath(Node node, Spaces spaces);
  std::vector<Argument> ArgumentsOf(Node list);
  void BindInitializer(Node initializer, ExprId type);
  ExprId BindCreation(Node node, ExprId expected);
  ExprId BindAnonymousObject(Node node);
  ExprId BindLambda(Node node, ExprId expected);
  ExprId NumberOf(Node literal);

  // csharp_statements.cc
  ExprId LowerStatement(Node node, ExprId expected);
  void BindCase(Node node, ExprId subject, ExprId expected, Exprs& values);
  ExprId BindQuery(Node node);

  std::string_view namespace_;
  // Within an `extension` block.
  ExprId extended_ = kUnknown;
};

}  // namespace tandem::binding
