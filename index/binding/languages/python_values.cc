#include "index/binding/languages/python.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

constexpr int kDeepestCondition = 8;
constexpr int kDeepestQuotedType = 8;

std::string_view InsideQuotes(Node string) {
  const std::string_view text = string.text();
  const size_t begin = text.find_first_not_of("'\"");
  return begin == 0 || begin == text.npos ? "" : text.substr(begin, text.size() - 2 * begin);
}

// Takes `mark` and the space around it from the start of `text`, if it is there.
bool Take(std::string_view& text, char mark) {
  text = Trim(text);
  if (!text.starts_with(mark)) return false;
  text = Trim(text.substr(1));
  return true;
}

}  // namespace

ExprId PythonBinder::ElementOf(ExprId iterable) {
  return FirstKnown({CallMember(CallMember(iterable, "__iter__"), "__next__"),
                     CallMember(CallMember(iterable, "__aiter__"), "__anext__")});
}

// The instances of `generic[types]`. The forms of `typing` are no classes, and go by their names.
ExprId PythonBinder::Generic(std::string_view name, ExprId generic, const Exprs& types) {
  if (types.empty()) {
    if (name == "Self") return Self(class_.scope);
    if (name == "None") return Nothing();
    const bool tells_nothing =
        IsOneOf(name, {"Any", "object", "Callable", "Final", "type", "Type"});
    return tells_nothing ? kUnknown : InstanceOf(generic);
  }
  if (IsOneOf(name, {"Union", "Optional"})) return Either(types);
  if (IsOneOf(name, {"Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly",
                     "InitVar", "Awaitable", "TypeGuard", "TypeIs", "Mapped"})) {
    return types.front();
  }
  if (name == "Coroutine") return types.back();
  if (name == "Literal") return Plain();
  if (IsOneOf(name, {"type", "Type"})) return TypeOf(types.front());
  if (IsOneOf(name, {"tuple", "Tuple"})) {
    const bool repeats = types.size() == 2 && out_.exprs[types.back()].name == "...";
    return repeats ? Builtin("list", {types.front()}) : Tuple(types);
  }
  if (name != "Callable") return InstanceOf(Apply(generic, types));
  InFunction function(*this);
  function->result = types.back();
  const Expr& parameters = out_.exprs[types.front()];
  for (const ExprId type : out_.ListOf(parameters.op == Op::kTuple ? parameters : Expr())) {
    function->parameters.push_back({.type = type});
  }
  return function.expr();
}

// Reads a type from the start of `text`. What is written in a string is never a use.
ExprId PythonBinder::QuotedType(std::string_view& text, uint32_t offset, int depth) {
  if (depth > kDeepestQuotedType) return kUnknown;
  Exprs choices;
  do {
    ExprId type = kUnknown;
    std::string_view name;
    do {
      text = Trim(text);
      name = text.substr(0, std::ranges::find_if_not(text, IsWordByte) - text.begin());
      text.remove_prefix(name.size());
      if (name.empty()) break;
      type = type == kUnknown ? Name(name, offset, kOrdinary) : Member(type, name, kOrdinary);
    } while (Take(text, '.'));
    Exprs types;
    if (Take(text, '[')) {
      do {
        types.push_back(QuotedType(text, offset, depth + 1));
      } while (Take(text, ','));
      Take(text, ']');
    }
    choices.push_back(name.empty() ? Tuple(types) : Generic(name, type, types));
  } while (Take(text, '|'));
  return Either(choices);
}

ExprId PythonBinder::LowerType(Node node) {
  switch (node.type()) {
    case Id("type"):
    case Id("parenthesized_expression"):
      return Type(node.FirstChild());
    case Id("none"):
      return Nothing();
    case Id("ellipsis"):
      return Plain("...");
    case Id("string"): {
      if (node.ChildOfType("interpolation")) return Lower(node, kUnknown);
      std::string_view text = InsideQuotes(node);
      return QuotedType(text, kNowhere - 1, 0);
    }
    case Id("list"):
      return Tuple(Types(node.Children()));
    case Id("union_type"):
    case Id("binary_operator"):
      return Either(Types(node.Children()));
    case Id("member_type"): {
      const std::vector<Node> parts = node.Children();
      if (parts.size() != 2) return BindChildren(node);
      return InstanceOf(Member(TypeOf(Type(parts[0])), parts[1], kOrdinary));
    }
    case Id("generic_type"):
      return Generic(node.FirstChild().text(), Bind(node.FirstChild()),
                     Types(node.ChildOfType("type_parameter").Children()));
    case Id("identifier"):
    case Id("attribute"):
      return Generic(LastPartOf(node.text()), Lower(node, kUnknown), {});
    default:
      return InstanceOf(Lower(node, kUnknown));
  }
}

// Only what the brackets follow tells an index from a type's arguments.
ExprId PythonBinder::BindSubscript(Node node) {
  const Node subject = node["value"];
  const ExprId value = Bind(subject);
  const std::vector<Node> indexes = node.All("subscript");
  const Exprs types = Types(indexes);
  if (indexes.empty() || indexes.front().Is("slice")) return value;
  const std::optional<int64_t> position = ParseInteger(indexes.front().text());
  const ExprId item = Call(Member(value, "__getitem__"), {kUnknown});
  if (position) return FirstKnown({Item(value, *position), item});
  const bool is_named = subject.Is("identifier") || subject.Is("attribute");
  if (!is_named) return item;
  const std::string_view name = LastPartOf(subject.text());
  const bool may_be_type = !name.empty() && std::ranges::any_of(name, IsLower);
  return may_be_type ? FirstKnown({TypeOf(Generic(name, value, types)), item}) : item;
}

ExprId PythonBinder::BindCallOf(Node node) {
  const Node function = node["function"];
  const ExprId callee = Bind(function);
  const Node list = node["arguments"];
  const std::vector<Node> written = list.Is("argument_list") ? list.Children() : std::vector{list};
  const std::string_view name = function.Is("call") ? "" : LastPartOf(function.text());
  if (IsOneOf(name, {"cast", "NewType"}) && written.size() == 2) {
    const Exprs types = Types(written);
    return name == "cast" ? types[0] : TypeOf(types[1]);
  }
  if (function.text() == "type" && written.size() == 1) return TypeOf(Bind(written[0]));
  std::vector<Argument> arguments;
  for (const Node argument : written) {
    const bool is_named = argument.Is("keyword_argument");
    arguments.push_back(
        {is_named ? argument["value"] : argument, is_named ? argument["name"] : Node()});
  }
  const ExprId call = BindCall(callee, arguments);
  for (const Argument& argument : arguments) {
    InRole(Role::kKeyword, Member(InstanceOf(callee), argument.name, kField));
  }
  return function.text() == "super" ? Super(class_.scope) : call;
}

ExprId PythonBinder::BindComprehension(Node node, std::string_view container) {
  const ScopeId outside = scope_;
  const auto inside = Enter(Scope::Kind::kBlock);
  const auto assumed = Assume();
  bool is_first = true;
  for (const Node clause : node.Children()) {
    if (clause.Is("for_in_clause")) {
      ExprId iterable = kUnknown;
      {
        const auto where = Enter(std::exchange(is_first, false) ? outside : scope_);
        iterable = Either(BindAll(clause.All("right")));
      }
      Pattern(clause["left"], ElementOf(iterable));
    } else if (clause.Is("if_clause")) {
      Bind(clause.FirstChild());
      AssumeFromNowOn(Proved(clause.FirstChild(), true));
    }
  }
  const Node body = node["body"];
  return Builtin(container, body.Is("pair") ? BindAll(body.Children()) : Exprs{Bind(body)});
}

Binder::Narrowings PythonBinder::Proved(Node condition, bool outcome, int depth) {
  if (depth > kDeepestCondition) return {};
  switch (condition.type()) {
    case Id("parenthesized_expression"):
      return Proved(condition.FirstChild(), outcome, depth + 1);
    case Id("not_operator"):
      return Proved(condition["argument"], !outcome, depth + 1);
    case Id("boolean_operator"): {
      if (condition.HasToken("and") != outcome) return {};
      Narrowings proved = Proved(condition["left"], outcome, depth + 1);
      std::ranges::copy(Proved(condition["right"], outcome, depth + 1), back_inserter(proved));
      return proved;
    }
    case Id("call"): {
      const std::vector<Node> arguments = condition["arguments"].Children();
      const std::string_view test = condition["function"].text();
      if (!outcome || arguments.empty() ||
          !(arguments[0].Is("identifier") || arguments[0].Is("attribute"))) {
        return {};
      }
      if (!IsOneOf(test, {"isinstance", "issubclass"}) || arguments.size() != 2) {
        return {{arguments[0].text(), Of(Op::kGuarded, Bind(condition))}};
      }
      const Node type = arguments[1];
      const ExprId instance = type.Is("tuple") ? Either(Types(type.Children())) : Type(type);
      return {{arguments[0].text(), test == "isinstance" ? instance : TypeOf(instance)}};
    }
    default:
      return {};
  }
}

ExprId PythonBinder::LowerValue(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("identifier"):
      return Narrowed(node, Name(node, kOrdinary));
    case Id("attribute"): {
      const ExprId object = Bind(node["object"]);
      if (node["attribute"].text() == "__class__") return TypeOf(object);
      return Narrowed(node, Member(object, node["attribute"], kOrdinary));
    }
    case Id("dotted_name"): {
      ExprId value = kUnknown;
      for (const Node part : node.Children()) {
        value = value == kUnknown ? Name(part, kOrdinary) : Member(value, part, kOrdinary);
      }
      return value;
    }
    case Id("call"):
      return BindCallOf(node);
    case Id("subscript"):
      return BindSubscript(node);
    case Id("parenthesized_expression"):
    case Id("await"):
      return Bind(node.FirstChild(), expected);
    case Id("conditional_expression"): {
      const std::vector<Node> parts = node.Children();
      if (parts.size() != 3) return BindChildren(node);
      Bind(parts[1]);
      const auto branch = [&](Node value, bool outcome) {
        const auto assumed = Assume(Proved(parts[1], outcome));
        return Bind(value, expected);
      };
      return Either({branch(parts[0], true), branch(parts[2], false)});
    }
    case Id("boolean_operator"): {
      const bool is_and = node.HasToken("and");
      const ExprId left = Bind(node["left"], expected);
      const auto assumed = Assume(Proved(node["left"], is_and));
      const ExprId right = Bind(node["right"], expected);
      return is_and ? right : Either({left, right});
    }
    case Id("binary_operator"): {
      const ExprId left = Bind(node["left"]);
      const ExprId right = Bind(node["right"]);
      if (node.HasToken("|"))
        return FirstKnown({Call(Member(left, "__or__"), {right}), Either({left, right})});
      if (node.HasToken("+"))
        return FirstKnown({Call(Member(left, "__add__"), {right}), Either({left, right})});
      return out_.exprs[left].op == Op::kPlain ? Plain() : kUnknown;
    }
    case Id("list"):
    case Id("set"):
      return Builtin(node.Is("list") ? "list" : "set", {Either(BindAll(node.Children()))});
    case Id("list_splat"):
      return ElementOf(Bind(node.FirstChild()));
    case Id("tuple"):
    case Id("expression_list"):
      return Tuple(BindAll(node.Children()));
    case Id("dictionary"): {
      Exprs keys;
      Exprs values;
      for (const Node pair : node.Children()) {
        keys.push_back(Bind(pair["key"]));
        values.push_back(Bind(pair.Is("pair") ? pair["value"] : pair));
      }
      return Builtin("dict", {Either(keys), Either(values)});
    }
    case Id("list_comprehension"):
      return BindComprehension(node, "list");
    case Id("set_comprehension"):
      return BindComprehension(node, "set");
    case Id("dictionary_comprehension"):
      return BindComprehension(node, "dict");
    case Id("generator_expression"):
      return BindComprehension(node, "Iterator");
    case Id("yield"): {
      const ExprId value = Bind(node.FirstChild());
      const ExprId element = node.HasToken("from") ? ElementOf(value) : value;
      if (function_ != nullptr) function_->returned.push_back(Builtin("Iterator", {element}));
      return kUnknown;
    }
    case Id("none"):
      return Nothing();
    case Id("string"):
    case Id("concatenated_string"):
    case Id("comparison_operator"):
    case Id("not_operator"):
    case Id("integer"):
    case Id("float"):
    case Id("true"):
    case Id("false"):
      BindChildren(node);
      return Plain();
    default:
      return BindChildren(node);
  }
}

}  // namespace tandem::binding
