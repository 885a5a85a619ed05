// C#'s types and expressions.
#include <algorithm>

#include "index/binding/languages/csharp.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

bool IsName(Node node) {
  return node.Is("identifier") || node.Is("generic_name") || node.Is("qualified_name") ||
         node.Is("alias_qualified_name");
}

bool IsPath(Node node) {
  return IsName(node) || node.Is("member_access_expression") ||
         node.Is("conditional_access_expression");
}

}  // namespace

ExprId CSharpBinder::BindOperand(Node parent, ExprId expected) {
  if (parent.HasToken("this")) return This();
  const std::vector<Node> parts = parent.Children();
  return parts.empty() ? kUnknown : Bind(parts.back(), expected);
}

ExprId CSharpBinder::BindSimpleName(Node node, std::optional<ExprId> qualifier, Spaces spaces) {
  const Node name = node.Is("generic_name") ? node.FirstChild() : node;
  const Exprs types = Types(node.ChildOfType("type_argument_list").Children());
  const ExprId use = qualifier ? Select(*qualifier, name, spaces) : Mention(name, spaces);
  if (use == kUnknown) return kUnknown;
  // `Map<,>` leaves its arguments out.
  const size_t count =
      !types.empty() || name == node ? types.size() : std::ranges::count(node.text(), ',') + 1;
  out_.exprs[use].type_arguments = std::min<size_t>(count, kAnyCount);
  return Apply(use, types);
}

ExprId CSharpBinder::BindPath(Node node, Spaces spaces) {
  // From the outside in, as a path may be long.
  std::vector<Node> names;
  for (; node.Is("qualified_name"); node = node["qualifier"]) names.push_back(node["name"]);
  const Spaces before = names.empty() ? spaces : spaces | kTypes;
  ExprId path = kUnknown;
  if (node.Is("alias_qualified_name")) {
    const bool is_global = node["alias"].text() == "global";
    path = BindSimpleName(node["name"], is_global ? Namespace("") : Mention(node["alias"], kTypes),
                          before);
  } else if (node.Is("member_access_expression")) {
    const ExprId receiver = Bind(node["expression"]);
    path = BindSimpleName(node["name"], receiver, before);
    if (node["expression"].Is("identifier") && out_.exprs[receiver].op == Op::kName) {
      out_.exprs[receiver].operand =
          out_.exprs[path].op == Op::kApply ? out_.exprs[path].operand : path;
    }
  } else if (node.Is("conditional_access_expression")) {
    const ExprId receiver = Bind(node["condition"]);
    const Node element = node.ChildOfType("element_binding_expression");
    path = element ? BindCall(Member(receiver, "__index"), ArgumentsOf(element))
                   : BindSimpleName(node.ChildOfType("member_binding_expression")["name"], receiver,
                                    before);
  } else {
    path = BindSimpleName(node, std::nullopt, before);
  }
  for (size_t i = names.size(); i-- > 0;) {
    path = BindSimpleName(names[i], path, i == 0 ? spaces : before);
  }
  return path;
}

ExprId CSharpBinder::LowerType(Node node) {
  if (IsOneOf(node.text(), {"var", "dynamic"})) return kUnknown;
  switch (node.type()) {
    case Id("predefined_type"):
      return node.text() == "void" ? Plain()
                                   : Primitive(node.text() == "object" ? "Object" : node.text());
    case Id("array_type"):
      Bind(node["rank"]);
      return ArrayOf(Type(node["type"]));
    case Id("nullable_type"): {
      const Node type = node["type"];
      const bool is_value =
          type.Is("predefined_type") && !IsOneOf(type.text(), {"string", "object"});
      return is_value ? Builtin("Nullable", {Type(type)}) : Type(type);
    }
    case Id("pointer_type"):
    case Id("ref_type"):
    case Id("scoped_type"):
      return Type(node["type"]);
    case Id("tuple_type"): {
      Exprs items;
      for (const Node element : node.Children()) {
        Ignore(element["name"]);
        items.push_back(Type(element["type"]));
      }
      return Tuple(items);
    }
    default:
      return IsName(node) ? InstanceOf(BindPath(node, space::kType)) : BindChildren(node);
  }
}

std::vector<CSharpBinder::Argument> CSharpBinder::ArgumentsOf(Node list) {
  std::vector<Argument> arguments;
  for (const Node argument : list.Children()) arguments.push_back({argument, argument["name"]});
  return arguments;
}

void CSharpBinder::BindInitializer(Node initializer, ExprId type) {
  for (const Node element : initializer.Children()) {
    const bool is_with = element.Is("with_initializer");
    const Node key = is_with ? element.FirstChild() : element["left"];
    if (!is_with && !(element.Is("assignment_expression") && key.Is("identifier"))) {
      if (!initializer.Is("with_expression")) Bind(element, Member(type, "__item"));
      continue;
    }
    const ExprId member = InRole(Role::kKey, Select(type, key, space::kValue));
    if (is_with) {
      BindOperand(element, member);
    } else {
      Bind(element["right"], member);
    }
  }
}

ExprId CSharpBinder::BindCreation(Node node, ExprId expected) {
  const bool is_implicit = node.Is("implicit_object_creation_expression");
  const ExprId type = is_implicit ? expected : Type(node["type"]);
  const std::vector<Argument> arguments = ArgumentsOf(node.ChildOfType("argument_list"));
  is_implicit ? Construct(type, node.begin(), arguments) : BindCall(TypeOf(type), arguments);
  for (const Argument& argument : arguments) {
    // Only a record names its parameters as it does its properties.
    const std::string_view name = argument.name.text();
    if (IsCapitalized(name)) Keyword(type, argument.name, space::kValue);
  }
  BindInitializer(node.ChildOfType("initializer_expression"), type);
  // What is expected of an argument follows from the arguments.
  return is_implicit ? kUnknown : type;
}

ExprId CSharpBinder::BindAnonymousObject(Node node) {
  const ScopeId type = NewScope(Scope::Kind::kType);
  Node name;
  for (const Node part : node.Children()) {
    if (part.Is("identifier") && tokens_.Is(tokens_.IndexAt(part.end()), '=')) {
      name = part;
      continue;
    }
    const ExprId value = Bind(part);
    const auto inside = Enter(type);
    Local(name ? Word(name) : Word(out_.exprs[value].name, kNowhere), value);
    name = {};
  }
  return Object(type);
}

ExprId CSharpBinder::BindLambda(Node node, ExprId expected) {
  InFunction function(*this);
  const Node parameters = node["parameters"];
  if (parameters.Is("implicit_parameter")) {
    AddInferredParameter(parameters, expected, kLocals);
  } else if (parameters) {
    BindParameters(parameters, expected);
  } else {
    function->parameters.push_back({.variadic = true});
  }
  function->result = Type(node["type"]);
  BindLambdaBody(node["body"] ? node["body"] : node.ChildOfType("block"), expected);
  return function.expr();
}

ExprId CSharpBinder::NumberOf(Node literal) {
  const auto has = [&](std::string_view letters) {
    return literal.text().find_first_of(letters) != std::string_view::npos;
  };
  if (literal.Is("real_literal")) {
    return Primitive(has("fF") ? "float" : has("mM") ? "decimal" : "double");
  }
  return Primitive(has("uU") ? (has("lL") ? "ulong" : "uint") : has("lL") ? "long" : "int");
}

ExprId CSharpBinder::Lower(Node node, ExprId expected) {
  if (IsPath(node)) return BindPath(node, kAnything);
  switch (node.type()) {
    case ~Id("this"):
      return This();
    case ~Id("base"):
      return Super(Enclosing(Scope::Kind::kType));
    case Id("invocation_expression"): {
      const Node function = node["function"];
      const ExprId callee = IsPath(function) ? BindPath(function, space::kCallable)
                                             : Add({.op = Op::kEither}, Exprs{Bind(function)});
      const ExprId call = BindCall(callee, ArgumentsOf(node["arguments"]));
      return function.text() == "nameof" ? Primitive("string") : call;
    }
    case Id("element_access_expression"):
      return BindCall(Member(Bind(node["expression"]), "__index"), ArgumentsOf(node["subscript"]));
    case Id("object_creation_expression"):
    case Id("implicit_object_creation_expression"):
      return BindCreation(node, expected);
    case Id("anonymous_object_creation_expression"):
      return BindAnonymousObject(node);
    case Id("with_expression"): {
      const ExprId original = node.HasToken("this") ? This() : Bind(node.FirstChild());
      BindInitializer(node, original);
      return original;
    }
    case Id("array_creation_expression"):
    case Id("stackalloc_expression"): {
      const ExprId type = Type(node["type"]);
      Bind(node.ChildOfType("initializer_expression"), type);
      return type;
    }
    case Id("implicit_array_creation_expression"):
      return ArrayOf(Either(BindAll(node.FirstChild().Children())));
    case Id("initializer_expression"):
    case Id("collection_expression"):
      BindInitializer(node, expected);
      return kUnknown;
    case Id("tuple_expression"):
      return Tuple(BindAll(node.Children()));
    case Id("lambda_expression"):
    case Id("anonymous_method_expression"):
      return BindLambda(node, expected);
    case Id("declaration_expression"): {
      const ExprId type = Type(node["type"]);
      Local(node["name"], node["type"].text() == "var" ? expected : type, node.end(), kLocals);
      return type;
    }
    case Id("cast_expression"): {
      if (IsMisreadCast(node)) return Either({Bind(node["type"]), Bind(node["value"])});
      const ExprId type = Type(node["type"]);
      Bind(node["value"], type);
      return type;
    }
    case Id("as_expression"):
      Bind(node["left"]);
      return Type(node["right"]);
    case Id("default_expression"):
      return Type(node["type"]);
    case Id("typeof_expression"):
      Type(node["type"]);
      return Primitive("Type");
    case Id("await_expression"):
      return Member(BindOperand(node), "__awaited");
    case Id("argument"):
      Ignore(node["name"]);
      [[fallthrough]];
    case Id("parenthesized_expression"):
    case Id("arrow_expression_clause"):
    case Id("prefix_unary_expression"):
    case Id("postfix_unary_expression"):
    case Id("checked_expression"):
    case Id("ref_expression"):
    case Id("collection_element"):
    case Id("expression_element"):
      return BindOperand(node, expected);
    case Id("assignment_expression"): {
      if (node["left"].Is("tuple_expression")) {
        const ExprId value = Bind(node["right"]);
        size_t i = 0;
        for (const Node item : node["left"].Children()) Bind(item, Item(value, i++));
        return value;
      }
      const ExprId target = Bind(node["left"]);
      Bind(node["right"], target);
      return target;
    }
    case Id("binary_expression"): {
      const ExprId left = Bind(node["left"]);
      return Operation(node["operator"].text(), left, Bind(node["right"], left),
                       Primitive("string"), Primitive("bool"));
    }
    case Id("conditional_expression"):
      Bind(node["condition"]);
      return Either({Bind(node["consequence"], expected), Bind(node["alternative"], expected)});
    case Id("throw_expression"):
      BindChildren(node);
      [[fallthrough]];
    case Id("null_literal"):
      return Nothing();
    case Id("interpolated_string_expression"):
      BindChildren(node);
      [[fallthrough]];
    case Id("string_literal"):
    case Id("verbatim_string_literal"):
    case Id("raw_string_literal"):
      return Primitive("string");
    case Id("character_literal"):
      return Primitive("char");
    case Id("boolean_literal"):
      return Primitive("bool");
    case Id("integer_literal"):
    case Id("real_literal"):
      return NumberOf(node);
    case Id("predefined_type"):
    case Id("array_type"):
    case Id("nullable_type"):
    case Id("tuple_type"):
      return TypeOf(Type(node));
    case Id("ERROR"):
      return BindError(node);
    default:
      return LowerStatement(node, expected);
  }
}

}  // namespace tandem::binding
