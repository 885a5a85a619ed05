// The binder for JavaScript, TypeScript and TSX, in four parts: statements and declarations,
// expressions, types, and modules.
#pragma once

#include "index/binding/binder.h"

namespace tandem::binding {

class ScriptBinder final : public Binder {
 public:
  using Binder::Binder;

 private:
  static constexpr Spaces kValueSpaces = space::kValue;
  static constexpr Spaces kClassSpaces = space::kValue | space::kType;

  // script.cc
  void BindFile(Node root) override;
  ExprId Lower(Node node, ExprId expected) override;
  void LowerPattern(Node node, ExprId value) override;
  Declaration& DeclareVariable(Node name, ExprId value);
  void BindVariables(Node node);
  void BindVariable(Node declarator, bool is_hoisted);
  // `receiver` is what `this` is inside; nothing for an arrow function, which keeps the outer one.
  ExprId BindFunction(Node node, ExprId expected, std::optional<ExprId> receiver);
  ExprId BindNamedFunction(Node node, std::string_view name, ExprId expected);
  void BindParameter(Node node, InFunction& function, ExprId expected);
  ExprId BindClass(Node node, Declaration& declared);
  void BindMember(Node member, ExprId expected);
  void BindNamespace(Node node);
  void BindEnum(Node node);
  void BindIf(Node node);
  void BindSwitch(Node node);

  // script_values.cc
  ExprId LowerValue(Node node, ExprId expected);
  ExprId BindObject(Node node, ExprId expected);
  ExprId BindAssignment(Node node);
  ExprId BindCallOf(Node node, ExprId expected);
  ExprId BindElement(Node node);
  ExprId Awaited(ExprId value);
  // What `condition` proves if it comes out as `outcome`.
  Narrowings Proved(Node condition, bool outcome, int depth = 0);
  // What is proved by `tag`, which is `subject.member`, being or not being one of `literals`.
  Narrowings Tagged(Node tag, const std::vector<Node>& literals, bool is_one);

  // script_types.cc
  ExprId LowerType(Node node) override;
  ExprId TypeName(Node node, Spaces spaces);
  ExprId BindObjectType(Node node);
  std::vector<std::string_view> BindTypeParameters(Node list, Exprs* defaults = nullptr);

  // script_modules.cc
  void BindImport(Node node);
  void BindExport(Node node);
  // Handles `module.exports = value` and `exports.name = value`, if `target` is one of those.
  bool BindCommonExport(Node target, ExprId value);
  void Export(std::string_view name, uint32_t offset, ExprId value);
  // The module that `require("m")` or `import("m")` gives; kUnknown for any other call.
  ExprId Required(Node call);

  ExprId this_ = kUnknown;
  // The type scope that `this.x = y` adds to, and that `super` is about.
  ScopeId class_ = kNoScope;
  // The names that a pattern declares stand for what they are taken from.
  bool is_importing_ = false;
};

// The text of a string literal or of a property's name, without quotes.
std::string_view Unquoted(Node node);

}  // namespace tandem::binding
