// C#'s declarations.
#include "index/binding/languages/csharp.h"

#include <fmt/format.h>

#include <algorithm>

#include "index/binding/languages/csharp_prelude.h"

namespace tandem::binding {

void CSharpBinder::BindFile(Node root) {
  scope().shared = Namespace("");
  scope().exports = NewScope(Scope::Kind::kNamespace);
  BindChildren(root);
}

bool CSharpBinder::HasModifier(Node declaration, std::string_view word) {
  return std::ranges::any_of(declaration.Children(), [&](Node child) {
    return child.Is("modifier") && child.text() == word;
  });
}

// It is left to the caller to leave it.
void CSharpBinder::EnterNamespace(Node name) {
  std::vector<Node> path;
  for (; name.Is("qualified_name"); name = name["qualifier"]) path.push_back(name["name"]);
  path.push_back(name);
  for (size_t i = path.size(); i-- > 0;) {
    Ignore(path[i]);
    namespace_ = Dotted(std::array<Word, 2>{Word(namespace_, kNowhere), path[i]});
    scope_ = NewScope(Scope::Kind::kNamespace);
    scope().shared = Namespace(namespace_);
  }
}

void CSharpBinder::BindUsing(Node node) {
  const std::vector<Node> parts = node.Children();
  if (parts.empty()) return;
  const Node target = parts.back();
  const ScopeId home = node.HasToken("global") ? ScopeAt(kFileScope).exports : scope_;
  const bool is_path =
      target.Is("identifier") || target.Is("qualified_name") || target.Is("alias_qualified_name");
  const bool is_alias = static_cast<bool>(node["name"]);
  if (!is_alias && !node.HasToken("static") && target.text().find(':') == std::string_view::npos) {
    // It may be written from any of the namespaces around it.
    for (ScopeId id = scope_; id != kNoScope; id = ScopeAt(id).parent) {
      const Word outer(out_.exprs[ScopeAt(id).shared].name, kNowhere);
      const ExprId lender = Namespace(Dotted(std::array<Word, 2>{outer, target}));
      ScopeAt(home).wildcards.push_back(lender);
    }
    BindPath(target, space::kQualifier);
    return;
  }
  // A directive does not see those beside it.
  const ScopeId beside = NewScope(Scope::Kind::kNamespace);
  ScopeAt(beside).parent = scope().parent;
  ScopeAt(beside).shared = scope().shared;
  ExprId value = kUnknown;
  {
    const auto there = Enter(beside);
    value = is_path ? BindPath(target, kTypes) : TypeOf(Type(target));
  }
  if (!is_alias) return ScopeAt(home).wildcards.push_back(value);
  const auto there = Enter(home);
  DeclareWord(Kind::kImport, node["name"], kTypes).value = value;
}

void CSharpBinder::BindAttributes(Node node) {
  for (const Node child : node.Children()) {
    if (child.Is("attribute_list") || child.Is("ERROR")) Bind(child);
  }
}

ExprId CSharpBinder::BindAttribute(Node node) {
  const ExprId path = BindPath(node["name"], kTypes);
  const ExprId written = out_.exprs[path].op == Op::kApply ? out_.exprs[path].operand : path;
  if (written == kUnknown) return kUnknown;
  Expr longer = out_.exprs[written];
  longer.name = Keep(fmt::format("{}Attribute", longer.name));
  const ExprId suffixed = Add(longer);
  Use(FirstKnown({suffixed, written}), longer.offset);
  const ExprId type = FirstKnown({InstanceOf(suffixed), InstanceOf(written)});
  std::vector<Argument> arguments;
  for (const Node argument : node.ChildOfType("attribute_argument_list").Children()) {
    const std::vector<Node> parts = argument.Children();
    if (parts.empty()) continue;
    const Node value = parts.back();
    // Without a name of its own, `A = 1` is read as an assignment.
    const bool is_assignment = value.Is("assignment_expression");
    if (!is_assignment && !argument.HasToken("=")) {
      arguments.push_back({value, argument["name"]});
      continue;
    }
    InRole(Role::kKey,
           Select(type, is_assignment ? value["left"] : argument["name"], space::kValue));
    Bind(is_assignment ? value["right"] : value);
  }
  const ExprId call = BindCall(suffixed, arguments);
  out_.exprs[written].call = call;
  return kUnknown;
}

std::vector<std::string_view> CSharpBinder::BindTypeParameters(Node declaration) {
  std::vector<std::string_view> names;
  for (const Node parameter : declaration.ChildOfType("type_parameter_list").Children()) {
    const Word name = parameter["name"];
    Exprs bounds;
    for (const Node clause : declaration.Children()) {
      if (!clause.Is("type_parameter_constraints_clause") ||
          clause.FirstChild().text() != name.text) {
        continue;
      }
      Mention(clause.FirstChild(), space::kType);
      for (const Node constraint : clause.Children()) {
        if (constraint["type"]) bounds.push_back(Type(constraint["type"]));
      }
    }
    DeclareWord(Kind::kTypeParameter, name, space::kType).type = EitherOrUnknown(bounds);
    names.push_back(name.text);
  }
  return names;
}

void CSharpBinder::BindParameters(Node list, ExprId expected) {
  for (const Node parameter : list.Children()) {
    if (!parameter.Is("parameter") && !parameter.Is("implicit_parameter")) continue;
    BindAttributes(parameter);
    if (!parameter["type"]) {
      AddInferredParameter(parameter["name"] ? parameter["name"] : parameter, expected, kLocals);
      continue;
    }
    const ExprId type = Type(parameter["type"]);
    const bool has_default = parameter.HasToken("=");
    if (has_default) Bind(parameter.Children().back(), type);
    AddParameter(parameter["name"], {.type = type, .optional = has_default}, kLocals);
  }
  if (list.HasToken("params")) {
    AddParameter(list["name"], {.type = Member(Type(list["type"]), "__item"), .variadic = true});
  }
}

void CSharpBinder::BindAccessors(Node node, ExprId type) {
  for (const Node accessor : node["accessors"].Children()) {
    InFunction function(*this);
    function.expected = type;
    BindAttributes(accessor);
    if (!accessor.HasToken("get")) Local({"value", kNowhere}, type);
    Bind(accessor["body"], type);
  }
  Bind(node["value"], type);
}

ExprId CSharpBinder::BindFunction(Node node) {
  InFunction function(*this);
  function->type_parameters = BindTypeParameters(node);
  BindParameters(node["parameters"]);
  const ExprId result = function->result = Type(node["returns"] ? node["returns"] : node["type"]);
  function.expected = HasModifier(node, "async") ? Member(result, "__awaited") : result;
  if (const Node call = node.ChildOfType("constructor_initializer")) {
    Delegate(call.HasToken("this"), tokens_[tokens_.IndexAt(call.begin()) + 1].begin,
             ArgumentsOf(call.FirstChild()));
  }
  Bind(node["body"], function.expected);
  BindAccessors(node, result);
  function.returned.clear();
  return function.expr();
}

void CSharpBinder::BindMethod(Node node) {
  // What implements an interface's member by name can be reached only through the interface.
  const bool is_explicit = static_cast<bool>(node.ChildOfType("explicit_interface_specifier"));
  const Word name = node.Is("indexer_declaration") ? Word("__index", kNowhere) : node["name"];
  const Node first = node["parameters"].FirstChild();
  const ExprId function = BindFunction(node);
  const Function& signature = out_.functions[out_.exprs[function].index];
  if (extended_ != kUnknown || (HasModifier(first, "this") && !signature.parameters.empty())) {
    const auto rest = signature.parameters.begin() + (extended_ == kUnknown ? 1 : 0);
    Declaration& extension = DeclareImplied(name, {rest, signature.parameters.end()},
                                            signature.result, space::kExtension);
    out_.functions.back().type_parameters = signature.type_parameters;
    extension.is_static = true;
    extension.receiver = extended_ == kUnknown ? signature.parameters.front().type : extended_;
    if (extended_ != kUnknown) return;
  }
  Declaration& method =
      DeclareWord(Kind::kFunction, name, is_explicit ? space::kTag : space::kCallable);
  method.is_static = HasModifier(node, "static");
  method.value = function;
}

Declaration& CSharpBinder::DeclareMember(Node node, Node name, ExprId type) {
  const Spaces spaces = extended_ != kUnknown                              ? space::kExtension
                        : node.ChildOfType("explicit_interface_specifier") ? space::kTag
                                                                           : space::kValue;
  Declaration& member = DeclareWord(Kind::kVariable, name, spaces);
  member.is_static = HasModifier(node, "static") || HasModifier(node, "const");
  member.receiver = extended_;
  member.type = type;
  return member;
}

// `owner` is absent for local ones.
void CSharpBinder::BindVariables(Node declaration, Node owner) {
  const Node written = declaration["type"];
  const ExprId type = Type(written);
  for (const Node declarator : declaration.Children()) {
    if (!declarator.Is("variable_declarator")) continue;
    const ExprId value = declarator.HasToken("=") ? BindOperand(declarator, type) : kUnknown;
    if (owner) {
      DeclareMember(owner, declarator["name"], type);
    } else if (declarator["name"]) {
      Local(declarator["name"], written.text() == "var" ? value : type, declarator.begin(),
            kLocals);
    } else {
      Pattern(declarator.FirstChild(), value);
    }
  }
}

// In the body of a type. A record's parameters are its properties.
void CSharpBinder::BindPrimaryConstructor(Node node) {
  const ScopeId body = scope_;
  const Node bases = node.ChildOfType("base_list");
  ExprId constructor = kUnknown;
  {
    InFunction function(*this);
    constructor = function.expr();
    for (const Node parameter : node.ChildOfType("parameter_list").Children()) {
      if (!parameter.Is("parameter")) continue;
      BindAttributes(parameter);
      const ExprId type = Type(parameter["type"]);
      if (parameter.HasToken("=")) Bind(parameter.Children().back(), type);
      function->parameters.push_back({Word(parameter["name"]).text, type, parameter.HasToken("=")});
      const auto there = Enter(node.Is("record_declaration") ? body : ScopeAt(body).parent);
      DeclareMember(parameter, parameter["name"], type);
    }
    const Node base = bases.ChildOfType("primary_constructor_base_type");
    if (const Node arguments = (base ? base : bases).ChildOfType("argument_list")) {
      BindCall(TypeOf(ScopeAt(body).bases.front()), ArgumentsOf(arguments));
    }
  }
  DeclareConstructor(kNowhere, constructor);
}

void CSharpBinder::BindType(Node node) {
  Declaration& type = DeclareWord(Kind::kType, node["name"], space::kType);
  const auto around = Enter(Scope::Kind::kBlock);
  std::vector<std::string_view> parameters = BindTypeParameters(node);
  Exprs bases;
  for (const Node base : node.ChildOfType("base_list").Children()) {
    if (base.Is("argument_list") && !bases.empty()) continue;
    bases.push_back(Type(base.Is("primary_constructor_base_type") ? base["type"] : base));
  }
  if (node.Is("enum_declaration")) bases = {Primitive("Enum")};
  const bool is_partial = HasModifier(node, "partial");
  if (is_partial) bases.push_back(Primitive("__Generated"));
  if (node.Is("delegate_declaration")) {
    InFunction function(*this);
    BindParameters(node["parameters"]);
    function->result = Type(node["type"]);
    bases = {function.expr(), Primitive("Delegate")};
  }
  const auto inside = Enter(AddTypeBody(type, std::move(parameters), std::move(bases)));
  scope().partial = is_partial;
  if (node.ChildOfType("parameter_list") && !node.Is("delegate_declaration")) {
    BindPrimaryConstructor(node);
  }
  BindChildren(node["body"]);
}

ExprId CSharpBinder::LowerDeclaration(Node node) {
  switch (node.type()) {
    case Id("using_directive"):
      BindUsing(node);
      break;
    case Id("file_scoped_namespace_declaration"):
      EnterNamespace(node["name"]);
      break;
    case Id("namespace_declaration"): {
      const auto around = Enter(scope_);
      const Setting name(namespace_, namespace_);
      EnterNamespace(node["name"]);
      return BindChildren(node["body"]);
    }
    case Id("class_declaration"):
    case Id("struct_declaration"):
    case Id("record_declaration"):
    case Id("interface_declaration"):
    case Id("enum_declaration"):
    case Id("delegate_declaration"):
      BindType(node);
      break;
    case Id("extension_declaration"): {
      const ScopeId home = scope_;
      const auto around = Enter(Scope::Kind::kBlock);
      BindTypeParameters(node);
      const Node receiver = node.ChildOfType("receiver_parameter");
      const Setting extended(extended_, Type(receiver["type"]));
      Local(receiver["name"], extended_);
      const size_t first = out_.declarations.size();
      BindChildren(node.ChildOfType("extension_body"));
      // Its members are those of the class around it.
      for (size_t i = first; i < out_.declarations.size(); ++i) {
        const Declaration& member = out_.declarations[i];
        if (member.scope == scope_) out_.by_name[std::pair(home, member.name)].push_back(&member);
      }
      break;
    }
    case Id("enum_member_declaration"):
      DeclareMember(node, node["name"], Object(Enclosing(Scope::Kind::kType))).is_static = true;
      Bind(node["value"]);
      break;
    case Id("method_declaration"):
    case Id("indexer_declaration"):
      BindMethod(node);
      break;
    case Id("local_function_statement"): {
      const Setting not_extension(extended_, kUnknown);
      BindMethod(node);
      break;
    }
    case Id("constructor_declaration"):
      Ignore(node["name"]);
      if (const ExprId function = BindFunction(node); !HasModifier(node, "static")) {
        DeclareConstructor(Word(node["name"]).offset, function);
      }
      break;
    case Id("conversion_operator_declaration"):
      scope().converts |= node.HasToken("implicit");
      [[fallthrough]];
    case Id("operator_declaration"):
    case Id("destructor_declaration"):
      Ignore(node["name"]);
      BindFunction(node);
      break;
    case Id("property_declaration"):
    case Id("event_declaration"):
      BindAccessors(node, DeclareMember(node, node["name"], Type(node["type"])).type);
      break;
    case Id("field_declaration"):
    case Id("event_field_declaration"):
      BindVariables(node.ChildOfType("variable_declaration"), node);
      break;
    case Id("variable_declaration"):
      BindVariables(node, {});
      break;
    case Id("attribute"):
      return BindAttribute(node);
    default:
      return BindChildren(node);
  }
  Type(node.ChildOfType("explicit_interface_specifier").FirstChild());
  BindAttributes(node);
  return kUnknown;
}

extern constexpr Dialect kCSharpDialect = {
    .bind = BindWith<CSharpBinder>,
    .prelude = kCSharpPrelude,
    .bodies_are_private = true,
    .implicit_receiver = true,
    .overloads = true,
    .closed_world = true,
    .extension_functions = true,
    .global_imports = true,
};

}  // namespace tandem::binding
