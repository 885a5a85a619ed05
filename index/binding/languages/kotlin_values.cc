// Kotlin's types and expressions.
#include <fmt/format.h>

#include "index/binding/languages/kotlin.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

// The grammar reads `!a.b()` as `(!a).b()`.
Node WithoutPrefixes(Node node) {
  while (node.Is("unary_expression") && node["argument"].begin() > node.begin()) {
    node = node["argument"];
  }
  return node;
}

}  // namespace

bool KotlinBinder::IsType(Node node) {
  return node.Is("user_type") || node.Is("nullable_type") || node.Is("function_type") ||
         node.Is("non_nullable_type") || node.Is("parenthesized_type");
}

Node KotlinBinder::TypeIn(Node node, uint32_t begin, uint32_t end) {
  for (const Node child : node.Children()) {
    if (IsType(child) && child.begin() >= begin && child.begin() < end) return child;
  }
  return {};
}

// A variable hides a function of its name only if it can be called itself.
Spaces KotlinBinder::SpacesOfVariable(Node type, Node value) {
  while (type.Is("nullable_type") || type.Is("parenthesized_type")) type = TypeIn(type, 0);
  const bool is_callable = type.Is("function_type") || value.Is("lambda_literal") ||
                           value.Is("anonymous_function") || value.Is("callable_reference");
  return space::kValue | (is_callable ? space::kCallable : 0);
}

ExprId KotlinBinder::BindFunctionType(Node node) {
  InFunction function(*this);
  const Node parameters = node.ChildOfType("function_type_parameters");
  Bind(node.ChildOfType("type_modifiers"));
  function->receiver = Type(TypeIn(node, 0, parameters.begin()));
  for (const Node parameter : parameters.Children()) {
    if (parameter.Is("parameter")) Ignore(parameter.FirstChild());
    const ExprId type = Type(parameter.Is("parameter") ? TypeIn(parameter, 0) : parameter);
    function->parameters.push_back({.type = type});
  }
  function->result = Type(TypeIn(node, parameters.end()));
  return function.expr();
}

ExprId KotlinBinder::LowerType(Node node) {
  if (node.Is("function_type")) return BindFunctionType(node);
  Bind(node.ChildOfType("type_modifiers"));
  if (!node.Is("user_type")) return Type(TypeIn(node, 0));
  ExprId type = kUnknown;
  for (const Node part : node.Children()) {
    if (part.Is("type_arguments")) {
      type = Apply(type, Types(part.Children()));
    } else if (part.Is("identifier")) {
      type = type == kUnknown ? Mention(part, space::kType) : Select(type, part, space::kType);
    }
  }
  return InstanceOf(type);
}

void KotlinBinder::LowerPattern(Node node, ExprId value) {
  if (node.Is("multi_variable_declaration")) {
    size_t position = 0;
    for (const Node variable : node.Children()) {
      Pattern(variable, CallMember(value, Keep(fmt::format("component{}", ++position))));
    }
    return;
  }
  DeclareVariable(node, value, node.end());
}

void KotlinBinder::DeclareVariable(Node variable, ExprId value, uint32_t from) {
  const Node written = TypeIn(variable, 0);
  Local(variable.ChildOfType("identifier"), written ? Type(written) : value, from,
        SpacesOfVariable(written, {}));
}

std::vector<KotlinBinder::Argument> KotlinBinder::ArgumentsOf(Node list) {
  std::vector<Argument> arguments;
  for (const Node argument : list.Children()) {
    const std::vector<Node> parts = argument.Children();
    if (parts.empty()) continue;
    arguments.push_back({parts.back(), argument.HasToken("=") ? parts.front() : Node()});
  }
  return arguments;
}

// An identifier or a navigation.
ExprId KotlinBinder::BindName(Node node, Spaces spaces) {
  // The grammar may take type arguments for a comparison.
  const size_t next = tokens_.IndexAt(node.end());
  if (tokens_.Is(next, '<') && tokens_[next].begin == node.end()) spaces |= kCallees;
  if (node.Is("identifier")) return Mention(node, spaces);
  const std::vector<Node> parts = node.Children();
  if (parts.size() < 2) return BindChildren(node);
  const ExprId receiver = Bind(parts.front());
  if (!node.HasToken("::")) return Select(receiver, parts.back(), spaces);
  if (parts.back().text() == "class") return Builtin("KClass", {InstanceOf(receiver)});
  Select(receiver, parts.back(), kValues | kCallees);
  return kUnknown;
}

// An argument's name is also that of a property of `owner`, if its constructor declares one.
ExprId KotlinBinder::BindCallWith(ExprId callee, ExprId owner,
                                  const std::vector<Argument>& arguments) {
  const ExprId call = BindCall(callee, arguments);
  for (const Argument& argument : arguments) {
    if (argument.name) Keyword(owner, argument.name, space::kValue);
  }
  return call;
}

ExprId KotlinBinder::BindCallOf(Node node) {
  const Node lambda = node.ChildOfType("annotated_lambda");
  Node call = node;
  // `f(a) { ... }` may be read as two calls.
  if (const Node inner = WithoutPrefixes(node.FirstChild());
      inner.Is("call_expression") && !node.ChildOfType("value_arguments") &&
      !inner.ChildOfType("annotated_lambda")) {
    call = inner;
  }
  const Node function = WithoutPrefixes(call.FirstChild());
  const bool is_named = function.Is("identifier") || function.Is("navigation_expression");
  const ExprId named = is_named ? BindName(function, kCallees) : kUnknown;
  // The result of any other expression is called through no name.
  const ExprId generic = is_named ? named : Add({.op = Op::kEither}, Exprs{Bind(function)});
  const std::string_view name = out_.exprs[named].name;
  const ExprId callee = Apply(generic, Types(call.ChildOfType("type_arguments").Children()));
  std::vector<Argument> arguments = ArgumentsOf(call.ChildOfType("value_arguments"));
  if (lambda) arguments.emplace_back();
  const ExprId owner = name == "copy" ? out_.exprs[named].operand : InstanceOf(named);
  const ExprId made = BindCallWith(callee, owner, arguments);
  if (IsOneOf(name, {"require", "check"}) && !arguments.empty()) {
    Learn(ProvedBy(arguments.front().value, true));
  }
  if (lambda) {
    const ExprId expected = Of(Op::kArgument, made, arguments.size() - 1);
    if (expected != kUnknown) out_.exprs[expected].name = kTrailing;
    std::string_view label = lambda.ChildOfType("label").text();
    label = label.empty() ? name : label.substr(0, label.size() - 1);
    const ExprId value = BindLambda(lambda.ChildOfType("lambda_literal"), expected, label);
    const ExprId passed = Add({.op = Op::kNamed, .operand = value, .name = kTrailing});
    if (made != kUnknown) out_.lists[out_.exprs[made].list.end - 1] = passed;
  }
  // A library's class is known by its name alone.
  return IsCapitalized(name) ? FirstKnown({made, InstanceOf(callee)}) : made;
}

ExprId KotlinBinder::BindLambda(Node node, ExprId expected, std::string_view label) {
  InFunction function(*this);
  const auto assumed = Assume();
  const ExprId outer = receivers_.empty() ? kUnknown : receivers_.back().innermost;
  const ExprId receiver = Of(Op::kReceiver, expected);
  const auto with_receiver = WithReceiver(label, receiver);
  if (receiver != kUnknown) receivers_.back().innermost = FirstKnown({receiver, outer});
  std::vector<Node> statements = node.Children();
  const bool lends_receiver = IsOneOf(label, {"apply", "run", "with"});
  if (lends_receiver) Forget("this");
  if (const Node parameters = node.ChildOfType("lambda_parameters")) {
    std::erase(statements, parameters);
    for (const Node parameter : parameters.Children()) {
      Pattern(parameter, ParameterOf(expected, function->parameters.size()));
      function->parameters.emplace_back();
    }
  } else {
    if (!lends_receiver && !IsOneOf(label, {"lazy", "synchronized", "runCatching"})) {
      Local({"it", kNowhere}, ParameterOf(expected, 0));
    }
    function->parameters.push_back({.optional = true});
  }
  function->result = BindStatements(statements, Result(expected));
  return function.expr();
}

ExprId KotlinBinder::BindString(Node node) {
  const std::string_view text = out_.text;
  for (const Node part : node.Children()) {
    Bind(part);
    if (!part.Is("string_content")) continue;
    // The grammar takes a `$name` for text.
    for (uint32_t i = part.begin(), end = part.end(); i < end; ++i) {
      const uint32_t begin = i;
      if (text[i - 1] != '$' || text[i - 2] == '\\') continue;
      while (i < end && IsWordByte(text[i]) && text[i] != '$') ++i;
      Mention({text.substr(begin, i - begin), begin}, kValues);
    }
  }
  return Primitive("String");
}

ExprId KotlinBinder::BindThis(Node node) {
  const Node label = node.ChildOfType("identifier");
  Ignore(label);
  if (!label) return receivers_.empty() ? kUnknown : Narrowed(node, receivers_.back().innermost);
  const auto named =
      std::ranges::find(receivers_.rbegin(), receivers_.rend(), label.text(), &Receiver::label);
  return named == receivers_.rend() ? kUnknown : named->value;
}

ExprId KotlinBinder::BindReference(Node node) {
  const Node written = TypeIn(node, 0);
  const ExprId type = Type(written);
  // What is read as a type may be a variable.
  for (ExprId part = out_.exprs[type].operand; part != kUnknown; part = out_.exprs[part].operand) {
    if (written.Is("user_type")) out_.exprs[part].spaces = kValues;
  }
  const Node name = node.ChildOfType("identifier");
  if (!name || name.text() == "class") return Builtin("KClass", {type});
  if (!written) {
    Mention(name, kValues | kCallees);
  } else {
    Select(written.text() == "this" ? BindThis(written.FirstChild()) : out_.exprs[type].operand,
           name, kValues | kCallees);
  }
  return kUnknown;
}

ExprId KotlinBinder::Lower(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("identifier"):
      if (node.text() == "null") return Nothing();
      if (IsOneOf(node.text(), {"true", "false"})) return Primitive("Boolean");
      if (IsOneOf(node.text(), {"break", "continue"})) return Nothing();
      [[fallthrough]];
    case Id("navigation_expression"):
      return Narrowed(node, BindName(node, kValues));
    case Id("call_expression"):
      return BindCallOf(node);
    case Id("infix_expression"): {
      const std::vector<Node> parts = node.Children();
      if (parts.size() != 3) return BindError(node);
      return BindCall(Select(Bind(parts[0]), parts[1], space::kCallable), std::vector{parts[2]});
    }
    case Id("index_expression"): {
      const std::vector<Node> parts = node.Children();
      if (parts.empty()) return kUnknown;
      return BindCall(Member(Bind(parts.front()), "get", space::kCallable),
                      std::vector(parts.begin() + 1, parts.end()));
    }
    case Id("constructor_invocation"): {  // Of an annotation.
      const ExprId type = Type(node.FirstChild());
      return BindCallWith(TypeOf(type), type, ArgumentsOf(node.ChildOfType("value_arguments")));
    }
    case Id("lambda_literal"):
      return BindLambda(node, expected, {});
    case Id("callable_reference"):
      return BindReference(node);
    case Id("this_expression"):
      return BindThis(node);
    case Id("super_expression"): {
      const Node base = TypeIn(node, 0);
      const Node label = node.ChildOfType("identifier");
      Ignore(label);
      return base ? Type(base) : label ? kUnknown : Super(Enclosing(Scope::Kind::kType));
    }
    case Id("assignment"): {
      const Node left = node["left"];
      const bool is_named = left.Is("identifier") || left.Is("navigation_expression");
      const Spaces read = node.HasToken("=") ? 0 : jvm::kGetter;
      const ExprId target =
          is_named ? BindName(left, space::kValue | jvm::kSetter | read) : Bind(left);
      Bind(node["right"], target);
      Forget(left.text());
      return Plain();
    }
    case Id("parenthesized_expression"):
    case Id("unary_expression"):
    case Id("annotated_expression"):
    case Id("labeled_expression"): {
      const Exprs parts = BindAll(node.Children(), expected);
      return parts.empty() ? kUnknown : parts.back();
    }
    case Id("string_literal"):
    case Id("multiline_string_literal"):
      return BindString(node);
    case Id("character_literal"):
      return Primitive("Character");
    case Id("number_literal"):
      return Primitive(node.text().ends_with('L') ? "Long" : "Integer");
    case Id("float_literal"):
      return Primitive(node.text().ends_with('f') || node.text().ends_with('F') ? "Float"
                                                                                : "Double");
    case Id("ERROR"):
      return BindError(node);
    default:
      return IsType(node) ? TypeOf(Type(node)) : LowerFlow(node, expected);
  }
}

}  // namespace tandem::binding
