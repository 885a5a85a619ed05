// Java's declarations.
#include "index/binding/languages/java.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

// `url` for `getUrl` and `getURL`, `urlPath` for `getURLPath`.
std::string Decapitalized(std::string_view name) {
  std::string lowered(name);
  for (size_t i = 0; i < name.size() && IsUpper(name[i]); ++i) {
    if (i > 0 && i + 1 < name.size() && IsLower(name[i + 1])) break;
    lowered[i] = ToLower(name[i]);
  }
  return lowered;
}

bool HasPrefix(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && name.size() > prefix.size() && IsUpper(name[prefix.size()]);
}

}  // namespace

void JavaBinder::BindFile(Node root) {
  EnterPackage({});
  scope().wildcards.push_back(Namespace("java.lang"));
  string_ = Standard("String");
  BindChildren(root);
}

std::vector<JavaBinder::Word> JavaBinder::PathOf(Node name) {
  std::vector<Word> path;
  for (; name.Is("scoped_identifier"); name = name["scope"]) path.emplace_back(name["name"]);
  path.emplace_back(name);
  std::erase_if(path, [](const Word& part) { return part.text.empty(); });
  std::ranges::reverse(path);
  return path;
}

bool JavaBinder::HasModifier(Node declaration, syntax::Label word) {
  return declaration.ChildOfType("modifiers").HasToken(word);
}

std::vector<std::string_view> JavaBinder::BindTypeParameters(Node list) {
  std::vector<std::string_view> names;
  for (const Node parameter : list.Children()) {
    const Node name = parameter.ChildOfType("type_identifier");
    const Exprs bounds = Types(parameter.ChildOfType("type_bound").Children());
    DeclareWord(Kind::kTypeParameter, name, space::kType).type = EitherOrUnknown(bounds);
    names.push_back(name.text());
  }
  return names;
}

void JavaBinder::BindParameters(Node list) {
  for (const Node parameter : list.Children()) {
    Bind(parameter.ChildOfType("modifiers"));
    if (parameter.Is("formal_parameter")) {
      AddParameter(parameter["name"],
                   {.type = WithDimensions(Type(parameter["type"]), parameter["dimensions"])});
    } else if (parameter.Is("spread_parameter")) {
      const std::vector<Node> parts = parameter.Children();
      const ExprId type = parts.size() < 2 ? kUnknown : Type(parts[parts[0].Is("modifiers")]);
      AddParameter(parameter.ChildOfType("variable_declarator")["name"],
                   {.type = type, .variadic = true});
    }
  }
}

ExprId JavaBinder::BindFunction(Node node) {
  InFunction function(*this);
  function->type_parameters = BindTypeParameters(node["type_parameters"]);
  BindParameters(node["parameters"]);
  function->result = function.expected = WithDimensions(Type(node["type"]), node["dimensions"]);
  Types(node.ChildOfType("throws").Children());
  Bind(node["value"]);
  Bind(node["body"]);
  function.returned.clear();
  return function.expr();
}

void JavaBinder::BindMethod(Node node) {
  const Word name = node["name"];
  Declaration& method = DeclareWord(Kind::kFunction, name, space::kCallable);
  method.is_static = HasModifier(node, "static");
  method.value = BindFunction(node);
  if (method.is_static || HasModifier(node, "private")) return;
  const Function& function = out_.functions[out_.exprs[method.value].index];
  const bool is_getter = function.parameters.empty() && !node["type"].Is("void_type");
  const auto property = [&] { return Word(Keep(Decapitalized(name.text.substr(3))), name.offset); };
  if (is_getter && (HasPrefix(name.text, "get") || HasPrefix(name.text, "is"))) {
    const Word read = name.text.starts_with("is") ? name : property();
    DeclareWord(Kind::kVariable, read, jvm::kGetter).type = function.result;
  } else if (function.parameters.size() == 1 && HasPrefix(name.text, "set")) {
    DeclareWord(Kind::kVariable, property(), jvm::kSetter).type = function.parameters[0].type;
  }
}

void JavaBinder::BindVariables(Node node) {
  const ExprId shared = Type(node["type"]);
  const bool is_field = scope().kind == Scope::Kind::kType;
  for (const Node declarator : node.All("declarator")) {
    const ExprId type = WithDimensions(shared, declarator["dimensions"]);
    const ExprId value = Bind(declarator["value"], type);
    if (!is_field) {
      Local(declarator["name"], node["type"].text() == "var" ? value : type, declarator.end());
      continue;
    }
    const Spaces spaces = HasModifier(node, "private") ? jvm::kPrivateField : Spaces{space::kValue};
    Declaration& field = DeclareWord(Kind::kVariable, declarator["name"], spaces);
    field.type = type;
    field.is_static = HasModifier(node, "static") || node.Is("constant_declaration");
  }
}

// Their fields and accessors, and the constructor that takes them all, unless these are written.
void JavaBinder::BindComponents(Node record) {
  Parameters components;
  for (const Node component : record["parameters"].Children()) {
    const bool variadic = component.Is("spread_parameter");
    const Word name = (variadic ? component.ChildOfType("variable_declarator") : component)["name"];
    Bind(component.ChildOfType("modifiers"));
    const ExprId type = Type(variadic ? component.FirstChild() : component["type"]);
    components.push_back({.name = name.text, .type = type, .variadic = variadic});
    const ExprId held = variadic ? ArrayOf(type) : type;
    const bool has_accessor = std::ranges::any_of(out_.Find(scope_, name.text), [&](auto* each) {
      return each->kind == Kind::kFunction &&
             out_.functions[out_.exprs[each->value].index].parameters.empty();
    });
    DeclareWord(Kind::kVariable, name, space::kValue).type = held;
    if (!has_accessor) DeclareImplied(name, {}, held);
  }
  const Node compact = record["body"].ChildOfType("compact_constructor_declaration");
  const bool is_written = std::ranges::any_of(out_.Find(scope_, kConstructor), [&](auto* each) {
    return std::ranges::equal(out_.functions[out_.exprs[each->value].index].parameters, components,
                              {}, &Function::Parameter::name, &Function::Parameter::name);
  });
  if (!is_written)
    DeclareImplied({kConstructor, Word(compact["name"]).offset}, components, kUnknown);
}

void JavaBinder::BindType(Node node) {
  Declaration& type = DeclareWord(Kind::kType, node["name"], space::kType);
  const auto around = Enter(Scope::Kind::kBlock);
  std::vector<std::string_view> parameters = BindTypeParameters(node["type_parameters"]);
  Exprs bases = Types(node["superclass"].Children());
  if (node.Is("enum_declaration")) bases.push_back(Standard("Enum"));
  for (const Node list : {node["interfaces"], node.ChildOfType("extends_interfaces")}) {
    std::ranges::copy(Types(list.FirstChild().Children()), back_inserter(bases));
  }
  const auto inside = Enter(AddTypeBody(type, std::move(parameters), std::move(bases)));
  Types(node["permits"].FirstChild().Children());
  BindChildren(node["body"]);
  if (node.Is("record_declaration")) BindComponents(node);
  if (node.Is("enum_declaration")) {
    DeclareImplied({"values", kNowhere}, {}, ArrayOf(Object(scope_))).is_static = true;
    DeclareImplied({"valueOf", kNowhere}, {{.type = string_}}, Object(scope_)).is_static = true;
  }
  if (!node.Is("interface_declaration")) return;
  Exprs abstract_methods;
  for (const Node member : node["body"].Children()) {
    const Node name = member.Is("method_declaration") && !member["body"] ? member["name"] : Node();
    if (name && !IsOneOf(name.text(), {"equals", "hashCode", "toString"})) {
      if (const Declaration* method = out_.DeclarationAt(name.begin())) {
        abstract_methods.push_back(method->value);
      }
    }
  }
  AcceptLambdas(abstract_methods);
}

ExprId JavaBinder::BindAnonymousClass(Node body, ExprId base) {
  if (!body) return base;
  const auto inside = Enter(Scope::Kind::kType);
  scope().bases = {base};
  BindChildren(body);
  return Object(scope_);
}

ExprId JavaBinder::BindAnnotation(Node node) {
  ExprId type = kUnknown;
  for (const Word& part : PathOf(node["name"])) {
    type = type == kUnknown ? Mention(part, space::kType) : Select(type, part, space::kType);
  }
  for (const Node argument : node["arguments"].Children()) {
    const bool is_pair = argument.Is("element_value_pair");
    if (is_pair) {
      InRole(Role::kKey,
             Select(InstanceOf(type), argument["key"], space::kCallable | space::kValue));
    }
    Bind(is_pair ? argument["value"] : argument);
  }
  return kUnknown;
}

ExprId JavaBinder::LowerDeclaration(Node node) {
  if (!node.Is("modifiers")) Bind(node.ChildOfType("modifiers"));
  switch (node.type()) {
    case Id("package_declaration"):
      for (const Node part : node.Children()) {
        const bool is_name = part.Is("identifier") || part.Is("scoped_identifier");
        is_name ? EnterPackage(PathOf(part)) : void(Bind(part));
      }
      break;
    case Id("import_declaration"): {
      const std::vector<Word> path = PathOf(node.FirstChild());
      const bool imports_all = static_cast<bool>(node.ChildOfType("asterisk"));
      if (path.empty()) break;
      Import(path, (imports_all ? 0 : 1) + (node.HasToken("static") ? 1 : 0),
             imports_all ? Node() : path.back());
      break;
    }
    case Id("class_declaration"):
    case Id("interface_declaration"):
    case Id("enum_declaration"):
    case Id("record_declaration"):
    case Id("annotation_type_declaration"):
      BindType(node);
      break;
    case Id("enum_constant"): {
      const ExprId type = Object(Enclosing(Scope::Kind::kType));
      Declaration& constant = DeclareWord(Kind::kVariable, node["name"], space::kValue);
      constant.is_static = true;
      constant.type = type;
      Construct(type, constant.offset, ArgumentsOf(node));
      BindAnonymousClass(node["body"], type);
      break;
    }
    case Id("method_declaration"):
    case Id("annotation_type_element_declaration"):
      BindMethod(node);
      break;
    case Id("constructor_declaration"):
      DeclareConstructor(Word(node["name"]).offset, BindFunction(node));
      break;
    case Id("compact_constructor_declaration"):
      Bind(node["body"]);
      break;
    case Id("field_declaration"):
    case Id("constant_declaration"):
    case Id("local_variable_declaration"):
      BindVariables(node);
      break;
    case Id("resource"): {
      if (!node["name"]) return BindChildren(node);
      const ExprId type = Type(node["type"]);
      Local(node["name"], FirstKnown({type, Bind(node["value"], type)}), node.end());
      break;
    }
    case Id("catch_formal_parameter"):
      Local(node["name"], Either(Types(node.ChildOfType("catch_type").Children())));
      break;
    case Id("enhanced_for_statement"): {
      const ExprId item = ItemOf(Bind(node["value"]));
      const auto block = Enter(Scope::Kind::kBlock);
      Local(node["name"], node["type"].text() == "var" ? item : Type(node["type"]));
      Bind(node["body"]);
      break;
    }
    default:
      for (const Node child : node.Children()) {
        if (!child.Is("modifiers")) Bind(child);
      }
  }
  return kUnknown;
}

extern constexpr Dialect kJavaDialect = {
    .bind = BindWith<JavaBinder>,
    .prelude_language = Language::kKotlin,
    .bodies_are_private = true,
    .implicit_receiver = true,
    .overloads = true,
    .closed_world = true,
};

}  // namespace tandem::binding
