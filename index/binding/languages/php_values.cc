#include "index/binding/languages/php.h"

namespace tandem::binding {
namespace {

bool IsName(Node node) {
  return node.Is("name") || node.Is("qualified_name") || node.Is("relative_name");
}

bool Leaves(Node body) {
  const std::vector<Node> statements = body.Children();
  const Node last = body.Is("compound_statement") && !statements.empty() ? statements.back() : body;
  return last.Is("return_statement") || last.Is("continue_statement") ||
         last.Is("break_statement") || last.FirstChild().Is("throw_expression");
}

}  // namespace

ExprId PhpBinder::BindVariable(Node node) {
  const Node name = node.FirstChild();
  if (name.text() == "this") return Self(class_.scope);
  // A call may have set it by reference. In a function it is a local all the same.
  if (function_ != nullptr && ScopeDeclaring(name.text()) == kNoScope) {
    Declare(Kind::kVariable, name, space::kValue);
  }
  return Narrowed(name, Name(name, space::kValue));
}

ExprId PhpBinder::BindMember(ExprId receiver, Node name, Spaces spaces) {
  if (name.Is("name")) return Member(receiver, name, spaces);
  Bind(name);
  return kUnknown;
}

ExprId PhpBinder::BindClassOf(Node node) {
  if (!IsName(node) && !node.Is("relative_scope")) {
    // An object serves for its class, but a string may name any.
    const ExprId object = Bind(node);
    return node.text() == "$this" ? TypeOf(object) : kUnknown;
  }
  if (node.text() == "parent") return class_.parent;
  if (IsOneOf(node.text(), {"self", "static"})) return TypeOf(ClassNamed(node.text(), kNowhere));
  return Qualified(node.text(), node.begin(), space::kType);
}

ExprId PhpBinder::BindArguments(ExprId callee, Node list) {
  std::vector<Argument> arguments;
  for (const Node argument : list.Children()) {
    const std::vector<Node> parts = argument.Children();
    if (!parts.empty()) arguments.push_back({parts.back(), argument["name"]});
  }
  // `f(...)` is the function itself.
  return list.ChildOfType("variadic_placeholder") ? callee : BindCall(callee, arguments);
}

void PhpBinder::LowerPattern(Node node, ExprId value) {
  switch (node.type()) {
    case Id("variable_name"):
      return AssignIn(scope_, node.FirstChild(), value, assigned_from_);
    case Id("by_ref"):
      return Pattern(node.FirstChild(), value);
    case Id("list_literal"):
      for (const Node item : node.Children()) Pattern(item, kUnknown);
      return;
    default:
      Forget(node.text());
      Bind(node);
  }
  const bool is_own = node["object"].text() == "$this" && node["name"].Is("name");
  const bool is_static = IsOneOf(node["scope"].text(), {"self", "static"}) &&
                         node.Is("scoped_property_access_expression");
  if ((!is_own && !is_static) || class_.scope == kNoScope) return;
  const auto inside = Enter(class_.scope);
  Declaration& assigned =
      Declare(Kind::kAssignment, is_own ? node["name"] : node["name"].FirstChild(), space::kValue);
  assigned.is_static = is_static;
  assigned.value = value;
}

ExprId PhpBinder::BindAssignment(Node node) {
  const Node left = node["left"];
  ExprId value = Bind(node["right"]);
  if (node.Is("augmented_assignment_expression")) {
    const ExprId before = Bind(left);
    if (!node.HasToken("?\?=")) return kUnknown;
    value = Either({before, value});
  }
  if (left.Is("variable_name")) {
    const std::string_view type = TypeInDoc(DocOf(node), "@var", left.FirstChild().text());
    value = FirstKnown({DocumentedType(type), value});
  }
  const Setting from(assigned_from_, node.end());
  Pattern(left, value);
  return value;
}

Binder::Narrowings PhpBinder::ProvedByTest(Node test) {
  if (!test.HasToken("instanceof") || !IsName(test["right"])) return {};
  const Node subject = test["left"];
  return {{(subject.Is("variable_name") ? subject.FirstChild() : subject).text(),
           ClassNamed(test["right"].text(), kNowhere)}};
}

ExprId PhpBinder::BindBinary(Node node) {
  if (IsLogical(node)) {
    BindLogical(node);
    return Plain();
  }
  const ExprId left = Bind(node["left"]);
  if (node.HasToken("??")) return Either({left, BindBranch(node["right"])});
  node.HasToken("instanceof") ? BindClassOf(node["right"]) : Bind(node["right"]);
  return node.HasToken(".") ? Plain() : kUnknown;
}

void PhpBinder::BindIf(Node node) {
  std::vector<Node> clauses = node.All("alternative");
  clauses.insert(clauses.begin(), node);
  {
    const auto otherwise = Assume();
    for (const Node clause : clauses) {
      clause == node ? Bind(node["condition"]) : BindBranch(clause["condition"]);
      BindBranch(clause["body"], Proved(clause["condition"], true));
      AssumeFromNowOn(Proved(clause["condition"], false));
    }
  }
  if (Leaves(node["body"])) AssumeFromNowOn(Proved(node["condition"], false));
}

void PhpBinder::BindForeach(Node node) {
  const std::vector<Node> parts = node.Children();
  if (parts.size() < 2) return;
  const ExprId element = Item(Bind(parts[0]), 0);
  const auto branch = EnterBranch(node);
  const auto loop = EnterLoop(node);
  const Setting from(assigned_from_, parts[1].end());
  const std::vector<Node> targets =
      parts[1].Is("pair") ? parts[1].Children() : std::vector{parts[1]};
  for (const Node target : targets) Pattern(target, target == targets.back() ? element : kUnknown);
  Bind(node["body"]);
}

ExprId PhpBinder::LowerValue(Node node) {
  switch (node.type()) {
    case Id("variable_name"):
      return BindVariable(node);
    case Id("name"):
    case Id("qualified_name"):
    case Id("relative_name"):
      // A call that is still being typed is parsed as a constant and an error.
      return Qualified(node.text(), node.begin(),
                       out_.text[node.end()] == '(' ? Spaces{space::kCallable} : kConstant);
    case Id("ERROR"):
      // Nothing tells what a stray name is, so it is left unresolved.
      for (const Node child : node.Children()) {
        if (!IsName(child)) Bind(child);
      }
      return kUnknown;
    case Id("null"):
    case Id("boolean"):
      return Nothing();
    case Id("throw_expression"):
      BindChildren(node);
      return Nothing();
    case Id("string"):
    case Id("encapsed_string"):
    case Id("integer"):
    case Id("float"):
      BindChildren(node);
      return Plain();
    case Id("parenthesized_expression"):
    case Id("clone_expression"):
    case Id("error_suppression_expression"):
      return Bind(node.FirstChild());
    case Id("subscript_expression"): {
      const Exprs parts = BindAll(node.Children());
      return parts.empty() ? kUnknown : Narrowed(node, Item(parts.front(), 0));
    }
    case Id("member_access_expression"):
    case Id("nullsafe_member_access_expression"):
      return Narrowed(node, BindMember(Bind(node["object"]), node["name"], space::kValue));
    case Id("member_call_expression"):
    case Id("nullsafe_member_call_expression"):
      return BindArguments(BindMember(Bind(node["object"]), node["name"], space::kCallable),
                           node["arguments"]);
    case Id("scoped_call_expression"):
      return BindArguments(BindMember(BindClassOf(node["scope"]), node["name"], space::kCallable),
                           node["arguments"]);
    case Id("scoped_property_access_expression"):
      return BindMember(BindClassOf(node["scope"]), node["name"].FirstChild(), space::kValue);
    case Id("class_constant_access_expression"): {
      const std::vector<Node> parts = node.Children();
      if (parts.size() != 2) return BindChildren(node);
      const ExprId type = BindClassOf(parts[0]);
      return parts[1].text() == "class" ? kUnknown : BindMember(type, parts[1], kConstant);
    }
    case Id("function_call_expression"): {
      const Node callee = node["function"];
      const ExprId call =
          BindArguments(IsName(callee) ? Qualified(callee.text(), callee.begin(), space::kCallable)
                                       : Bind(callee),
                        node["arguments"]);
      if (IsOneOf(callee.text(), {"assert", "\\assert"})) {
        AssumeFromNowOn(Proved(node["arguments"].FirstChild().FirstChild(), true));
      }
      return call;
    }
    case Id("object_creation_expression"):
    case Id("attribute"): {
      if (node.FirstChild().Is("anonymous_class")) return Bind(node.FirstChild());
      const ExprId type = BindClassOf(node.FirstChild());
      Call(type);
      Bind(node.ChildOfType("arguments"));
      return InstanceOf(type);
    }
    case Id("arguments"):
      return BindArguments(kUnknown, node);
    case Id("assignment_expression"):
    case Id("reference_assignment_expression"):
    case Id("augmented_assignment_expression"):
      return BindAssignment(node);
    case Id("binary_expression"):
      return BindBinary(node);
    case Id("conditional_expression"): {
      const Node condition = node["condition"];
      const ExprId tested = Bind(condition);
      return Either({node["body"] ? BindBranch(node["body"], Proved(condition, true)) : tested,
                     BindBranch(node["alternative"], Proved(condition, false))});
    }
    case Id("match_expression"): {
      Bind(node["condition"]);
      Exprs results;
      for (const Node arm : node["body"].Children()) {
        const std::vector<Node> tests = arm["conditional_expressions"].Children();
        BindAll(tests);
        const bool is_test = tests.size() == 1 && node["condition"].text() == "(true)";
        results.push_back(
            BindBranch(arm["return_expression"], Proved(is_test ? tests[0] : Node(), true)));
      }
      return Either(results);
    }
    case Id("return_statement"):
      return Return(node.FirstChild());
    case Id("yield_expression"):
      if (function_ != nullptr) function_->returned.push_back(kUnknown);
      return BindChildren(node);
    case Id("if_statement"):
      BindIf(node);
      return kUnknown;
    case Id("foreach_statement"):
      BindForeach(node);
      return kUnknown;
    case Id("while_statement"):
    case Id("do_statement"):
    case Id("for_statement"): {
      const auto loop = EnterLoop(node);
      for (const Node part : node.Children()) {
        const bool is_guarded = node.Is("while_statement") && part == node["body"];
        part == node["body"]
            ? BindBranch(part, Proved(is_guarded ? node["condition"] : Node(), true))
            : Bind(part);
      }
      return kUnknown;
    }
    case Id("try_statement"):
    case Id("switch_block"):
      for (const Node part : node.Children()) BindBranch(part);
      return kUnknown;
    case Id("catch_clause"): {
      const Setting from(assigned_from_, node["body"].begin());
      Pattern(node["name"], Type(node["type"]));
      return Bind(node["body"]);
    }
    case Id("global_declaration"):
      for (const Node variable : node.Children()) {
        if (!variable.Is("variable_name") || function_ == nullptr) continue;
        Declaration& global = Declare(Kind::kImport, variable.FirstChild(), space::kValue);
        const auto top = Enter(kFileScope);
        global.value = Use(Name(global.name, kNowhere, space::kValue), global.offset);
      }
      return kUnknown;
    case Id("goto_statement"):
    case Id("named_label_statement"):
      Ignore(node.FirstChild());
      return kUnknown;
    default:
      return BindChildren(node);
  }
}

}  // namespace tandem::binding
