#include <algorithm>

#include "index/binding/languages/script.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

constexpr int kDeepestCondition = 8;
constexpr size_t kLongestSubject = 100;

// Binding it twice declares nothing twice.
bool IsPath(Node node) {
  return (node.Is("identifier") || node.Is("this") || node.Is("member_expression")) &&
         node.text().size() < kLongestSubject && node.text().find('(') == std::string_view::npos;
}

}  // namespace

ExprId ScriptBinder::Awaited(ExprId value) {
  return FirstKnown({Member(value, "__awaited"), value});
}

ExprId ScriptBinder::BindObject(Node node, ExprId expected) {
  const std::vector<Node> parts = node.Children();
  // A literal tag tells which of several expected types this is.
  const auto tag =
      std::ranges::find_if(parts, [](Node part) { return part["value"].Is("string"); });
  if (expected != kUnknown && tag != parts.end()) {
    const ExprId tagged =
        Add({.op = Op::kWhere, .operand = expected, .name = Unquoted((*tag)["key"])},
            Exprs{Plain((*tag)["value"].text())});
    expected = FirstKnown({tagged, expected});
  }
  const auto inside = Enter(Scope::Kind::kType);
  const ScopeId object = scope_;
  for (const Node part : parts) {
    const bool is_shorthand = part.Is("shorthand_property_identifier");
    if (part.Is("spread_element")) {
      const ExprId spread = Bind(part.FirstChild());
      scope().bases.insert(scope().bases.begin(), spread);
    } else if (part.Is("pair") || is_shorthand) {
      const Node key = is_shorthand ? part : part["key"];
      if (key.Is("computed_property_name")) Bind(key);
      const ExprId wanted = expected == kUnknown || key.Is("computed_property_name") ? kUnknown
                            : key.Is("string")
                                ? Member(expected, Unquoted(key), kValueSpaces)
                                : InRole(Role::kKey, Member(expected, key, kValueSpaces));
      const Node written = is_shorthand ? part : part["value"];
      const ExprId value = is_shorthand ? Name(part, kValueSpaces)
                           : written.Is("function_expression")
                               ? BindFunction(written, wanted, FirstKnown({expected, Self(object)}))
                               : Bind(written, FirstKnown({wanted, Member(expected, "__item")}));
      if (written.Is("function_expression")) Ignore(written["name"]);
      if (is_shorthand && wanted != kUnknown) Use(Either({wanted, value}), part.begin());
      // `module.exports = { f }` passes `f` on, but TypeScript makes a property of it.
      const bool passes_on =
          language_ == Language::kJavaScript && (is_shorthand || written.Is("identifier"));
      Declare(passes_on ? Kind::kImport : Kind::kVariable, Unquoted(key),
              key.begin() + (key.Is("string") ? 1 : 0), kValueSpaces)
          .value = value;
    } else {
      BindMember(part, expected);
    }
  }
  if (expected != kUnknown) scope().bases.push_back(expected);
  return Object(object);
}

ExprId ScriptBinder::BindAssignment(Node node) {
  const Node left = node["left"];
  const Node right = node["right"];
  const Node object = left["object"];
  Forget(left.text());
  const ExprId target = Bind(left);
  const bool is_member = left.Is("member_expression");
  const bool is_untyped = language_ == Language::kJavaScript;
  const bool is_function = right.Is("function_expression") || right.Is("arrow_function");
  const bool is_method = object["property"].text() == "prototype";
  // `Cat.prototype.speak = ...` and `app.use = function` add to what is declared elsewhere.
  const bool extends = is_member && IsPath(object) && !object.Is("this") &&
                       !IsOneOf(object.text(), {"module", "exports", "module.exports"}) &&
                       (is_method || (is_untyped && (is_function || scope_ == kFileScope)));
  ExprId owner = kUnknown;
  if (extends) {
    const ExprId named = Bind(is_method ? object["object"] : object);
    owner = is_method ? InstanceOf(named) : FirstKnown({InstanceOf(named), named});
  }
  const ScopeId extension = extends ? NewExtension(owner) : kNoScope;
  ExprId value = kUnknown;
  if (extends && right.Is("function_expression")) {
    const Setting in_class(class_, extension);
    Ignore(right["name"]);
    value = BindFunction(right, kUnknown, owner);
  } else {
    value = Bind(right, is_untyped ? kUnknown : target);
  }
  if (left.Is("identifier")) Assign(left, value, node.end());
  if (!is_member || BindCommonExport(left, value)) return value;
  if (left["property"].text() == "prototype" && IsPath(object)) {
    ScopeAt(NewExtension(InstanceOf(Bind(object)))).bases.push_back(value);
  } else if (extends || (is_untyped && object.Is("this") && class_ != kNoScope)) {
    const auto inside = Enter(extends ? extension : class_);
    Declare(is_function ? Kind::kFunction : Kind::kAssignment, left["property"], kValueSpaces)
        .value = value;
  }
  return value;
}

ExprId ScriptBinder::BindCallOf(Node node, ExprId expected) {
  if (const ExprId module = Required(node); module != kUnknown) return module;
  const bool is_new = node.Is("new_expression");
  const Node function = is_new ? node["constructor"] : node["function"];
  const ExprId named = function.Is("super") ? TypeOf(Super(class_)) : Bind(function);
  const ExprId callee = Apply(named, Types(node["type_arguments"].Children()));
  const Node list = node["arguments"];
  const ExprId call = BindCall(callee, list.Is("arguments") ? list.Children() : std::vector{list});
  if (call != kUnknown) out_.exprs[call].index = expected;
  if (!is_new) {
    // A bound function is still that function.
    const bool is_bound =
        function["property"].text() == "bind" && out_.exprs[named].op == Op::kMember;
    return is_bound ? FirstKnown({call, out_.exprs[named].operand}) : call;
  }
  return FirstKnown({call, InstanceOf(callee)});
}

ExprId ScriptBinder::BindElement(Node node) {
  const Node name = node["name"];
  const bool is_intrinsic = name.Is("identifier") && StartsInLowerCase(name.text());
  if (is_intrinsic) Ignore(name);
  const ExprId component = is_intrinsic ? kUnknown : Bind(name);
  Types(node["type_arguments"].Children());
  const ExprId props =
      FirstKnown({Member(InstanceOf(component), "props"), ParameterOf(component, 0)});
  for (const Node attribute : node.All("attribute")) {
    if (!attribute.Is("jsx_attribute")) {
      Bind(attribute);
      continue;
    }
    const std::vector<Node> parts = attribute.Children();
    if (parts.empty()) continue;
    if (is_intrinsic) Ignore(parts.front());
    const ExprId wanted =
        is_intrinsic ? kUnknown : InRole(Role::kKey, Member(props, parts.front(), kValueSpaces));
    if (parts.size() > 1) Bind(parts.back(), wanted);
  }
  return Plain();
}

Binder::Narrowings ScriptBinder::Tagged(Node tag, const std::vector<Node>& literals, bool is_one) {
  const auto is_constant = [](Node node) {
    return IsPath(node) || node.Is("string") || node.Is("number") || node.Is("true") ||
           node.Is("false");
  };
  if (!tag.Is("member_expression") || !IsPath(tag["object"]) ||
      !std::ranges::all_of(literals, is_constant)) {
    return {};
  }
  const Expr test{.op = is_one ? Op::kWhere : Op::kUnless,
                  .operand = Bind(tag["object"]),
                  .name = tag["property"].text()};
  return {{tag["object"].text(), Add(test, BindAll(literals))}};
}

Binder::Narrowings ScriptBinder::Proved(Node condition, bool outcome, int depth) {
  if (depth > kDeepestCondition) return {};
  if (condition.Is("parenthesized_expression")) {
    return Proved(condition.FirstChild(), outcome, depth + 1);
  }
  if (condition.Is("unary_expression") && condition.HasToken("!")) {
    return Proved(condition["argument"], !outcome, depth + 1);
  }
  if (condition.Is("call_expression")) {
    const Node subject = condition["arguments"].FirstChild();
    if (!outcome || !IsPath(subject) || !IsPath(condition["function"])) return {};
    const ExprId call = Call(Bind(condition["function"]), {Bind(subject)});
    return {{subject.text(), Of(Op::kGuarded, call)}};
  }
  if (!condition.Is("binary_expression")) return {};
  const Node left = condition["left"];
  const Node right = condition["right"];
  const std::string_view op = condition["operator"].text();
  if (op == (outcome ? "&&" : "||")) {
    Narrowings proved = Proved(left, outcome, depth + 1);
    const auto assumed = Assume(proved);
    std::ranges::copy(Proved(right, outcome, depth + 1), std::back_inserter(proved));
    return proved;
  }
  if (op == "instanceof" && outcome && IsPath(left) && IsPath(right)) {
    return {{left.text(), InstanceOf(Bind(right))}};
  }
  if (!IsOneOf(op, {"===", "==", "!==", "!="})) return {};
  return Tagged(left, {right}, op.starts_with('=') == outcome);
}

ExprId ScriptBinder::LowerValue(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("identifier"):
    case Id("shorthand_property_identifier_pattern"):
      return Narrowed(node, Name(node, kValueSpaces));
    case Id("this"):
      return Narrowed(node, this_);
    case Id("super"):
      return Super(class_);
    case Id("member_expression"): {
      const Node object = node["object"];
      const bool is_own_export = IsOneOf(object.text(), {"exports", "module.exports"});
      const ExprId receiver = Bind(object);
      if (node["property"].text() == "prototype") return InstanceOf(receiver);
      if (!is_own_export) return Narrowed(node, Member(receiver, node["property"], kValueSpaces));
      const auto table = Enter(ScopeAt(kFileScope).exports);
      return Name(node["property"]);
    }
    case Id("subscript_expression"): {
      const ExprId object = Bind(node["object"]);
      const Node index = node["index"];
      Bind(index);
      const std::optional<int64_t> position = ParseInteger(index.text());
      return FirstKnown({index.Is("string") ? Member(object, Unquoted(index), kValueSpaces)
                         : position         ? Item(object, *position)
                                            : kUnknown,
                         Member(object, "__item")});
    }
    case Id("call_expression"):
    case Id("new_expression"):
      return BindCallOf(node, expected);
    case Id("instantiation_expression"):
      return Apply(Bind(node.FirstChild()), Types(node["type_arguments"].Children()));
    case Id("object"):
      return BindObject(node, expected);
    case Id("array"): {
      const Exprs items = BindAll(node.Children(), Member(expected, "__each"));
      return Builtin("Array", {Either(items)});
    }
    case Id("spread_element"):
      return Member(Bind(node.FirstChild()), "__each");
    case Id("assignment_expression"):
      return BindAssignment(node);
    case Id("augmented_assignment_expression"): {
      const ExprId target = Bind(node["left"]);
      return FirstKnown({target, Bind(node["right"], target)});
    }
    case Id("parenthesized_expression"):
    case Id("jsx_expression"):
      return Bind(node.FirstChild(), expected);
    case Id("non_null_expression"): {
      // The grammar reads `a - b!.c` as `(a - b)!.c`.
      Node operand = node.FirstChild();
      for (; operand.Is("binary_expression"); operand = operand["right"]) Bind(operand["left"]);
      while (operand.Is("unary_expression") || operand.Is("await_expression"))
        operand = operand.FirstChild();
      return Bind(operand, expected);
    }
    case Id("sequence_expression"): {
      const Exprs values = BindAll(node.Children());
      return values.empty() ? kUnknown : values.back();
    }
    case Id("await_expression"):
      return Awaited(Bind(node.FirstChild()));
    case Id("as_expression"):
    case Id("satisfies_expression"): {
      const std::vector<Node> parts = node.Children();
      if (parts.size() != 2) return Bind(node.FirstChild(), expected);
      const ExprId type = Type(parts[1]);
      const ExprId value = Bind(parts[0], type);
      return node.Is("as_expression") ? type : value;
    }
    case Id("type_assertion"): {
      const std::vector<Node> parts = node.Children();
      const ExprId type = Type(node.FirstChild());
      if (parts.size() == 2) Bind(parts[1], type);
      return type;
    }
    case Id("ternary_expression"): {
      Bind(node["condition"]);
      const auto branch = [&](Node value, bool outcome) {
        const auto assumed = Assume(Proved(node["condition"], outcome));
        return Bind(value, expected);
      };
      return Either({branch(node["consequence"], true), branch(node["alternative"], false)});
    }
    case Id("binary_expression"): {
      const std::string_view op = node["operator"].text();
      const bool is_logical = IsOneOf(op, {"&&", "||", "??"});
      const ExprId left = Bind(node["left"], is_logical ? expected : kUnknown);
      if (!is_logical) {
        Bind(node["right"]);
        return Plain();
      }
      const auto assumed = Assume(op == "??" ? Narrowings() : Proved(node["left"], op == "&&"));
      const ExprId right = Bind(node["right"], expected);
      return op == "&&" ? right : Either({left, right});
    }
    case Id("jsx_opening_element"):
    case Id("jsx_self_closing_element"):
    case Id("jsx_closing_element"):
      return BindElement(node);
    case Id("type_annotation"):
    case Id("type_arguments"):
    case Id("type_identifier"):
      return Type(node);
    case Id("null"):
    case Id("undefined"):
      return Nothing();
    case Id("string"):
    case Id("number"):
    case Id("true"):
    case Id("false"):
      return Plain(node.text());
    case Id("template_string"):
    case Id("unary_expression"):
    case Id("update_expression"):
    case Id("regex"):
      BindChildren(node);
      return Plain();
    default:
      return BindChildren(node);
  }
}

}  // namespace tandem::binding
