// A binder for languages in which assigning to a variable declares it for the whole function.
#pragma once

#include "index/binding/binder.h"

namespace tandem::binding {

class FlowBinder : public Binder {
 public:
  using Binder::Binder;

 protected:
  // Gives the variable `name` of the scope `home` a value from the offset `from` on.
  void AssignIn(ScopeId home, Node name, ExprId value, uint32_t from);
  // For code that may run again: what is assigned in it also holds from its start.
  Setting<uint32_t> EnterLoop(Node node) { return {loop_begin_, node.begin()}; }
  // Binds code that runs only sometimes, and then with `proved` known.
  ExprId BindBranch(Node node, const Narrowings& proved = {});

  // What `condition` proves if it comes out as `outcome`.
  Narrowings Proved(Node condition, bool outcome, int depth = 0);
  // Binds `left && right` and `left || right`. Gives the value of the whole.
  ExprId BindLogical(Node node);
  // What a test of a type proves if it holds. Nothing, if `test` is something else.
  virtual Narrowings ProvedByTest(Node test) = 0;

 private:
  uint32_t loop_begin_ = 0;
};

// Whether the operator of a binary expression is a logical "and" or "or".
bool IsLogical(Node node);

}  // namespace tandem::binding
