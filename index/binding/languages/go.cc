#include <algorithm>

#include "index/binding/binder.h"
#include "protocol/base/path.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

// What an import calls its package, which by custom follows from the path.
std::string_view PackageNameOf(std::string_view path) {
  const auto is_version = [](std::string_view part) {
    return part.starts_with('v') && ParseInteger(part.substr(1));
  };
  std::string_view name = NameOfFile(is_version(NameOfFile(path)) ? ParentOf(path) : path);
  if (name.empty()) name = path;
  if (name.starts_with("go-") || name.starts_with("go.")) name.remove_prefix(3);
  return name.substr(0, name.find_first_of(".-"));
}

class GoBinder final : public Binder {
 public:
  using Binder::Binder;

 private:
  void BindFile(Node root) override {
    scope().shared = Namespace("");
    BindChildren(root);
  }

  // At the top level, order does not matter.
  uint32_t After(Node node) const { return scope_ == kFileScope ? 0 : node.end(); }

  void BindImport(Node spec) {
    const std::string_view quoted = spec["path"].text();
    if (quoted.size() < 2) return;
    const std::string_view path = quoted.substr(1, quoted.size() - 2);
    const Node name = spec["name"];
    if (name.Is("dot")) return scope().wildcards.push_back(Module(path));
    Declaration& import =
        name ? Declare(Kind::kImport, name) : Declare(Kind::kImport, PackageNameOf(path), kNowhere);
    import.value = Module(path);
  }

  std::vector<std::string_view> BindTypeParameters(Node list) {
    std::vector<std::string_view> names;
    for (const Node group : list.Children()) {
      const ExprId bound = Type(group["type"]);
      for (const Node name : group.All("name")) {
        Declare(Kind::kTypeParameter, name).type = bound;
        names.push_back(name.text());
      }
    }
    return names;
  }

  // The type of each, in order. Their names are seen from `from` on.
  std::vector<Function::Parameter> BindParameters(Node list, uint32_t from) {
    std::vector<Function::Parameter> parameters;
    for (const Node group : list.Children()) {
      const ExprId type = Type(group["type"]);
      const bool variadic = group.Is("variadic_parameter_declaration");
      const std::vector<Node> names = group.All("name");
      if (names.empty()) parameters.push_back({.type = type, .variadic = variadic});
      for (const Node name : names) {
        DeclareLocal(name, variadic ? Builtin("__slice", {type}) : type, from);
        parameters.push_back({.name = name.text(), .type = type, .variadic = variadic});
      }
    }
    return parameters;
  }

  ExprId BindFunction(Node node, Node receiver = {}, ExprId receiver_type = kUnknown) {
    InFunction function(*this);
    const Node body = node["body"];
    const uint32_t from = body ? body.begin() : node.end();
    if (receiver) DeclareLocal(receiver, receiver_type, from);
    function->type_parameters = BindTypeParameters(node["type_parameters"]);
    function->parameters = BindParameters(node["parameters"], from);
    if (const Node result = node["result"]; result.Is("parameter_list")) {
      Exprs types;
      for (const Function::Parameter& each : BindParameters(result, from))
        types.push_back(each.type);
      function->result = types.size() == 1 ? types.front() : Tuple(types);
    } else {
      function->result = Type(result);
    }
    BindInBlock(body);
    return function.expr();
  }

  void BindMethod(Node node) {
    const auto around = Enter(Scope::Kind::kBlock);
    const Node receiver = node["receiver"].FirstChild();
    Node named = receiver["type"];
    if (named.Is("pointer_type")) named = named.FirstChild();
    for (const Node parameter : named["type_arguments"].Children()) {
      Declare(Kind::kTypeParameter, parameter);
    }
    const ExprId type = Type(receiver["type"]);
    const auto inside = Enter(NewExtension(type));
    Declaration& method = Declare(Kind::kFunction, node["name"]);
    method.value = BindFunction(node, receiver["name"], type);
  }

  // Fills the current scope with what a struct or an interface has.
  void BindMembers(Node type) {
    scope().structural = type.Is("interface_type");
    for (const Node member : (scope().structural ? type : type.FirstChild()).Children()) {
      if (member.Is("method_elem")) {
        Declaration& method = Declare(Kind::kFunction, member["name"]);
        method.value = BindFunction(member);
        continue;
      }
      const Node written = member.Is("type_elem") ? member : member["type"];
      const ExprId value = Type(written);
      const std::vector<Node> names = member.All("name");
      for (const Node name : names) Declare(Kind::kVariable, name).type = value;
      if (!names.empty()) continue;
      scope().bases.push_back(value);
      Node name = written.Is("generic_type") ? written["type"] : written;
      if (name.Is("qualified_type")) name = name["name"];
      if (!scope().structural) Declare(Kind::kVariable, name).type = value;
    }
  }

  void BindTypeDeclaration(Node spec) {
    const bool is_alias = spec.Is("type_alias");
    Declaration& declared = Declare(is_alias ? Kind::kAlias : Kind::kType, spec["name"]);
    const auto around = Enter(Scope::Kind::kBlock);
    std::vector<std::string_view> parameters = BindTypeParameters(spec["type_parameters"]);
    const auto inside =
        Enter(AddBody(declared, is_alias ? Scope::Kind::kBlock : Scope::Kind::kType));
    scope().type_parameters = std::move(parameters);
    const Node type = spec["type"];
    if (is_alias) {
      declared.type = Type(type);
    } else if (type.Is("struct_type") || type.Is("interface_type")) {
      BindMembers(type);
    } else {
      const ExprId underlying = Type(type);
      scope().bases.push_back(underlying);
    }
  }

  // What each of `count` variables gets from the expressions in `list`.
  Exprs Spread(Node list, size_t count) {
    const std::vector<Node> nodes =
        list.Is("expression_list") ? list.Children() : std::vector{list};
    Exprs values = BindAll(nodes);
    if (count > 1 && nodes.size() == 1 && nodes[0].Is("call_expression")) {
      const ExprId call = values[0];
      values.clear();
      for (size_t i = 0; i < count; ++i) values.push_back(Item(call, i));
    }
    // What is left over is the `ok` of an assertion, an index or a receive.
    values.resize(count, nodes.size() == 1 && list ? Plain() : kUnknown);
    return values;
  }

  void BindVariables(Node node, const std::vector<Node>& names, const Exprs& values) {
    for (size_t i = 0; i < names.size(); ++i) {
      // `:=` only assigns to a variable that its scope already has.
      if (scope_ != kFileScope && !out_.Find(scope_, names[i].text()).empty()) {
        Bind(names[i]);
      } else {
        DeclareLocal(names[i], i < values.size() ? values[i] : kUnknown, After(node));
      }
    }
  }

  void BindSpecs(Node declaration) {
    // A constant without a value repeats the one before it.
    ExprId repeated = kUnknown;
    for (const Node spec : declaration.Children()) {
      const std::vector<Node> names = spec.All("name");
      Exprs values = Spread(spec["value"], names.size());
      if (spec["type"] || !spec["value"]) {
        std::ranges::fill(values, spec["type"] ? Type(spec["type"]) : repeated);
      }
      if (!values.empty()) repeated = values.front();
      BindVariables(spec, names, values);
      if (spec.Is("var_spec_list")) BindSpecs(spec);
    }
  }

  void BindTypeSwitch(Node node) {
    const auto block = Enter(Scope::Kind::kBlock);
    Bind(node["initializer"]);
    const ExprId value = Bind(node["value"]);
    const Node alias = node["alias"].FirstChild();
    for (const Node clause : node.Children()) {
      if (!clause.Is("type_case") && !clause.Is("default_case")) continue;
      const Exprs types = Types(clause.All("type"));
      const auto inside = Enter(Scope::Kind::kBlock);
      if (alias) DeclareLocal(alias, types.size() == 1 ? types.front() : value, 0);
      BindInBlock(clause.ChildOfType("statement_list"));
    }
  }

  ExprId BindLiteral(Node body, ExprId type) {
    for (const Node element : body.Children()) {
      if (!element.Is("keyed_element")) {
        Bind(element.FirstChild(), Member(type, "__item"));
        continue;
      }
      const Node key = element["key"].FirstChild();
      const ExprId as_value = Bind(key, Member(type, "__key"));
      if (key.Is("identifier")) {
        Use(FirstKnown({InRole(Role::kKey, Member(type, key)), as_value}), key.begin());
      }
      Bind(element["value"].FirstChild(), Member(type, "__item"));
    }
    return type;
  }

  ExprId BindCallOf(Node node) {
    const ExprId callee = Apply(Bind(node["function"]), Types(node["type_arguments"].Children()));
    const std::vector<Node> arguments = node["arguments"].Children();
    const std::string_view name = node["function"].text();
    if (arguments.empty() || !IsOneOf(name, {"new", "make", "append"})) {
      return BindCall(callee, arguments);
    }
    BindAll({arguments.begin() + 1, arguments.end()});
    return name == "append" ? Bind(arguments.front()) : Type(arguments.front());
  }

  ExprId LowerType(Node node) override {
    switch (node.type()) {
      case Id("pointer_type"):
      case Id("parenthesized_type"):
      case Id("negated_type"):
        return Type(node.FirstChild());
      case Id("type_elem"):
      case Id("type_constraint"):
        return Either(Types(node.Children()));
      case Id("generic_type"):
        return InstanceOf(Apply(Bind(node["type"]), Types(node["type_arguments"].Children())));
      case Id("array_type"):
      case Id("implicit_length_array_type"):
      case Id("slice_type"):
        Bind(node["length"]);
        return Builtin("__slice", {Type(node["element"])});
      case Id("map_type"):
        return Builtin("__map", {Type(node["key"]), Type(node["value"])});
      case Id("channel_type"): {
        const ExprId sent = Type(node["value"]);
        return Builtin("__map", {sent, sent});
      }
      case Id("function_type"):
        return BindFunction(node);
      case Id("struct_type"):
      case Id("interface_type"): {
        const auto inside = Enter(Scope::Kind::kType);
        BindMembers(node);
        return Object(scope_);
      }
      default:
        return InstanceOf(Lower(node, kUnknown));
    }
  }

  ExprId Lower(Node node, ExprId expected) override {
    switch (node.type()) {
      case Id("identifier"):
      case Id("type_identifier"):
      case Id("package_identifier"):
        return Name(node);
      case Id("selector_expression"):
        return Member(Bind(node["operand"]), node["field"]);
      case Id("qualified_type"):
        return Member(Bind(node["package"]), node["name"]);
      case Id("call_expression"):
        return BindCallOf(node);
      case Id("composite_literal"):
        return BindLiteral(node["body"], Type(node["type"]));
      case Id("literal_value"):
        return BindLiteral(node, expected);
      case Id("func_literal"):
        return BindFunction(node);
      case Id("index_expression"): {
        const ExprId operand = Bind(node["operand"]);
        return FirstKnown({Apply(operand, {Type(node["index"])}), Member(operand, "__item")});
      }
      case Id("type_instantiation_expression"): {
        const std::vector<Node> parts = node.Children();
        if (parts.empty()) return kUnknown;
        return Apply(Bind(parts.front()), Types({parts.begin() + 1, parts.end()}));
      }
      case Id("unary_expression"): {
        const ExprId operand = Bind(node["operand"]);
        return node.HasToken("<-") ? Member(operand, "__item") : operand;
      }
      case Id("slice_expression"):
      case Id("parenthesized_expression"): {
        const Exprs parts = BindAll(node.Children());
        return parts.empty() ? kUnknown : parts.front();
      }
      case Id("binary_expression"): {
        // An untyped constant takes the type of the other side.
        const ExprId left = Bind(node["left"]);
        const ExprId right = Bind(node["right"]);
        return out_.exprs[left].op == Op::kPlain ? right : left;
      }
      case Id("type_assertion_expression"):
      case Id("type_conversion_expression"):
        Bind(node["operand"]);
        return Type(node["type"]);
      case Id("pointer_type"):
      case Id("parenthesized_type"):
      case Id("generic_type"):
      case Id("array_type"):
      case Id("slice_type"):
      case Id("map_type"):
      case Id("channel_type"):
      case Id("function_type"):
      case Id("struct_type"):
      case Id("interface_type"):
        return TypeOf(LowerType(node));
      case Id("int_literal"):
      case Id("float_literal"):
      case Id("rune_literal"):
      case Id("interpreted_string_literal"):
      case Id("raw_string_literal"):
      case Id("iota"):
      case Id("true"):
      case Id("false"):
        return Plain();
      default:
        return LowerStatement(node);
    }
  }

  ExprId LowerStatement(Node node) {
    switch (node.type()) {
      case Id("package_clause"):
        Ignore(node.FirstChild());
        break;
      case Id("label_name"):
        Ignore(node);
        break;
      case Id("import_spec"):
        BindImport(node);
        break;
      case Id("function_declaration"): {
        Declaration& function = Declare(Kind::kFunction, node["name"]);
        function.value = BindFunction(node);
        break;
      }
      case Id("method_declaration"):
        BindMethod(node);
        break;
      case Id("type_spec"):
      case Id("type_alias"):
        BindTypeDeclaration(node);
        break;
      case Id("var_declaration"):
      case Id("const_declaration"):
        BindSpecs(node);
        break;
      case Id("short_var_declaration"):
      case Id("receive_statement"):
      case Id("range_clause"): {
        if (!node.HasToken(":=")) return BindChildren(node);
        const std::vector<Node> names = node["left"].Children();
        const ExprId ranged = node.Is("range_clause") ? Bind(node["right"]) : kUnknown;
        BindVariables(node, names,
                      node.Is("range_clause")
                          ? Exprs{Member(ranged, "__key"), Member(ranged, "__item")}
                          : Spread(node["right"], names.size()));
        break;
      }
      case Id("type_switch_statement"):
        BindTypeSwitch(node);
        break;
      case Id("block"):
      case Id("if_statement"):
      case Id("for_statement"):
      case Id("expression_switch_statement"):
      case Id("expression_case"):
      case Id("default_case"):
      case Id("communication_case"):
        return BindInBlock(node);
      default:
        return BindChildren(node);
    }
    return kUnknown;
  }
};

constexpr std::string_view kPrelude = R"(package builtin
type __slice[T any] struct { __key int; __item T }
type __map[K any, V any] struct { __key K; __item V }
type error interface { Error() string }
type any interface {}
type int struct {}
type (
  bool = int; string = int; byte = int; rune = int; uintptr = int; float32 = int; float64 = int
  int8 = int; int16 = int; int32 = int; int64 = int; complex64 = int; complex128 = int
  uint = int; uint8 = int; uint16 = int; uint32 = int; uint64 = int; comparable = any
)
var append, cap, clear, close, complex, copy, delete, imag, len, make, max, min, new, panic, print,
  println, real, recover func()
)";

}  // namespace

extern constexpr Dialect kGoDialect = {
    .bind = BindWith<GoBinder>,
    .prelude = kPrelude,
    .bodies_are_private = true,
    .packages_are_folders = true,
    .has_variants = true,
    .embeds_bases = true,
    .has_method_families = true,
    .extensions = Extensions::kInFolder,
};

}  // namespace tandem::binding
