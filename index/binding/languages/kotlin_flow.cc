// Kotlin's branches and loops, and the smart casts that they allow.
#include "index/binding/languages/kotlin.h"

namespace tandem::binding {
namespace {

constexpr int kDeepestCondition = 16;

}  // namespace

KotlinBinder::Narrowings KotlinBinder::ProvedBy(Node condition, bool truth, int depth) {
  if (depth > kDeepestCondition) return {};
  if (condition.Is("parenthesized_expression") ||
      (condition.Is("unary_expression") && condition.HasToken("!"))) {
    return ProvedBy(condition.FirstChild(), truth != condition.HasToken("!"), depth + 1);
  }
  if (condition.Is("is_expression") && condition.HasToken("is") == truth) {
    const auto type = tested_types_.find(condition["right"].begin());
    if (type != tested_types_.end()) return {{condition["left"].text(), type->second}};
  }
  if (!condition.Is("binary_expression") || condition["operator"].text() != (truth ? "&&" : "||")) {
    return {};
  }
  Narrowings proved = ProvedBy(condition["left"], truth, depth + 1);
  std::ranges::copy(ProvedBy(condition["right"], truth, depth + 1), back_inserter(proved));
  return proved;
}

// It holds up to the end of the current block.
void KotlinBinder::Learn(const Narrowings& proved) {
  if (scope().kind != Scope::Kind::kBlock || scope_ == initializers_) return;
  AssumeFromNowOn(proved);
  for (const Narrowing& narrowing : proved) {
    if (narrowing.subject != "this") continue;
    scope_ = NewScope(Scope::Kind::kBlock);
    scope().receiver = narrowing.value;
  }
}

ExprId KotlinBinder::BindStatements(const std::vector<Node>& statements, ExprId expected) {
  const auto block = Enter(Scope::Kind::kBlock);
  const auto assumed = Assume();
  ExprId value = Plain();
  for (const Node statement : statements) {
    value = Bind(statement, statement == statements.back() ? expected : kUnknown);
  }
  return value;
}

ExprId KotlinBinder::BindBranch(Node node, const Narrowings& proved, ExprId expected) {
  const auto block = Enter(Scope::Kind::kBlock);
  const auto assumed = Assume();
  Learn(proved);
  // Braces here are a block, though the grammar may take them for a lambda.
  const bool is_block = node.Is("lambda_literal") && !node.HasToken("->");
  return is_block ? BindStatements(node.Children(), expected) : Bind(node, expected);
}

ExprId KotlinBinder::BindIf(Node node, ExprId expected) {
  const Node condition = node["condition"];
  Bind(condition);
  Exprs values;
  for (const Node branch : node.Children()) {
    if (branch == condition) continue;
    const bool truth = tokens_.Word(tokens_.IndexAt(branch.begin()) - 1) != "else";
    values.push_back(BindBranch(branch, ProvedBy(condition, truth), expected));
    if (out_.exprs[values.back()].op == Op::kNothing && !node.HasToken("else")) {
      Learn(ProvedBy(condition, false));
    }
  }
  return node.HasToken("else") ? Add({.op = Op::kEither}, values) : Plain();
}

ExprId KotlinBinder::BindWhen(Node node, ExprId expected) {
  const auto block = Enter(Scope::Kind::kBlock);
  const auto assumed = Assume();
  const std::vector<Node> parts = node.ChildOfType("when_subject").Children();
  Node subject = parts.empty() ? Node() : parts.back();
  const ExprId value = Bind(subject);
  if (const Node variable = node.ChildOfType("when_subject").ChildOfType("variable_declaration")) {
    DeclareVariable(variable, value, subject.end());
    subject = variable.ChildOfType("identifier");
  }
  Exprs values;
  for (const Node entry : node.Children()) {
    if (!entry.Is("when_entry")) {
      if (entry.Is("ERROR")) Bind(entry);
      continue;
    }
    const std::vector<Node> conditions = entry.All("condition");
    Narrowings proved;
    Narrowings refuted;
    for (const Node condition : conditions) {
      if (condition.Is("type_test")) {
        const Narrowing test{subject.text(), Type(condition.FirstChild())};
        (condition.HasToken("is") ? proved : refuted).push_back(test);
        continue;
      }
      Bind(condition);
      if (subject) continue;
      proved = ProvedBy(condition, true);
      refuted = ProvedBy(condition, false);
    }
    if (conditions.size() != 1) proved.clear();
    for (const Node body : entry.Children()) {
      if (std::ranges::count(conditions, body) == 0) {
        values.push_back(BindBranch(body, proved, expected));
      }
    }
    Learn(refuted);
  }
  return Add({.op = Op::kEither}, values);
}

ExprId KotlinBinder::BindBinary(Node node, ExprId expected) {
  const std::string_view sign = node["operator"].text();
  const ExprId left = Bind(node["left"], sign == "?:" ? expected : kUnknown);
  if (sign == "?:") return Either({left, BindBranch(node["right"], {}, expected)});
  const bool is_logical = sign == "&&" || sign == "||";
  const ExprId right =
      is_logical ? BindBranch(node["right"], ProvedBy(node["left"], sign == "&&"), kUnknown)
                 : Bind(node["right"]);
  const ExprId plain = Operation(sign, left, right, Primitive("String"), Primitive("Boolean"));
  if (out_.exprs[plain].op != Op::kEither) return plain;
  const std::string_view method = sign == "+"   ? "plus"
                                  : sign == "-" ? "minus"
                                  : sign == "*" ? "times"
                                                : "div";
  return Call(Member(left, method, space::kCallable), {right});
}

ExprId KotlinBinder::LowerFlow(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("block"):
      return BindStatements(node.Children(), expected);
    case Id("if_expression"):
      return BindIf(node, expected);
    case Id("when_expression"):
      return BindWhen(node, expected);
    case Id("binary_expression"):
      return BindBinary(node, expected);
    case Id("is_expression"): {
      Bind(node["left"]);
      const ExprId type = Type(node["right"]);
      tested_types_[node["right"].begin()] = type;
      return Primitive("Boolean");
    }
    case Id("as_expression"): {
      Bind(node["left"]);
      const ExprId type = Type(node["right"]);
      if (node.HasToken("as")) Learn({{node["left"].text(), type}});
      return type;
    }
    case Id("in_expression"):
      BindChildren(node);
      return Primitive("Boolean");
    case Id("range_expression"): {
      const Exprs ends = BindAll(node.Children());
      return Builtin("Iterable", {Either(ends)});
    }
    case Id("return_expression"):
      Ignore(node["label"]);
      for (const Node value : node.Children()) {
        if (value != node["label"]) Bind(value, function_ ? function_->expected : kUnknown);
      }
      return Nothing();
    case Id("throw_expression"):
      BindChildren(node);
      return Nothing();
    case Id("try_expression"): {
      Exprs values = BindAll(node.Children(), expected);
      if (node.ChildOfType("finally_block")) values.pop_back();
      return Add({.op = Op::kEither}, values);
    }
    case Id("catch_block"): {
      const auto block = Enter(Scope::Kind::kBlock);
      Local(node.ChildOfType("identifier"), Type(TypeIn(node, 0)));
      return Bind(node.ChildOfType("block"), expected);
    }
    case Id("for_statement"): {
      const std::vector<Node> parts = node.Children();
      const auto variable = std::ranges::find_if(parts, [](Node part) {
        return part.Is("variable_declaration") || part.Is("multi_variable_declaration");
      });
      if (parts.end() - variable < 2) return BindInBlock(node);
      const ExprId item = ItemOf(Bind(variable[1]));
      const auto block = Enter(Scope::Kind::kBlock);
      Pattern(*variable, item);
      for (const Node body : std::span(variable + 2, parts.end())) BindBranch(body, {}, kUnknown);
      return Plain();
    }
    case Id("while_statement"):
      Bind(node["condition"]);
      for (const Node body : node.Children()) {
        if (body != node["condition"])
          BindBranch(body, ProvedBy(node["condition"], true), kUnknown);
      }
      return Plain();
    case Id("do_while_statement"): {
      // The condition sees what the body declares.
      const auto block = Enter(Scope::Kind::kBlock);
      for (const Node part : node.Children()) {
        part.Is("block") || part.Is("lambda_literal") ? BindChildren(part) : Bind(part);
      }
      return Plain();
    }
    default:
      return LowerDeclaration(node);
  }
}

}  // namespace tandem::binding
