// Expressions and patterns.
#include "index/binding/languages/rust.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

std::vector<Node> WithoutAttributes(std::vector<Node> nodes) {
  std::erase_if(nodes, [](Node node) { return node.Is("attribute_item"); });
  return nodes;
}

// Only case tells a constant or a variant from a new variable.
bool IsVariable(Node name) { return !IsCapitalized(name.text()); }

}  // namespace

ExprId RustBinder::ItemOf(ExprId iterable) {
  return InstanceOf(Member(iterable, "Item", space::kType));
}

ExprId RustBinder::FieldAt(ExprId value, size_t position) {
  return FirstKnown({Item(value, position), Member(value, Keep(std::to_string(position)), kField)});
}

std::vector<Node> RustBinder::Positioned(Node list, uint32_t from) const {
  std::vector<Node> items;
  size_t token = tokens_.IndexAt(from);
  size_t position = 0;
  for (const Node item : list.Children()) {
    if (item.begin() < from) continue;
    for (; token < tokens_.IndexAt(item.begin()); ++token)
      position += tokens_.Is(token, ',') ? 1 : 0;
    token = tokens_.IndexAt(item.end());
    items.resize(position);
    items.push_back(item);
  }
  return items;
}

// Items are seen throughout their block, and see none of its variables.
ExprId RustBinder::BindBlock(Node node, ExprId expected) {
  const auto items = Enter(Scope::Kind::kBlock);
  std::vector<Node> statements;
  for (const Node child : node.Children()) {
    if (!BindItem(child)) statements.push_back(child);
  }
  const auto variables = Enter(Scope::Kind::kBlock);
  ExprId value = kUnknown;
  for (const Node statement : statements) {
    const bool is_result = statement == statements.back() && !statement.HasToken(";");
    value = Bind(statement, is_result ? expected : kUnknown);
    if (!is_result) value = Nothing();
  }
  return value;
}

void RustBinder::BindLet(Node node) {
  const ExprId type = Type(node["type"]);
  const bool is_partial = node["type"].text() == "Vec<_>";
  if (is_partial) inferred_vector_ = type;
  const ExprId value = Bind(node["value"], type);
  Bind(node["alternative"]);
  const Setting after(visible_from_, node.end());
  Pattern(node["pattern"], is_partial ? FirstKnown({value, type}) : node["type"] ? type : value);
}

ExprId RustBinder::BindCallOf(Node node, ExprId expected) {
  Node function = node["function"];
  const Exprs types = TypeArguments(function["type_arguments"]);
  if (function.Is("generic_function")) function = function["function"];
  const std::vector<Node> arguments = WithoutAttributes(node["arguments"].Children());

  // What the standard traits give is known even where they are derived.
  if (function.Is("field_expression") && function["field"].Is("field_identifier")) {
    const ExprId receiver = Bind(function["value"]);
    const ExprId call =
        BindCall(Apply(Member(receiver, function["field"], space::kValue), types), arguments);
    const std::string_view name = arguments.empty() ? function["field"].text() : "";
    if (name == "clone" || name == "to_owned") return receiver;
    if (name == "to_string") return Builtin("String");
    if (name == "into") return expected;
    if (name != "collect") return call;
    const Node written = node["function"]["type_arguments"];
    const ExprId wanted = types.empty() ? expected : types.front();
    const bool is_vector = written ? written.text() == "<Vec<_>>" : wanted == inferred_vector_;
    return FirstKnown({is_vector ? CallMember(receiver, "__collect") : kUnknown, wanted, call});
  }
  if (function.text() == "Default::default") {
    Bind(function["path"]);
    Call(Member(TypeOf(expected), function["name"], space::kValue));
    return expected;
  }
  const ExprId callee = Bind(function);
  const ExprId call = BindCall(Apply(callee, types), arguments);
  if (out_.exprs[callee].op != Op::kMember) return call;
  const std::string_view name = out_.exprs[callee].name;
  if (name == "clone" && arguments.size() == 1) return out_.ListOf(out_.exprs[call]).front();
  if (name != "default" && name != "from") return call;
  return FirstKnown({call, InstanceOf(out_.exprs[callee].operand)});
}

ExprId RustBinder::BindClosure(Node node, ExprId expected) {
  InFunction function(*this);
  for (const Node parameter : Positioned(node["parameters"], node.begin())) {
    const ExprId type = FirstKnown({parameter.Is("parameter") ? Type(parameter["type"]) : kUnknown,
                                    ParameterOf(expected, function->parameters.size())});
    Pattern(parameter.Is("parameter") ? parameter["pattern"] : parameter, type);
    function->parameters.push_back({.type = type});
  }
  function->result = function.expected = Type(node["return_type"]);
  Return(node["body"]);
  return function.expr();
}

ExprId RustBinder::BindStruct(Node node) {
  const ExprId type = Type(node["name"]);
  for (const Node field : node["body"].Children()) {
    if (field.Is("field_initializer")) {
      Bind(field["value"], InRole(Role::kKey, Member(type, field["field"], kField)));
    } else if (field.Is("shorthand_field_initializer")) {
      const Node name = field.ChildOfType("identifier");
      const ExprId key = InRole(Role::kKey, Member(type, name, kField));
      const uint32_t offset = out_.exprs[Name(name, space::kValue)].offset;
      if (name) Use(Either({key, out_.uses[offset]}), offset);
    } else {
      Bind(field.FirstChild(), type);
    }
  }
  return type;
}

ExprId RustBinder::BindArms(Node list, ExprId subject, ExprId expected) {
  Exprs results;
  for (const Node arm : list.Children()) {
    const auto inside = Enter(Scope::Kind::kBlock);
    const Node guard = arm["pattern"]["condition"];
    if (const Node pattern = arm["pattern"].FirstChild(); pattern != guard)
      Pattern(pattern, subject);
    Bind(guard);
    results.push_back(Bind(arm["value"], expected));
  }
  return Either(results);
}

ExprId RustBinder::Lower(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("identifier"):
    case Id("self"):
      return Name(node, space::kValue);
    case Id("scoped_identifier"):
      return Path(node, space::kValue);
    case Id("generic_function"):
      return Apply(Bind(node["function"]), TypeArguments(node["type_arguments"]));
    case Id("field_expression"): {
      const ExprId operand = Bind(node["value"]);
      const std::optional<int64_t> position = ParseInteger(node["field"].text());
      return position ? FieldAt(operand, *position) : Member(operand, node["field"], kField);
    }
    case Id("call_expression"):
      return BindCallOf(node, expected);
    case Id("macro_invocation"):
      return BindMacroCall(node);
    case Id("closure_expression"):
      return BindClosure(node, expected);
    case Id("struct_expression"):
      return BindStruct(node);
    case Id("block"):
      return BindBlock(node, expected);
    case Id("let_declaration"):
    case Id("let_condition"):
      BindLet(node);
      return kUnknown;
    case Id("reference_expression"):
      return Bind(node["value"], expected);
    case Id("expression_statement"):
    case Id("parenthesized_expression"):
    case Id("unary_expression"):
    case Id("else_clause"):
    case Id("unsafe_block"):
    case Id("async_block"):
    case Id("const_block"):
      return Bind(node.FirstChild(), expected);
    case Id("try_expression"):
      return CallMember(Bind(node.FirstChild()), "unwrap");
    case Id("await_expression"): {
      // An `async fn` is taken to return its output.
      const ExprId future = Bind(node.FirstChild());
      return FirstKnown({CallMember(future, "__await"), future});
    }
    case Id("index_expression"): {
      const std::vector<Node> parts = node.Children();
      const Exprs values = BindAll(parts);
      if (parts.size() != 2) return kUnknown;
      if (parts[1].Is("range_expression")) return values[0];
      return Call(Member(values[0], "index", space::kValue), {values[1]});
    }
    case Id("tuple_expression"):
      return Tuple(BindAll(WithoutAttributes(node.Children())));
    case Id("array_expression"): {
      const Exprs items = BindAll(WithoutAttributes(node.Children()), ItemOf(expected));
      return Builtin("Vec", {items.empty() ? kUnknown : items.front()});
    }
    case Id("range_expression"): {
      const Exprs ends = BindAll(node.Children());
      return Builtin("__Iter", {ends.empty() ? kUnknown : ends.front()});
    }
    case Id("type_cast_expression"):
      Bind(node["value"]);
      return Type(node["type"]);
    case Id("assignment_expression"):
      Bind(node["right"], Bind(node["left"]));
      return Nothing();
    case Id("if_expression"): {
      Exprs results;
      // A long chain of `else if` is not deep.
      for (; node.Is("if_expression"); node = node["alternative"].FirstChild()) {
        const auto inside = Enter(Scope::Kind::kBlock);
        Bind(node["condition"]);
        results.push_back(Bind(node["consequence"], expected));
      }
      if (node) results.push_back(Bind(node, expected));
      return Either(results);
    }
    case Id("match_expression"):
      return BindArms(node["body"], Bind(node["value"]), expected);
    case Id("for_expression"): {
      const ExprId item = ItemOf(Bind(node["value"]));
      const auto inside = Enter(Scope::Kind::kBlock);
      Pattern(node["pattern"], item);
      return Bind(node["body"]);
    }
    case Id("while_expression"):
      return BindInBlock(node);
    case Id("return_expression"):
      Return(node.FirstChild());
      return Nothing();
    case Id("break_expression"):
    case Id("continue_expression"):
      BindChildren(node);
      return Nothing();
    case Id("string_literal"):
    case Id("raw_string_literal"):
      return Builtin("String");
    case Id("integer_literal"):
    case Id("float_literal"):
    case Id("char_literal"):
    case Id("boolean_literal"):
      return Plain();
    case Id("type_identifier"):
    case Id("scoped_type_identifier"):
    case Id("generic_type"):
      return TypeOf(Type(node));
    // What stands in broken code may be anything, so it is left unresolved.
    case Id("ERROR"):
      for (const Node child : node.Children()) {
        if (!child.Is("identifier") && !child.Is("type_identifier")) Bind(child);
      }
      return kUnknown;
    case Id("label"):
    case Id("lifetime"):
      return kUnknown;
    default:
      return BindItem(node) ? kUnknown : BindChildren(node);
  }
}

// `Shape::Circle(radius)`, a struct with unnamed fields, or a tuple.
void RustBinder::BindPositionalPattern(Node node, ExprId value) {
  const Node path = node["type"];
  const ExprId constructor = Path(path, space::kValue);
  // Reached through the value, it has that one's type arguments.
  const ExprId variant = Member(value, out_.exprs[constructor].name, space::kValue);
  const std::vector<Node> items = Positioned(node, path ? path.end() : node.begin());
  bool has_skipped = false;
  for (size_t i = 0; i < items.size(); ++i) {
    has_skipped |= items[i].Is("remaining_field_pattern");
    const ExprId item = path ? FirstKnown({ParameterOf(variant, i), ParameterOf(constructor, i)})
                        : node.HasToken(",") ? Item(value, i)
                                             : value;
    Pattern(items[i], has_skipped ? kUnknown : item);
  }
}

void RustBinder::LowerPattern(Node node, ExprId value) {
  switch (node.type()) {
    case Id("identifier"):
      if (!IsVariable(node)) return void(Name(node, space::kValue));
      [[fallthrough]];
    case Id("shorthand_field_identifier"):
      // A variable hides its namesake even from the closures that follow.
      if (!out_.Find(scope_, node.text()).empty()) scope_ = NewScope(Scope::Kind::kBlock);
      return void(DeclareLocal(node, value, visible_from_, space::kValue));
    case Id("tuple_pattern"):
    case Id("tuple_struct_pattern"):
      return BindPositionalPattern(node, value);
    case Id("struct_pattern"): {
      const ExprId type = Type(node["type"]);
      for (const Node field : node.Children()) {
        if (!field.Is("field_pattern")) continue;
        const ExprId member = InRole(Role::kKey, Member(type, field["name"], kField));
        Pattern(field["pattern"] ? field["pattern"] : field["name"], member);
      }
      return;
    }
    case Id("slice_pattern"):
      for (const Node item : node.Children()) {
        Pattern(item, item.Is("captured_pattern") ? kUnknown : ItemOf(value));
      }
      return;
    case Id("or_pattern"):
    case Id("captured_pattern"):
    case Id("ref_pattern"):
    case Id("mut_pattern"):
    case Id("reference_pattern"):
      for (const Node part : node.Children()) Pattern(part, value);
      return;
    default:
      Bind(node);
  }
}

}  // namespace tandem::binding
