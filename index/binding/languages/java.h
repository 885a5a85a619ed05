#pragma once

#include "index/binding/languages/classes.h"

namespace tandem::binding {

class JavaBinder final : public ClassBinder {
 public:
  using ClassBinder::ClassBinder;

 private:
  static constexpr Spaces kVariables = space::kValue | jvm::kPrivateField;
  static constexpr Spaces kMethods = space::kCallable | jvm::kAccessor;

  void BindFile(Node root) override;
  ExprId Lower(Node node, ExprId expected) override;
  ExprId LowerType(Node node) override;
  void LowerPattern(Node node, ExprId value) override;

  // java.cc
  ExprId LowerDeclaration(Node node);
  std::vector<Word> PathOf(Node name);
  bool HasModifier(Node declaration, syntax::Label word);
  std::vector<std::string_view> BindTypeParameters(Node list);
  void BindParameters(Node list);
  ExprId BindFunction(Node node);
  void BindMethod(Node node);
  void BindVariables(Node node);
  void BindComponents(Node record);
  void BindType(Node node);
  ExprId BindAnonymousClass(Node body, ExprId base);
  ExprId BindAnnotation(Node node);

  // java_values.cc
  // A class of `java.lang`, which may be the workspace's own.
  ExprId Standard(std::string_view name, const Exprs& types = {});
  ExprId WithDimensions(ExprId type, Node dimensions);
  std::vector<Argument> ArgumentsOf(Node node);
  // What stands before a dot or `::`.
  ExprId Receiver(Node node);
  ExprId ReceiverOf(Node access);
  ExprId BindCreation(Node node);
  ExprId BindLambda(Node node, ExprId expected);
  ExprId BindMethodReference(Node node);
  ExprId BindSwitch(Node node, ExprId expected);

  ExprId string_ = kUnknown;
};

}  // namespace tandem::binding
