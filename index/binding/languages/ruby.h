// Ruby's binder: definitions are in ruby.cc, statements and expressions in ruby_values.cc.
//
// Locals, constants and methods are each looked up along a chain of scopes of their own. A class is
// known by its full name, and each `class` or `module` statement extends it.
#pragma once

#include "index/binding/flow_binder.h"

namespace tandem::binding {

class RubyBinder final : public FlowBinder {
 public:
  using FlowBinder::FlowBinder;

  void BindFile(Node root) override;

 private:
  // The innermost `class` or `module`.
  struct Nesting {
    // The dotted names of it and of those around it, outermost first.
    std::vector<std::string_view> paths;
    ScopeId constants = kFileScope;
    // The same without the ancestors, for the names of those ancestors.
    ScopeId lexical = kFileScope;
    ScopeId body = kNoScope;
  };
  // Where `def` puts a method.
  struct Definee {
    ScopeId scope = kNoScope;
    bool is_singleton = false;
    // After `module_function` or `extend self`.
    bool is_both = false;
  };
  struct Receiver {
    ExprId self = kUnknown;
    // Where a call without a receiver is looked up.
    ScopeId methods = kFileScope;
    // The type that has the instance variables.
    ScopeId type = kNoScope;
    bool is_singleton = false;
  };
  struct Method {
    std::string_view name;
    ExprId inherited = kUnknown;
  };

  // ruby.cc
  ExprId Lower(Node node, ExprId expected) override;
  Receiver ReceiverOf(ScopeId type, bool is_singleton);
  Receiver ReceiverFrom(ExprId self);
  // Declares the class or module `path`, and binds `body`. `maker` is the call that makes it.
  void BindType(Node path, bool is_module, ExprId superclass, Node body, Node maker = {});
  bool BindMadeType(Node target, Node value);
  void DeclareConstant(Node target, ExprId value);
  Definee SingletonOf(Node object);
  Definee& CurrentDefinee();
  void DeclareMethod(const Definee& definee, std::string_view name, uint32_t offset, ExprId value);
  void BindMethod(Node node);
  void BindAlias(Node name, Node original);
  void BindAttributes(Node list, bool reads, bool writes);
  void BindMixins(std::string_view how, const std::vector<Node>& modules);
  // Whether the call is one of those by which Ruby declares.
  bool BindDeclaringCall(Node call);

  // ruby_values.cc
  ExprId LowerValue(Node node);
  void LowerPattern(Node node, ExprId value) override;
  Narrowings ProvedByTest(Node test) override;
  ExprId BindStatements(Node node);
  ExprId BindIdentifier(Node node);
  ExprId BindVariable(Node node);
  ExprId BindSuper(Node node);
  // A use of `name` at `offset`, as a member of `receiver`.
  ExprId MemberAt(ExprId receiver, std::string_view name, uint32_t offset,
                  Spaces spaces = space::kCallable);
  // What calling `callee`, the method `name` of `receiver`, gives.
  ExprId ResultOf(ExprId receiver, std::string_view name, ExprId callee);
  ExprId BindCallOf(Node node);
  void BindBlock(Node block, const Receiver& receiver, ExprId first = kUnknown);
  Receiver ReceiverInBlockOf(std::string_view method);
  void BindParameters(Node list, ExprId first = kUnknown);
  ExprId BindAssignment(Node node);
  ExprId BindIf(Node node, bool runs_if);
  ExprId BindCase(Node node);
  void BindMatchPattern(Node pattern);

  Nesting nesting_;
  Definee definee_{kFileScope};
  Receiver receiver_;
  Method method_;
  // Holds what is found only through outlines, by its full name.
  ScopeId listed_ = kNoScope;
  // Where the target of an assignment starts to hold its value.
  uint32_t assigned_from_ = 0;
};

}  // namespace tandem::binding
