// PHP's binder: declarations and types are in php.cc, statements and expressions in php_values.cc.
//
// No scope of PHP lies inside another, but for an arrow function's. So variables, classes, and
// functions with constants are each looked up along a chain of scopes of their own.
#pragma once

#include "index/binding/flow_binder.h"

namespace tandem::binding {

class PhpBinder final : public FlowBinder {
 public:
  using FlowBinder::FlowBinder;

  static constexpr Spaces kConstant = space::kMacro;

  void BindFile(Node root) override;

 private:
  struct Names {
    std::string_view path;  // Of the namespace, dotted.
    ScopeId types = kNoScope;
    // With constants. Both fall back on the global namespace.
    ScopeId functions = kNoScope;
    // The dotted path that each `use` stands for.
    absl::flat_hash_map<std::string_view, std::string_view> aliases;
  };
  struct Class {
    ScopeId scope = kNoScope;
    ExprId parent = kUnknown;
    bool is_trait = false;
  };

  // php.cc
  ExprId Lower(Node node, ExprId expected) override;
  ExprId LowerType(Node node) override;
  void OpenNamespace(Node name);
  void BindUse(Node node);
  // What the possibly qualified name `written` denotes. `offset` is where it is used, if it is.
  ExprId Qualified(std::string_view written, uint32_t offset, Spaces spaces);
  // As Qualified, for a name inside the namespace `path`, which becomes the name's own.
  ExprId Within(std::string_view& path, std::string_view written, uint32_t offset, Spaces spaces);
  // The instances of `self`, `static`, `parent` or a class.
  ExprId ClassNamed(std::string_view written, uint32_t offset);
  ExprId DocumentedType(std::string_view written, int depth = 0);
  // The declared type, or the documented one if that tells more.
  ExprId TypeOrDocumented(Node type, std::string_view documented);
  ExprId BindClass(Node node);
  void BindTraits(Node node);
  void BindProperty(Node declaration, Node name, ExprId type, ExprId value);
  void BindConstants(Node node);
  ExprId BindFunction(Node node);
  void BindParameters(Node list, std::string_view doc);
  // The `/** ... */` right before `node`.
  std::string_view DocOf(Node node) const;

  // php_values.cc
  ExprId LowerValue(Node node);
  void LowerPattern(Node node, ExprId value) override;
  Narrowings ProvedByTest(Node test) override;
  ExprId BindVariable(Node node);
  ExprId BindMember(ExprId receiver, Node name, Spaces spaces);
  // What stands before `::`, or after `new` or `instanceof`.
  ExprId BindClassOf(Node node);
  ExprId BindArguments(ExprId callee, Node list);
  ExprId BindAssignment(Node node);
  ExprId BindBinary(Node node);
  void BindIf(Node node);
  void BindForeach(Node node);

  Names names_;
  Class class_;
  ScopeId global_names_ = kNoScope;
  // Where the target of an assignment starts to hold its value.
  uint32_t assigned_from_ = 0;
};

// The type that `doc` gives after `tag`, for the variable `name` if that is not empty.
std::string_view TypeInDoc(std::string_view doc, std::string_view tag, std::string_view name = {});

}  // namespace tandem::binding
