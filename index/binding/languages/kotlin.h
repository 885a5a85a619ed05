#pragma once

#include "index/binding/languages/classes.h"

namespace tandem::binding {

class KotlinBinder final : public ClassBinder {
 public:
  using ClassBinder::ClassBinder;

 private:
  // An object or a companion is a value, and a class is called to make an instance.
  static constexpr Spaces kValues = space::kValue | space::kType | jvm::kGetter;
  static constexpr Spaces kCallees = space::kCallable | space::kType;

  // A declaration's modifiers, which are read from tokens since the tree lacks them.
  struct Head {
    bool Has(std::string_view word) const { return std::ranges::count(words, word) > 0; }

    // Up to and with the keyword.
    std::vector<std::string_view> words;
    // Of the last modifier, and of the keyword.
    uint32_t last_modifier = kNowhere;
    uint32_t keyword = kNowhere;
  };
  // What `this@label` is.
  struct Receiver {
    std::string_view label;
    ExprId value;
    // What a plain `this` is there.
    ExprId innermost;
  };

  void BindFile(Node root) override;
  ExprId Lower(Node node, ExprId expected) override;
  ExprId LowerType(Node node) override;
  void LowerPattern(Node node, ExprId value) override;

  // kotlin.cc
  ExprId LowerDeclaration(Node node);
  Head BindHead(Node declaration);
  size_t BindAnnotation(size_t at);
  std::vector<std::string_view> BindTypeParameters(Node declaration);
  Setting<std::vector<Receiver>> WithReceiver(std::string_view label, ExprId value);
  void BindParameters(Node list, bool inherits_defaults);
  ExprId BindBody(Node body, ExprId declared);
  ExprId BindFunction(Node node, const Head& head, Declaration* declared);
  void DeclareAccessors(const Declaration& property, const Head& head);
  void BindProperty(Node node);
  void BindPrimaryConstructor(Node node, const Head& head, ScopeId body);
  // These two are called around and inside the type's body.
  Exprs BasesOf(Node node);
  void BindMembers(Node node, const Exprs& bases, const Head& head);
  void BindType(Node node);
  void BindEnumEntry(Node node);

  // kotlin_values.cc
  static bool IsType(Node node);
  // The first type among the children of `node` that starts in the range.
  static Node TypeIn(Node node, uint32_t begin, uint32_t end = kNowhere);
  static Spaces SpacesOfVariable(Node type, Node value);
  ExprId BindFunctionType(Node node);
  void DeclareVariable(Node variable, ExprId value, uint32_t from);
  std::vector<Argument> ArgumentsOf(Node list);
  ExprId BindName(Node node, Spaces spaces);
  ExprId BindCallWith(ExprId callee, ExprId owner, const std::vector<Argument>& arguments);
  ExprId BindCallOf(Node node);
  ExprId BindLambda(Node node, ExprId expected, std::string_view label);
  ExprId BindString(Node node);
  ExprId BindThis(Node node);
  ExprId BindReference(Node node);

  // kotlin_flow.cc
  ExprId LowerFlow(Node node, ExprId expected);
  // What holds if `condition`, which has been bound, comes out as `truth`.
  Narrowings ProvedBy(Node condition, bool truth, int depth = 0);
  void Learn(const Narrowings& proved);
  ExprId BindStatements(const std::vector<Node>& statements, ExprId expected);
  ExprId BindBranch(Node node, const Narrowings& proved, ExprId expected);
  ExprId BindIf(Node node, ExprId expected);
  ExprId BindWhen(Node node, ExprId expected);
  ExprId BindBinary(Node node, ExprId expected);

  std::vector<Receiver> receivers_;
  // The scope of the current class's initializers, which see its constructor's parameters.
  ScopeId initializers_ = kNoScope;
  bool in_companion_ = false;
  // By the offset of the type.
  absl::flat_hash_map<uint32_t, ExprId> tested_types_;
};

}  // namespace tandem::binding
