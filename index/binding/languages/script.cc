#include "index/binding/languages/script.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

bool Leaves(Node statement) {
  if (statement.Is("statement_block")) {
    const std::vector<Node> statements = statement.Children();
    statement = statements.empty() ? Node() : statements.back();
  }
  return statement.Is("return_statement") || statement.Is("throw_statement") ||
         statement.Is("continue_statement") || statement.Is("break_statement");
}

bool IsFunction(Node node) {
  return node.Is("function_expression") || node.Is("generator_function");
}

}  // namespace

std::string_view Unquoted(Node node) {
  const std::string_view text = node.text();
  return node.Is("string") && text.size() >= 2 ? text.substr(1, text.size() - 2) : text;
}

void ScriptBinder::BindFile(Node root) {
  const ScopeId exports = NewScope(Scope::Kind::kNamespace);
  scope().exports = exports;
  scope().shared = Namespace("");
  BindChildren(root);
}

Declaration& ScriptBinder::DeclareVariable(Node name, ExprId value) {
  Declaration& variable = DeclareLocal(name, value, 0, kValueSpaces);
  variable.sure_until = 0;
  if (is_importing_) {
    variable.kind = Kind::kImport;
    variable.spaces = space::kAny;
  }
  return variable;
}

void ScriptBinder::LowerPattern(Node node, ExprId value) {
  switch (node.type()) {
    case Id("identifier"):
    case Id("shorthand_property_identifier_pattern"):
      DeclareVariable(node, value);
      return;
    case Id("assignment_pattern"):
      return Pattern(node["left"],
                     FirstKnown({value, Either({value, Bind(node["right"], value)})}));
    case Id("rest_pattern"):
      return Pattern(node.FirstChild(), value);
    case Id("array_pattern"): {
      size_t index = 0;
      for (const Node item : node.Children()) {
        const ExprId element = FirstKnown({Item(value, index++), Member(value, "__each")});
        Pattern(item, item.Is("rest_pattern") ? value : element);
      }
      return;
    }
    case Id("object_pattern"):
      for (Node part : node.Children()) {
        if (part.Is("object_assignment_pattern")) {
          Bind(part["right"]);
          part = part["left"];
        }
        const Node key = part.Is("pair_pattern") ? part["key"] : part;
        const bool is_name =
            key.Is("property_identifier") || key.Is("shorthand_property_identifier_pattern");
        if (key.Is("computed_property_name")) Bind(key);
        const ExprId member = is_name ? Member(value, key, kValueSpaces) : kUnknown;
        Pattern(part.Is("pair_pattern") ? part["value"] : part,
                part.Is("rest_pattern") ? value : member);
      }
      return;
    default:
      Bind(node);
  }
}

void ScriptBinder::BindVariable(Node declarator, bool is_hoisted) {
  const Node name = declarator["name"];
  const Node written = declarator["value"];
  const ExprId type = Type(declarator["type"]);
  const ExprId value = IsFunction(written) ? BindNamedFunction(written, name.text(), type)
                       : written           ? Bind(written, type)
                                           : Nothing();
  // `require("m")`, `require("m").a` and `await import("m")` are imports in all but syntax.
  Node source = written.Is("await_expression") ? written.FirstChild() : written;
  if (source.Is("member_expression")) source = source["object"];
  const bool is_import = Required(source) != kUnknown && !declarator["type"];
  const Setting importing(is_importing_, is_import);
  const ScopeId function = is_hoisted ? Enclosing(Scope::Kind::kFunction) : scope_;
  const auto home = Enter(function == kNoScope ? Enclosing(Scope::Kind::kNamespace) : function);
  if (!name.Is("identifier") || is_import) return Pattern(name, FirstKnown({type, value}));
  DeclareVariable(name, value).type = type;
}

void ScriptBinder::BindVariables(Node node) {
  for (const Node declarator : node.Children()) {
    BindVariable(declarator, node.Is("variable_declaration"));
  }
}

void ScriptBinder::BindParameter(Node node, InFunction& function, ExprId expected) {
  const Node pattern = node["pattern"] ? node["pattern"] : node["name"] ? node["name"] : node;
  BindAll(node.All("decorator"));
  const ExprId type = Type(node["type"]);
  if (pattern.Is("this")) {
    this_ = type;
    return;
  }
  const bool variadic = pattern.Is("rest_pattern");
  const ExprId passed = variadic ? kUnknown : ParameterOf(expected, function->parameters.size());
  const ExprId fallback = Bind(node["value"], type);
  const bool is_typed = language_ != Language::kJavaScript;
  const ExprId value = node["type"]                 ? type
                       : is_typed || !node["value"] ? FirstKnown({passed, fallback})
                                                    : Either({passed, fallback});
  function->parameters.push_back(
      {pattern.text(), variadic ? Member(type, "__each") : value,
       node.Is("optional_parameter") || node["value"] || pattern.Is("assignment_pattern"),
       variadic});
  if (!pattern.Is("identifier")) return Pattern(pattern, value);
  Declaration& parameter = DeclareVariable(pattern, value);
  parameter.type = type;
  const bool is_property = node.ChildOfType("accessibility_modifier") || node.HasToken("readonly");
  if (is_property && class_ != kNoScope) {
    // The parameter and the property are one name.
    parameter.kind = Kind::kImport;
    parameter.value = Member(Object(class_), pattern.text(), kValueSpaces);
    const auto in_class = Enter(class_);
    Declare(Kind::kVariable, pattern, kValueSpaces).value = value;
    out_.by_offset[pattern.begin()] = &out_.declarations.back();
  }
}

ExprId ScriptBinder::BindFunction(Node node, ExprId expected, std::optional<ExprId> receiver) {
  const Setting own_receiver(this_, receiver.value_or(this_));
  const Setting not_importing(is_importing_, false);
  const auto assumed = Assume();
  InFunction function(*this);
  function->type_parameters = BindTypeParameters(node["type_parameters"]);
  if (node["parameter"]) BindParameter(node["parameter"], function, expected);
  for (const Node parameter : node["parameters"].Children()) {
    BindParameter(parameter, function, expected);
  }
  const Node annotation = node["return_type"] ? node["return_type"] : node["type"];
  Node predicate = annotation.Is("type_predicate") ? annotation : annotation.FirstChild();
  if (predicate.Is("asserts")) predicate = predicate.FirstChild();
  if (predicate.Is("type_predicate")) {
    Bind(predicate["name"]);
    function->guard = Type(predicate["type"]);
    function->result = Plain();
  } else {
    function->result = Type(annotation);
  }
  const Node body = node["body"];
  const bool is_async = node.HasToken("async");
  function->is_overload = !body && !node.Is("function_type");
  function.expected = annotation ? function->result : Result(expected);
  if (is_async) function.expected = Awaited(function.expected);
  const auto branch = EnterBranch(node);
  body.Is("statement_block") ? BindChildren(body) : Return(body);
  if (is_async && !annotation) {
    function->result = Builtin("Promise", {Awaited(Either(function.returned))});
  }
  return function.expr();
}

// A plain function with a capital letter may be called with `new`.
ExprId ScriptBinder::BindNamedFunction(Node node, std::string_view name, ExprId expected) {
  const bool may_construct = IsCapitalized(name);
  const ScopeId members = may_construct ? NewScope(Scope::Kind::kType) : kNoScope;
  if (may_construct) ScopeAt(members).name = name;
  const Setting in_class(class_, members);
  const auto around =
      Enter(IsFunction(node) && node["name"] ? NewScope(Scope::Kind::kBlock) : scope_);
  const ExprId function = BindFunction(node, expected, Self(members));
  out_.functions[out_.exprs[function].index].members = members;
  if (IsFunction(node) && node["name"]) {
    // `const f = function f() {}` has one name, not two.
    const bool is_same = node["name"].text() == name;
    Ignore(node["name"]);
    if (is_same) return function;
    Declare(Kind::kFunction, node["name"], kValueSpaces).value = function;
    return Name(node["name"].text(), kNowhere);
  }
  return function;
}

// Of a class, an interface, an object type or an object, which is the current scope.
void ScriptBinder::BindMember(Node member, ExprId expected) {
  const Node name = member["name"] ? member["name"] : member["property"];
  const bool is_static = member.HasToken("static") || member.Is("class_static_block");
  const ExprId self = FirstKnown({expected, Self(scope_)});
  const ExprId receiver = is_static ? TypeOf(self) : self;
  const Setting own_receiver(this_, receiver);
  const auto declare = [&](Kind kind, ExprId value) -> Declaration& {
    if (name.Is("computed_property_name")) Bind(name);
    const bool is_constructor = name.text() == "constructor";
    Declaration& declared = Declare(kind, is_constructor ? kConstructor : Unquoted(name),
                                    name.begin() + (name.Is("string") ? 1 : 0), kValueSpaces);
    declared.value = value;
    declared.is_static = is_static;
    return declared;
  };
  BindAll(member.All("decorator"));
  switch (member.type()) {
    case Id("method_definition"):
    case Id("method_signature"):
    case Id("abstract_method_signature"): {
      const ExprId wanted = Member(expected, Unquoted(name), kValueSpaces);
      const ExprId function = BindFunction(member, wanted, receiver);
      if (member.HasToken("get")) {
        declare(Kind::kVariable, Result(function));
      } else {
        member.HasToken("set") ? declare(Kind::kVariable, Nothing())
                               : declare(Kind::kFunction, function);
      }
      if (name.text() == "[Symbol.iterator]") {
        Declare(Kind::kVariable, "__each", kNowhere).value = Member(Result(function), "__each");
      }
      return;
    }
    case Id("public_field_definition"):
    case Id("field_definition"):
    case Id("property_signature"): {
      const ExprId type = Type(member["type"]);
      declare(Kind::kVariable, member["value"] ? Bind(member["value"], type) : Nothing()).type =
          type;
      return;
    }
    case Id("call_signature"):
    case Id("construct_signature"): {
      const ExprId function = BindFunction(member, kUnknown, receiver);
      return scope().bases.push_back(function);
    }
    case Id("index_signature"): {
      Ignore(name);
      Type(member["index_type"]);
      const ExprId item = Type(member["type"]);
      Declare(Kind::kVariable, "__item", kNowhere).type = item;
      return;
    }
    default:
      Bind(member);
  }
}

// A class or an interface.
ExprId ScriptBinder::BindClass(Node node, Declaration& declared) {
  BindAll(node.All("decorator"));
  const auto around = Enter(Scope::Kind::kBlock);
  Scope& body = ScopeAt(AddBody(declared, Scope::Kind::kType));
  body.structural = node.Is("interface_declaration");
  body.type_parameters = BindTypeParameters(node["type_parameters"], &body.type_defaults);
  body.bases = Types(node.ChildOfType("extends_type_clause").Children());
  for (const Node clause : node.ChildOfType("class_heritage").Children()) {
    if (clause.Is("implements_clause")) {
      std::ranges::copy(Types(clause.Children()), std::back_inserter(body.bases));
      continue;
    }
    const ExprId base = Apply(Bind(clause.Is("extends_clause") ? clause["value"] : clause),
                              Types(clause["type_arguments"].Children()));
    body.bases.push_back(FirstKnown({InstanceOf(base), Result(base)}));
  }
  const Setting in_class(class_, declared.body);
  const auto inside = Enter(declared.body);
  for (const Node member : node["body"].Children()) BindMember(member, kUnknown);
  return TypeOf(Object(declared.body));
}

void ScriptBinder::BindNamespace(Node node) {
  std::vector<Node> names;
  Node name = node["name"];
  for (; name["property"]; name = name["object"]) names.push_back(name["property"]);
  names.push_back(name);
  const auto outermost = Enter(scope_);
  for (size_t i = names.size(); i-- > 0;) {
    // Blocks of one name are one namespace.
    const auto earlier = out_.Find(scope_, names[i].text());
    const auto same = std::ranges::find(earlier, Kind::kNamespace, &Declaration::kind);
    const ScopeId shared = same == earlier.end() ? kNoScope : (*same)->body;
    Declaration& declared = Declare(Kind::kNamespace, names[i], space::kValue | space::kQualifier);
    declared.body = shared == kNoScope ? AddBody(declared, Scope::Kind::kNamespace) : shared;
    scope_ = declared.body;
  }
  BindChildren(node["body"]);
}

void ScriptBinder::BindEnum(Node node) {
  Declaration& declared = Declare(Kind::kType, node["name"]);
  const ScopeId body = AddBody(declared, Scope::Kind::kType);
  // Its members name one another without a qualifier.
  const auto around = Enter(Scope::Kind::kBlock);
  scope().wildcards.push_back(Object(body));
  for (const Node member : node["body"].Children()) {
    Bind(member["value"]);
    const Node name = member.Is("enum_assignment") ? member["name"] : member;
    const auto inside = Enter(body);
    Declare(Kind::kVariable, name).value = Plain(name.text());
  }
}

void ScriptBinder::BindIf(Node node) {
  const Node condition = node["condition"];
  Bind(condition);
  const Narrowings otherwise = Proved(condition, false);
  const auto branch = [&](Node statement, const Narrowings& proved) {
    const auto assumed = Assume(proved);
    const auto may_not_run = EnterBranch(statement);
    Bind(statement);
  };
  branch(node["consequence"], Proved(condition, true));
  branch(node["alternative"], otherwise);
  if (Leaves(node["consequence"])) AssumeFromNowOn(otherwise);
}

void ScriptBinder::BindSwitch(Node node) {
  const Node tag = node["value"].FirstChild();
  Bind(tag);
  const auto block = Enter(Scope::Kind::kBlock);
  std::vector<Node> labels;
  for (const Node clause : node["body"].Children()) {
    Bind(clause["value"]);
    labels.push_back(clause["value"]);
    const std::vector<Node> statements = clause.All("body");
    const auto assumed = Assume(clause["value"] ? Tagged(tag, labels, true) : Narrowings());
    const auto branch = EnterBranch(clause);
    BindAll(statements);
    if (!statements.empty()) labels.clear();
  }
}

ExprId ScriptBinder::Lower(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("statement_block"):
    case Id("for_statement"):
      return BindInBlock(node);
    case Id("lexical_declaration"):
    case Id("variable_declaration"):
      BindVariables(node);
      break;
    case Id("function_declaration"):
    case Id("generator_function_declaration"):
    case Id("function_signature"): {
      Declaration& function = Declare(Kind::kFunction, node["name"], kValueSpaces);
      return function.value = BindNamedFunction(node, function.name, kUnknown);
    }
    case Id("function_expression"):
    case Id("generator_function"):
      return BindNamedFunction(node, {}, expected);
    case Id("arrow_function"):
      return BindFunction(node, expected, std::nullopt);
    case Id("class_declaration"):
    case Id("abstract_class_declaration"):
      return BindClass(node, Declare(Kind::kType, node["name"], kClassSpaces));
    case Id("class"): {
      const auto around = Enter(Scope::Kind::kBlock);
      const ExprId type = BindClass(node, Declare(Kind::kType, node["name"], kClassSpaces));
      return node["name"] ? Name(node["name"].text(), kNowhere) : type;
    }
    case Id("interface_declaration"):
      return BindClass(node, Declare(Kind::kType, node["name"], space::kType));
    case Id("type_alias_declaration"): {
      Declaration& alias = Declare(Kind::kAlias, node["name"], space::kType);
      const auto inside = Enter(AddBody(alias, Scope::Kind::kBlock));
      scope().type_parameters = BindTypeParameters(node["type_parameters"]);
      alias.type = Type(node["value"]);
      break;
    }
    case Id("enum_declaration"):
      BindEnum(node);
      break;
    case Id("internal_module"):
    case Id("module"):
      BindNamespace(node);
      break;
    case Id("import_statement"):
    case Id("import_alias"):
      BindImport(node);
      break;
    case Id("export_statement"):
      BindExport(node);
      break;
    case Id("return_statement"):
      return Return(node.FirstChild());
    case Id("if_statement"):
      BindIf(node);
      break;
    case Id("switch_statement"):
      BindSwitch(node);
      break;
    case Id("while_statement"): {
      Bind(node["condition"]);
      const auto assumed = Assume(Proved(node["condition"], true));
      return Bind(node["body"]);
    }
    case Id("for_in_statement"): {
      const ExprId iterable = Bind(node["right"]);
      const auto block = Enter(Scope::Kind::kBlock);
      const ExprId element = node.HasToken("of") ? Member(iterable, "__each") : Plain();
      node["kind"] ? Pattern(node["left"], element) : void(Bind(node["left"]));
      return Bind(node["body"]);
    }
    case Id("catch_clause"): {
      const auto block = Enter(Scope::Kind::kBlock);
      Pattern(node["parameter"], Type(node["type"]));
      return Bind(node["body"]);
    }
    case Id("statement_identifier"):
      Ignore(node);
      break;
    default:
      return LowerValue(node, expected);
  }
  return kUnknown;
}

}  // namespace tandem::binding
