// Java's types, expressions and statements.
#include <algorithm>

#include "index/binding/languages/java.h"

namespace tandem::binding {
namespace {

std::string_view BoxOf(std::string_view primitive) {
  constexpr std::pair<std::string_view, std::string_view> kBoxes[] = {
      {"int", "Integer"},    {"long", "Long"},   {"short", "Short"},  {"byte", "Byte"},
      {"char", "Character"}, {"float", "Float"}, {"double", "Double"}};
  for (const auto& [name, box] : kBoxes) {
    if (name == primitive) return box;
  }
  return "Boolean";
}

bool EndsWithAny(std::string_view literal, std::string_view letters) {
  return !literal.empty() && letters.find(literal.back()) != letters.npos;
}

}  // namespace

ExprId JavaBinder::Standard(std::string_view name, const Exprs& types) {
  const auto outermost = Enter(kFileScope);
  return InstanceOf(Apply(Name(name, kNowhere, space::kType), types));
}

ExprId JavaBinder::WithDimensions(ExprId type, Node dimensions) {
  for (const char c : dimensions.text()) {
    if (c == '[') type = ArrayOf(type);
  }
  return type;
}

ExprId JavaBinder::LowerType(Node node) {
  const std::vector<Node> parts = node.Children();
  switch (node.type()) {
    case Id("type_identifier"):
    case Id("identifier"):
      return node.text() == "var" ? kUnknown : InstanceOf(Mention(node, space::kType));
    case Id("scoped_type_identifier"): {
      const ExprId outer = Type(node.FirstChild());
      // A package has no instances.
      const ExprId qualifier =
          out_.exprs[outer].op == Op::kInstanceOf ? out_.exprs[outer].operand : outer;
      return InstanceOf(Select(qualifier, parts.back(), space::kType));
    }
    case Id("generic_type"): {
      const ExprId generic = out_.exprs[Type(node.FirstChild())].operand;
      return InstanceOf(Apply(generic, Types(node.ChildOfType("type_arguments").Children())));
    }
    case Id("array_type"):
      return WithDimensions(Type(node["element"]), node["dimensions"]);
    case Id("integral_type"):
    case Id("floating_point_type"):
    case Id("boolean_type"):
      return Primitive(BoxOf(node.text()));
    case Id("void_type"):
      return Plain();
    case Id("annotated_type"):
    case Id("wildcard"): {
      const Exprs types = Types(parts);
      return types.empty() ? kUnknown : types.back();
    }
    case Id("super"):
      return kUnknown;
    default:
      Lower(node, kUnknown);
      return kUnknown;
  }
}

void JavaBinder::LowerPattern(Node node, ExprId /*value*/) {
  const std::vector<Node> parts = node.Children();
  if (parts.empty()) return;
  if (node.Is("type_pattern") || node.Is("record_pattern_component")) {
    if (parts.size() > 1) Local(parts.back(), Type(parts[parts.size() - 2]), node.end());
    return;
  }
  for (const Node part : parts) {
    node.Is("record_pattern") && part == parts.front() ? void(Type(part)) : Pattern(part, kUnknown);
  }
}

std::vector<JavaBinder::Argument> JavaBinder::ArgumentsOf(Node node) {
  std::vector<Argument> arguments;
  for (const Node argument : node["arguments"].Children()) arguments.push_back({argument});
  return arguments;
}

ExprId JavaBinder::Receiver(Node node) {
  const bool is_name = node.Is("identifier") || node.Is("type_identifier");
  if (is_name && node.text().ends_with("Kt") && out_.Find(kFileScope, node.text()).empty()) {
    return FirstKnown({ScopeAt(kFileScope).shared, Mention(node, space::kType)});
  }
  if (node.Is("generic_type") || node.Is("array_type")) return TypeOf(Type(node));
  const ExprId receiver = node.Is("scoped_type_identifier") ? out_.exprs[Type(node)].operand
                          : is_name                         ? Mention(node, kVariables)
                                                            : Bind(node);
  // Any part of a path may be a variable or a type.
  for (ExprId part = receiver;
       out_.exprs[part].op == Op::kMember || out_.exprs[part].op == Op::kName;
       part = out_.exprs[part].operand) {
    const bool is_done = out_.exprs[part].spaces == (kVariables | space::kType);
    if (is_done) break;
    out_.exprs[part].spaces = kVariables | space::kType;
  }
  return receiver;
}

ExprId JavaBinder::ReceiverOf(Node access) {
  const ExprId object = Receiver(access["object"]);
  const Node super = access.ChildOfType("super");
  if (!super || super == access["object"]) return object;
  // `Walker.super` is a base's own, or an outer class's base.
  for (ScopeId id = scope_; id != kNoScope; id = ScopeAt(id).parent) {
    if (ScopeAt(id).name == access["object"].text()) return Super(id);
  }
  return InstanceOf(object);
}

ExprId JavaBinder::BindCreation(Node node) {
  const Node outer = node.FirstChild();
  const bool is_inner = tokens_.Word(tokens_.IndexAt(node.begin())) != "new" ||
                        (outer.Is("object_creation_expression"));
  const Node name = node["type"].Is("generic_type") ? node["type"].FirstChild() : node["type"];
  const ExprId type =
      is_inner ? InstanceOf(Select(Bind(outer), name, space::kType)) : Type(node["type"]);
  const ExprId made = BindCall(TypeOf(type), ArgumentsOf(node));
  return BindAnonymousClass(node.ChildOfType("class_body"), FirstKnown({made, type}));
}

ExprId JavaBinder::BindLambda(Node node, ExprId expected) {
  InFunction function(*this);
  const Node parameters = node["parameters"];
  if (parameters.Is("formal_parameters")) {
    BindParameters(parameters);
  } else {
    for (const Node name :
         parameters.Is("identifier") ? std::vector{parameters} : parameters.Children()) {
      AddInferredParameter(name, expected);
    }
  }
  BindLambdaBody(node["body"], expected);
  return function.expr();
}

ExprId JavaBinder::BindMethodReference(Node node) {
  const ExprId receiver = Receiver(node.FirstChild());
  if (!node.HasToken("new")) return Select(receiver, node.Children().back(), kMethods);
  if (out_.exprs[receiver].op == Op::kName) out_.exprs[receiver].spaces = space::kType;
  const uint32_t keyword = tokens_[tokens_.IndexAt(node.end()) - 1].begin;
  Use(Member(InstanceOf(receiver), kConstructor, space::kCallable), keyword);
  return kUnknown;
}

ExprId JavaBinder::BindSwitch(Node node, ExprId expected) {
  const ExprId subject = Bind(node["condition"]);
  const auto block = Enter(Scope::Kind::kBlock);
  Exprs results;
  for (const Node group : node["body"].Children()) {
    const auto rule = Enter(group.Is("switch_rule") ? NewScope(Scope::Kind::kBlock) : scope_);
    for (const Node part : group.Children()) {
      if (!part.Is("switch_label")) {
        const ExprId value =
            Bind(part.Is("expression_statement") ? part.FirstChild() : part, expected);
        if (!part.Is("throw_statement")) results.push_back(value);
        continue;
      }
      for (const Node label : part.Children()) {
        if (!label.Is("identifier")) {
          label.Is("pattern") ? Pattern(label, subject) : void(Bind(label));
          continue;
        }
        // An enum's constants need no qualifier here.
        const ExprId constant = Select(subject, label, space::kValue);
        Use(FirstKnown({constant, Mention(label, kVariables)}), label.begin());
      }
    }
  }
  return Either(results);
}

ExprId JavaBinder::Lower(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("identifier"):
      return Mention(node, kVariables);
    case Id("this"):
      return This();
    case Id("super"):
      return Super(Enclosing(Scope::Kind::kType));
    case Id("field_access"): {
      const ExprId object = ReceiverOf(node);
      return node["field"].Is("this") ? InstanceOf(object)
                                      : Select(object, node["field"], kVariables);
    }
    case Id("method_invocation"): {
      const ExprId method = node["object"] ? Select(ReceiverOf(node), node["name"], kMethods)
                                           : Mention(node["name"], kMethods);
      return BindCall(Apply(method, Types(node["type_arguments"].Children())), ArgumentsOf(node));
    }
    case Id("explicit_constructor_invocation"):
      Bind(node["object"]);
      return Delegate(node["constructor"].Is("this"), node["constructor"].begin(),
                      ArgumentsOf(node));
    case Id("object_creation_expression"):
      return BindCreation(node);
    case Id("array_creation_expression"): {
      ExprId type = Type(node["type"]);
      for (const Node size : node.All("dimensions")) {
        type = size.Is("dimensions") ? WithDimensions(type, size) : ArrayOf(type);
        Bind(size);
      }
      Bind(node["value"], type);
      return type;
    }
    case Id("array_initializer"):
      BindAll(node.Children(), Member(expected, "__item"));
      return kUnknown;
    case Id("array_access"):
      Bind(node["index"]);
      return Member(Bind(node["array"]), "__item");
    case Id("lambda_expression"):
      return BindLambda(node, expected);
    case Id("method_reference"):
      return BindMethodReference(node);
    case Id("class_literal"):
      return Standard("Class", {Type(node.FirstChild())});
    case Id("cast_expression"): {
      if (IsMisreadCast(node)) return Either({Receiver(node["type"]), Bind(node["value"])});
      const ExprId type = Either(Types(node.All("type")));
      Bind(node["value"], type);
      return type;
    }
    case Id("instanceof_expression"):
      Bind(node["left"]);
      Local(node["name"], Type(node["right"]), node.end());
      Pattern(node["pattern"], kUnknown);
      return Primitive("Boolean");
    case Id("parenthesized_expression"):
    case Id("update_expression"):
    case Id("unary_expression"):
      return Bind(node.FirstChild(), expected);
    case Id("assignment_expression"): {
      const ExprId target = Bind(node["left"]);
      Bind(node["right"], target);
      return target;
    }
    case Id("binary_expression"): {
      const ExprId left = Bind(node["left"]);
      return Operation(node["operator"].text(), left, Bind(node["right"]), string_,
                       Primitive("Boolean"));
    }
    case Id("ternary_expression"):
      Bind(node["condition"]);
      return Either({Bind(node["consequence"], expected), Bind(node["alternative"], expected)});
    case Id("switch_expression"):
      return BindSwitch(node, expected);
    case Id("string_literal"):
      BindChildren(node);
      return string_;
    case Id("character_literal"):
      return Primitive("Character");
    case Id("decimal_integer_literal"):
    case Id("hex_integer_literal"):
    case Id("octal_integer_literal"):
    case Id("binary_integer_literal"):
      return Primitive(EndsWithAny(node.text(), "lL") ? "Long" : "Integer");
    case Id("decimal_floating_point_literal"):
    case Id("hex_floating_point_literal"):
      return Primitive(EndsWithAny(node.text(), "fF") ? "Float" : "Double");
    case Id("true"):
    case Id("false"):
      return Primitive("Boolean");
    case Id("null_literal"):
      return Nothing();
    case Id("annotation"):
    case Id("marker_annotation"):
      return BindAnnotation(node);
    case Id("type_identifier"):
    case Id("scoped_type_identifier"):
    case Id("generic_type"):
      return TypeOf(Type(node));
    case Id("scoped_identifier"):  // In a module's directives.
      Import(PathOf(node), 0, Node());
      return kUnknown;
    case Id("return_statement"):
      return Return(node.FirstChild());
    case Id("labeled_statement"):
    case Id("break_statement"):
    case Id("continue_statement"):
      for (const Node part : node.Children())
        part.Is("identifier") ? Ignore(part) : void(Bind(part));
      return kUnknown;
    case Id("if_statement"):
    case Id("while_statement"):
      // What a negated pattern declares is seen after the statement.
      return node["condition"].text().find("!(") == std::string_view::npos ? BindInBlock(node)
                                                                           : BindChildren(node);
    case Id("try_with_resources_statement"): {
      {
        const auto block = Enter(Scope::Kind::kBlock);
        BindAll({node["resources"], node["body"]});
      }
      for (const Node part : node.Children()) {
        if (part.begin() >= node["body"].end()) Bind(part);
      }
      return kUnknown;
    }
    case Id("block"):
    case Id("constructor_body"):
    case Id("for_statement"):
    case Id("catch_clause"):
    case Id("expression_statement"):
      return BindInBlock(node);
    case Id("ERROR"):
      return BindError(node);
    default:
      return LowerDeclaration(node);
  }
}

}  // namespace tandem::binding
