#include "index/binding/flow_binder.h"

namespace tandem::binding {
namespace {

constexpr int kDeepestCondition = 8;

bool IsConjunction(Node node) { return IsOneOf(node["operator"].text(), {"&&", "and"}); }

}  // namespace

bool IsLogical(Node node) {
  return IsConjunction(node) || IsOneOf(node["operator"].text(), {"||", "or"});
}

void FlowBinder::AssignIn(ScopeId home, Node name, ExprId value, uint32_t from) {
  Name(name, space::kValue);
  const auto there = Enter(home);
  const auto earlier = out_.Find(home, name.text());
  if (!earlier.empty() && earlier.front()->from < loop_begin_) {
    Declaration& next_round = Declare(Kind::kAssignment, name.text(), kNowhere, space::kValue);
    next_round.value = value;
    next_round.from = loop_begin_;
  }
  DeclareLocal(name, value, from, space::kValue);
}

ExprId FlowBinder::BindBranch(Node node, const Narrowings& proved) {
  if (!node) return Nothing();
  const auto branch = EnterBranch(node);
  const auto assumed = Assume(proved);
  return Bind(node);
}

Binder::Narrowings FlowBinder::Proved(Node condition, bool outcome, int depth) {
  if (!condition || depth > kDeepestCondition) return {};
  const bool is_negated = IsOneOf(condition["operator"].text(), {"!", "not"});
  if (is_negated || condition.Is("parenthesized_expression") ||
      condition.Is("parenthesized_statements")) {
    return Proved(condition.FirstChild(), outcome != is_negated, depth + 1);
  }
  if (!IsLogical(condition)) return outcome ? ProvedByTest(condition) : Narrowings();
  Narrowings left = Proved(condition["left"], outcome, depth + 1);
  const Narrowings right = Proved(condition["right"], outcome, depth + 1);
  if (IsConjunction(condition) == outcome) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
  }
  // Only one side need hold.
  if (left.size() != 1 || right.size() != 1 || left[0].subject != right[0].subject) return {};
  return {{left[0].subject, Either({left[0].value, right[0].value})}};
}

ExprId FlowBinder::BindLogical(Node node) {
  const ExprId left = Bind(node["left"]);
  const ExprId right = BindBranch(node["right"], Proved(node["left"], IsConjunction(node)));
  return IsConjunction(node) ? right : Either({left, right});
}

}  // namespace tandem::binding
