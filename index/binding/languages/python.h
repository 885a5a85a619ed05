// Python's binder: statements are in python.cc, expressions and annotations in python_values.cc.
#pragma once

#include <set>

#include "index/binding/binder.h"

namespace tandem::binding {

class PythonBinder final : public Binder {
 public:
  using Binder::Binder;

 private:
  // Only the fields of a class without `__init__` are in this space: keyword arguments name them.
  static constexpr Spaces kField = space::kTag;
  static constexpr Spaces kOrdinary = space::kAny & ~kField;

  struct Class {
    ScopeId scope = kNoScope;
    bool is_enum = false;
    bool has_init = false;
  };

  struct Loop {
    ScopeId scope = kNoScope;
    uint32_t begin = 0;
  };

  // python.cc
  ExprId Lower(Node node, ExprId expected) override;
  void LowerPattern(Node node, ExprId value) override;
  Declaration* BindTarget(Node target, ExprId value, uint32_t from);
  void CarryAroundLoop(std::string_view name, ExprId value);
  ExprId BindAssignment(Node node);
  bool BindTypeVariable(Node name, Node call);
  std::vector<std::string_view> BindTypeParameters(Node list);
  void BindFunction(Node node, const std::vector<Node>& decorators);
  void BindParameters(Node list, InFunction& function, ExprId receiver, ExprId expected);
  void BindClass(Node node);
  void BindImport(Node node);
  void BindIf(Node node);
  void BindCasePattern(Node pattern);
  bool InClassBody() const;

  // python_values.cc
  ExprId LowerValue(Node node, ExprId expected);
  ExprId LowerType(Node node) override;
  ExprId Generic(std::string_view name, ExprId generic, const Exprs& types);
  ExprId QuotedType(std::string_view& text, uint32_t offset, int depth);
  ExprId BindSubscript(Node node);
  ExprId BindCallOf(Node node);
  ExprId BindComprehension(Node node, std::string_view container);
  ExprId ElementOf(ExprId iterable);
  // What `condition` proves if it comes out as `outcome`.
  Narrowings Proved(Node condition, bool outcome, int depth = 0);

  Class class_;
  Loop loop_;
  // The first parameter of the method that the code is in.
  std::string_view receiver_;
  // The names that a function's scope has declared `global` or `nonlocal`.
  std::set<std::pair<ScopeId, std::string_view>> outer_names_;
  // Where the target of an assignment starts to hold its value.
  uint32_t assigned_from_ = 0;
};

// `c` in `a.b.c` and in `a.b.c(d)`.
std::string_view LastPartOf(std::string_view dotted);

}  // namespace tandem::binding
