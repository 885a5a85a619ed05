// Expressions.
#include "index/binding/languages/swift.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

// The arguments of a closure that `$0` and its like can name.
constexpr std::string_view kShorthands[] = {"$0", "$1", "$2", "$3"};

bool IsSuffixed(Node node) {
  return node.Is("navigation_expression") || node.Is("call_expression") ||
         node.Is("postfix_expression");
}

// What the first of a chain of suffixes is applied to.
Node RootOf(Node node) {
  while (IsSuffixed(node)) node = node.FirstChild();
  return node;
}

bool IsImplicitMember(Node node) { return node.Is("prefix_expression") && node.HasToken("."); }

bool IsOperation(Node node) { return node["lhs"] || node["start"] || node["end"]; }

bool IsSubscript(Node suffix) { return suffix.ChildOfType("value_arguments").HasToken("["); }

}  // namespace

ExprId SwiftBinder::ItemAt(ExprId tuple, size_t position) {
  return FirstKnown({Item(tuple, position), Member(tuple, Keep(std::to_string(position)))});
}

ExprId SwiftBinder::BindName(Node node) {
  if (node.text() == "self") return Self(Enclosing(Scope::Kind::kType));
  if (node.text() == "Self") return TypeOf(Self(Enclosing(Scope::Kind::kType)));
  return Name(node);
}

ExprId SwiftBinder::BindMember(ExprId operand, Node name) {
  if (name.text() == "self") return operand;
  if (const std::optional<int64_t> position = ParseInteger(name.text()))
    return ItemAt(operand, *position);
  const ExprId member = Member(operand, name);
  if (name.text() == "init") out_.exprs[member].name = kConstructor;
  return member;
}

ExprId SwiftBinder::BindOperand(Node node, ExprId expected) {
  const Setting operand(operand_, node);
  return Bind(node, expected);
}

ExprId SwiftBinder::BindCallOf(Node node, ExprId expected) {
  const Nodes parts = node.Children();
  if (parts.size() < 2) return BindChildren(node);
  Node called = parts.front();
  Nodes suffixes = {parts.back()};
  // A trailing closure is sometimes taken for a second call.
  if (called.Is("call_expression") && !suffixes.front().ChildOfType("value_arguments")) {
    const Node inner = called.ChildOfType("call_suffix");
    if (!IsSubscript(inner) && !inner.ChildOfType("lambda_literal")) {
      suffixes.insert(suffixes.begin(), inner);
      called = called.FirstChild();
    }
  }
  ExprId callee = BindOperand(called, expected);
  if (IsSubscript(suffixes.front())) callee = Member(callee, "subscript");

  std::vector<Argument> arguments;
  for (const Node suffix : suffixes) {
    Node label;
    for (const Node part : suffix.Children()) {
      if (part.Is("simple_identifier")) label = part;
      if (part.Is("lambda_literal")) arguments.push_back({part, std::exchange(label, {})});
      if (!part.Is("value_arguments")) continue;
      for (const Node argument : part.Children()) {
        const Nodes labels = argument.All("reference_specifier");
        if (labels.empty()) {
          const Nodes inside = argument.Children();
          const Node name = argument.ChildOfType("value_argument_label");
          arguments.push_back(
              {inside.empty() || inside.back() == name ? Node() : inside.back(), name});
          continue;
        }
        // `move(to:by:)` names the function, as a call with those labels would.
        Exprs placeholders;
        for (const Node each : labels) {
          Ignore(each);
          placeholders.push_back(
              Add({.op = Op::kNamed, .name = each.text() == "_" ? "" : NameOf(each)}));
        }
        Call(callee, placeholders);
        return callee;
      }
    }
  }
  const std::string_view name = out_.exprs[callee].name;
  const Setting spreads(spreads_tuples_,
                        !IsOneOf(name, {"sorted", "sort", "reduce", "min", "max"}));
  const ExprId call = BindCall(callee, arguments);
  const bool makes_value = IsCapitalized(name);
  for (size_t i = 0; i < arguments.size() && call != kUnknown; ++i) {
    const auto [value, label] = arguments[i];
    if (makes_value && label) InRole(Role::kKeyword, Member(Member(callee, kProperties), label));
    if (label || !value.Is("lambda_literal") || TokenBefore(value) == '(' ||
        TokenBefore(value) == ',')
      continue;
    const uint32_t slot = out_.exprs[call].list.begin + i;
    const ExprId trailing = Add({.op = Op::kNamed, .operand = out_.lists[slot], .name = kTrailing});
    out_.lists[slot] = trailing;
  }
  return name == kConstructor && out_.exprs[callee].op == Op::kMember && IsImplicitMember(called)
             ? expected
             : call;
}

ExprId SwiftBinder::BindSuffixed(Node node, ExprId expected) {
  if (node.Is("call_expression")) return BindCallOf(node, expected);
  const ExprId operand = BindOperand(node.FirstChild(), expected);
  if (node.Is("postfix_expression")) return operand;
  return BindMember(operand, node["suffix"].FirstChild());
}

// The grammar knows little of precedence. It applies the suffixes in `a + b.c()` to `a + b`, and
// nests `a == .b && c` to the right. So as an operand, an operation stands for its right side.
ExprId SwiftBinder::BindOperation(Node node, ExprId expected, bool is_operand) {
  const Nodes parts = node.Children();
  const Node left = node["lhs"] ? node["lhs"] : node["start"];
  const Node right = parts.empty() || parts.back() == left ? Node() : parts.back();
  const ExprId first = BindOperand(left, expected);
  const size_t sign = tokens_.IndexAt(right.begin()) - 1;
  const bool closes_type = tokens_.Is(sign, '>') && tokens_[sign].end == right.begin();
  const bool compares = node.Is("equality_expression") || node.Is("comparison_expression") ||
                        IsOneOf(node["op"].text(), {"==", "!=", "<=", ">="});
  const ExprId second = BindOperand(right, compares && !closes_type ? first : kUnknown);
  if (is_operand) return second;
  return node["start"] || node["end"] ? Builtin("Range", {left ? first : second}) : kUnknown;
}

ExprId SwiftBinder::BindClosure(Node node, ExprId expected) {
  const auto captures = Enter(Scope::Kind::kBlock);
  for (const Node capture : node["captures"].Children()) {
    const Node name = capture["name"];
    const ExprId value = capture["value"] ? Bind(capture["value"]) : BindName(name);
    if (capture["value"]) DeclareLocal(name, value, capture.end(), space::kValue);
  }
  InFunction function(*this);
  const Node signature = node["type"];
  const Nodes named = signature.ChildOfType("lambda_function_type_parameters").Children();
  size_t count = named.size();
  for (size_t i = 0; !signature && i < std::size(kShorthands); ++i) {
    if (i == 0 || node.text().find(kShorthands[i]) != std::string_view::npos) count = i + 1;
  }
  for (size_t i = 0; i < count; ++i) {
    const Node parameter = signature ? named[i] : Node();
    const Nodes types = SwiftTypesIn(parameter);
    const ExprId item =
        spreads_tuples_ && count > 1 ? ItemAt(ParameterOf(expected, 0), i) : kUnknown;
    const ExprId type = !types.empty() ? Type(types.back())
                        : i == 0       ? FirstKnown({item, ParameterOf(expected, i)})
                                       : FirstKnown({ParameterOf(expected, i), item});
    if (!signature) Declare(Kind::kVariable, kShorthands[i], kNowhere).value = type;
    for (const Node name : parameter.Children()) {
      if (name.Is("simple_identifier")) Declare(Kind::kVariable, name, space::kValue).value = type;
    }
    function->parameters.push_back({.type = type, .optional = !signature});
  }
  const Nodes results = SwiftTypesIn(signature);
  if (!results.empty()) function->result = Type(results.back());
  function.expected = results.empty() ? Result(expected) : function->result;
  const ExprId value = BindStatements(node.ChildOfType("statements"), function.expected);
  if (function.returned.empty()) function.returned.push_back(value);
  return function.expr();
}

// A literal takes on whatever type is expected of it.
ExprId SwiftBinder::BindCollection(Node node, ExprId expected) {
  if (node.Is("array_literal")) {
    // The elements of an option set have its own type.
    const Exprs items =
        BindAll(node.Children(), FirstKnown({Member(expected, "__element"), expected}));
    return expected != kUnknown ? kUnknown
                                : Builtin("Array", {items.empty() ? kUnknown : items.front()});
  }
  Exprs keys;
  Exprs values;
  for (const Node part : node.Children()) {
    const bool is_value = TokenBefore(part) == ':';
    (is_value ? values : keys)
        .push_back(Bind(part, InstanceOf(Member(expected, is_value ? "Value" : "Key"))));
  }
  if (expected != kUnknown || keys.empty() || values.empty()) return kUnknown;
  return Builtin("Dictionary", {keys.front(), values.front()});
}

ExprId SwiftBinder::Lower(Node node, ExprId expected) {
  const bool is_operand = node == operand_;
  switch (node.type()) {
    case Id("simple_identifier"):
    case Id("self_expression"):
      return BindName(node);
    case Id("super_expression"):
      return Super(Enclosing(Scope::Kind::kType));
    case Id("navigation_expression"):
    case Id("call_expression"):
    case Id("postfix_expression"): {
      if (is_operand) return BindSuffixed(node, expected);
      const Node root = RootOf(node);
      const bool is_key_path = root.Is("key_path_expression");
      const ExprId value =
          BindSuffixed(node, root.Is("array_literal") || root.Is("dictionary_literal") ||
                                     root.Is("tuple_expression")
                                 ? kUnknown
                                 : expected);
      return is_key_path || IsOperation(root) ? kUnknown : value;
    }
    case Id("constructor_expression"):
    case Id("macro_invocation"):
      return BindCallOf(node, kUnknown);
    case Id("key_path_expression"): {
      const Node type = node.ChildOfType("type_identifier");
      if (node.Children().size() > (type ? 1 : 0)) return kUnknown;
      return type ? InstanceOf(BindName(type)) : ParameterOf(expected, 0);
    }
    case Id("prefix_expression"): {
      const Nodes parts = node.Children();
      if (parts.empty()) return kUnknown;
      if (IsImplicitMember(node)) return BindMember(TypeOf(expected), parts.back());
      return is_operand ? BindOperand(parts.back(), kUnknown) : Bind(parts.back());
    }
    case Id("try_expression"):
    case Id("await_expression"): {
      const Nodes parts = node.Children();
      if (parts.empty()) return kUnknown;
      return is_operand ? BindOperand(parts.back(), expected) : Bind(parts.back(), expected);
    }
    case Id("as_expression"):
    case Id("check_expression"): {
      const Nodes types = SwiftTypesIn(node);
      const ExprId type = types.empty() ? kUnknown : Type(types.back());
      Bind(node.FirstChild(), type);
      return node.Is("as_expression") ? type : kUnknown;
    }
    case Id("nil_coalescing_expression"): {
      const ExprId value = Bind(node["value"], expected);
      const ExprId fallback = is_operand ? BindOperand(node["if_nil"], kUnknown)
                                         : Bind(node["if_nil"], FirstKnown({value, expected}));
      return is_operand ? fallback : FirstKnown({value, fallback});
    }
    case Id("ternary_expression"): {
      Bind(node["condition"]);
      const ExprId first = Bind(node["if_true"], expected);
      const ExprId second = Bind(node["if_false"], FirstKnown({expected, first}));
      return is_operand ? second : FirstKnown({first, second});
    }
    case Id("tuple_expression"): {
      const Nodes parts = node.Children();
      Nodes labels;
      Exprs items;
      Node label;
      for (const Node part : parts) {
        if (part.Is("simple_identifier") && TokenAfter(part) == ':') {
          label = part;
          continue;
        }
        labels.push_back(std::exchange(label, {}));
        items.push_back(Bind(part, node.HasToken(",") ? ItemAt(expected, items.size()) : expected));
      }
      return TupleOf(labels, items);
    }
    case Id("lambda_literal"):
      return BindClosure(node, expected);
    case Id("array_literal"):
    case Id("dictionary_literal"): {
      // `[Shape]()` is a call of the type.
      if (!is_operand || TokenAfter(node) != '(') return BindCollection(node, expected);
      Exprs types;
      for (const Node part : node.Children()) types.push_back(InstanceOf(Bind(part)));
      return TypeOf(Builtin(node.Is("array_literal") ? "Array" : "Dictionary", types));
    }
    case Id("user_type"):
      return NamedType(node);
    case Id("array_type"):
    case Id("dictionary_type"):
      return TypeOf(Type(node));
    case Id("line_string_literal"):
    case Id("multi_line_string_literal"):
    case Id("raw_string_literal"):
      BindChildren(node);
      return Builtin("String");
    case Id("integer_literal"):
    case Id("real_literal"):
      return Either({Builtin("Int"), Builtin("Double")});
    case Id("boolean_literal"):
      return Builtin("Bool");
    case Id("value_argument_label"):
      Ignore(node);
      return kUnknown;
    case Id("availability_condition"):
      return kUnknown;
    default:
      return IsOperation(node) ? BindOperation(node, expected, is_operand)
                               : LowerStatement(node, expected);
  }
}

}  // namespace tandem::binding
