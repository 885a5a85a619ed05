#include "index/binding/languages/python.h"

#include <algorithm>

#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

bool Leaves(Node block) {
  const std::vector<Node> statements = block.Children();
  const Node last = statements.empty() ? Node() : statements.back();
  return last.Is("return_statement") || last.Is("raise_statement") ||
         last.Is("continue_statement") || last.Is("break_statement");
}

// A type variable that another module declares can be told only by its name.
bool LooksLikeTypeVariable(std::string_view name) {
  if (name.starts_with('_')) name.remove_prefix(1);
  return IsCapitalized(name) && (name.size() <= 2 || name.ends_with('T') || name.ends_with("_co") ||
                                 name.ends_with("_contra") || (name[0] == 'T' && IsUpper(name[1])));
}

}  // namespace

std::string_view LastPartOf(std::string_view dotted) {
  dotted = dotted.substr(0, dotted.find_first_of("(["));
  return dotted.substr(dotted.rfind('.') + 1);
}

bool PythonBinder::InClassBody() const { return scope_ == class_.scope; }

// What a loop's body assigns, its next round starts with.
void PythonBinder::CarryAroundLoop(std::string_view name, ExprId value) {
  Declaration& carried = Declare(Kind::kAssignment, name, kNowhere, kOrdinary);
  carried.value = value;
  carried.from = loop_.begin;
  Bindings::Declarations& all = out_.by_name[std::pair(scope_, name)];
  auto first_inside = all.end() - 1;
  while (first_inside != all.begin() && first_inside[-1]->from >= loop_.begin) --first_inside;
  std::rotate(first_inside, all.end() - 1, all.end());
}

Declaration* PythonBinder::BindTarget(Node target, ExprId value, uint32_t from) {
  if (target.Is("identifier")) {
    if (!InClassBody()) Name(target, kOrdinary);
    if (outer_names_.contains({scope_, target.text()})) {
      Assign(target, value, 0);
      return nullptr;
    }
    // A name that a class inherits from `Enum` or that holds a descriptor is not what was assigned.
    if (InClassBody() && class_.is_enum) value = Object(class_.scope);
    if (InClassBody() && out_.exprs[value].op == Op::kCall) {
      value = FirstKnown({CallMember(value, "__get__"), value});
    }
    if (loop_.scope == scope_) CarryAroundLoop(target.text(), value);
    return &DeclareLocal(target, value, from, kOrdinary);
  }
  if (!target.Is("attribute")) {
    const Setting assigned(assigned_from_, from);
    Pattern(target, value);
    return nullptr;
  }
  Forget(target.text());
  Bind(target);
  if (receiver_.empty() || target["object"].text() != receiver_) return nullptr;
  const auto in_class = Enter(class_.scope);
  Declaration& attribute = Declare(Kind::kAssignment, target["attribute"], kOrdinary);
  attribute.value = value;
  attribute.from = kNowhere;
  return &attribute;
}

void PythonBinder::LowerPattern(Node node, ExprId value) {
  switch (node.type()) {
    case Id("identifier"):
    case Id("attribute"):
      BindTarget(node, value, std::max(assigned_from_, node.end()));
      return;
    case Id("as_pattern_target"):
    case Id("parenthesized_expression"):
      return Pattern(node.FirstChild(), value);
    case Id("list_splat_pattern"):
    case Id("list_splat"):
      return Pattern(node.FirstChild(), Builtin("list", {value}));
    case Id("pattern_list"):
    case Id("tuple_pattern"):
    case Id("list_pattern"):
    case Id("tuple"):
    case Id("list"): {
      size_t index = 0;
      for (const Node item : node.Children()) {
        const ExprId whole = Item(value, index++);
        const bool is_tuple = out_.exprs[value].op == Op::kTuple;
        Pattern(item, is_tuple ? whole : FirstKnown({whole, ElementOf(value)}));
      }
      return;
    }
    default:
      Bind(node);
  }
}

bool PythonBinder::BindTypeVariable(Node name, Node call) {
  if (!name.Is("identifier") || LastPartOf(call["function"].text()) != "TypeVar") return false;
  Bind(call["function"]);
  Exprs bounds;
  const std::vector<Node> arguments = call["arguments"].Children();
  for (size_t i = 1; i < arguments.size(); ++i) {
    if (!arguments[i].Is("keyword_argument")) {
      bounds.push_back(Type(arguments[i]));
      continue;
    }
    Ignore(arguments[i]["name"]);
    const ExprId type = Type(arguments[i]["value"]);
    if (arguments[i]["name"].text() == "bound") bounds.push_back(type);
  }
  Declare(Kind::kTypeParameter, name).type = EitherOrUnknown(bounds);
  return true;
}

ExprId PythonBinder::BindAssignment(Node node) {
  const Node left = node["left"];
  const Node right = node["right"];
  if (right.Is("call") && BindTypeVariable(left, right)) return kUnknown;
  if (LastPartOf(node["type"].text()) == "TypeAlias" && left.Is("identifier")) {
    Type(node["type"]);
    Declare(Kind::kAlias, left).type = Type(right);
    return kUnknown;
  }
  const ExprId type = Type(node["type"]);
  const ExprId value = right ? Bind(right, type) : Nothing();
  Declaration* declared = BindTarget(left, value, node.end());
  if (declared != nullptr && node["type"]) {
    declared->kind = Kind::kVariable;
    declared->type = type;
    if (InClassBody() && !class_.has_init) declared->spaces = space::kAny;
  }
  return value;
}

std::vector<std::string_view> PythonBinder::BindTypeParameters(Node list) {
  std::vector<std::string_view> names;
  for (const Node parameter : list.Children()) {
    const std::vector<Node> parts = parameter.FirstChild().Is("constrained_type")
                                        ? parameter.FirstChild().Children()
                                        : std::vector{parameter};
    if (parts.empty()) continue;
    Declaration& declared = Declare(Kind::kTypeParameter, parts.front());
    if (parts.size() > 1) declared.type = Type(parts.back());
    names.push_back(declared.name);
  }
  return names;
}

void PythonBinder::BindParameters(Node list, InFunction& function, ExprId receiver,
                                  ExprId expected) {
  const ScopeId outside = scope().parent;
  for (const Node parameter : list.Children()) {
    Node name = parameter["name"] ? parameter["name"] : parameter;
    if (name.Is("typed_parameter")) name = name.FirstChild();
    const bool is_list = name.Is("list_splat_pattern");
    const bool is_dictionary = name.Is("dictionary_splat_pattern");
    if (is_list || is_dictionary) name = name.FirstChild();
    if (!name.Is("identifier")) continue;
    ExprId type = kUnknown;
    ExprId fallback = kUnknown;
    {
      const auto around = Enter(outside);
      type = Type(parameter["type"]);
      fallback = Bind(parameter["value"], type);
    }
    Declaration& declared = DeclareLocal(name, kUnknown, 0);
    if (receiver != kUnknown && !is_list && !is_dictionary) {
      receiver_ = declared.name;
      declared.value = FirstKnown({type, std::exchange(receiver, kUnknown)});
      continue;
    }
    const ExprId passed = ParameterOf(expected, function->parameters.size());
    declared.value = parameter["value"] ? Either({passed, fallback}) : passed;
    declared.type = is_list         ? Builtin("list", {type})
                    : is_dictionary ? Builtin("dict", {Plain(), type})
                                    : type;
    function->parameters.push_back(
        {declared.name, type, static_cast<bool>(parameter["value"]), is_list || is_dictionary});
  }
}

void PythonBinder::BindFunction(Node node, const std::vector<Node>& decorators) {
  const auto is_decorated = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(decorators, [&](Node decorator) {
      const std::string_view name = LastPartOf(decorator.FirstChild().text());
      return std::ranges::any_of(endings, [&](auto ending) { return name.ends_with(ending); });
    });
  };
  const Node name = node["name"];
  const bool is_method = InClassBody();
  ExprId receiver = is_method && !is_decorated({"staticmethod"}) ? Self(class_.scope) : kUnknown;
  if (is_decorated({"classmethod", "classproperty", "classonlymethod"}) ||
      IsOneOf(name.text(), {"__new__", "__init_subclass__", "__class_getitem__"})) {
    receiver = TypeOf(receiver);
  }
  ExprId value = kUnknown;
  {
    const auto around = Enter(Scope::Kind::kBlock);
    std::vector<std::string_view> type_parameters = BindTypeParameters(node["type_parameters"]);
    const ExprId result = Type(node["return_type"]);
    const Setting own_receiver(receiver_, is_method ? "" : receiver_);
    const auto assumed = Assume();
    InFunction function(*this);
    function->type_parameters = std::move(type_parameters);
    function->result = function.expected = result;
    function->is_overload = is_decorated({"overload"});
    if (IsOneOf(LastPartOf(node["return_type"].text()), {"TypeGuard", "TypeIs"})) {
      function->guard = result;
    }
    const auto branch = EnterBranch(node);
    BindParameters(node["parameters"], function, receiver, kUnknown);
    // pytest passes each parameter the fixture of its name.
    if (name.text().starts_with("test") || is_decorated({"fixture"})) {
      for (const Function::Parameter& parameter : function->parameters) {
        Use(Add({.op = Op::kMember, .name = parameter.name}),
            parameter.name.data() - out_.text.data());
      }
    }
    BindChildren(node["body"]);
    value = function.expr();
  }
  if (is_decorated({"setter", "deleter"})) {
    DeclareLocal(name, Nothing(), node.end(), kOrdinary).sure_until = 0;
  } else if (is_decorated({"property", "getter", "reify"})) {
    DeclareLocal(name, Result(value), node.end(), kOrdinary);
  } else {
    DeclareLocal(name, value, node.end(), kOrdinary).kind = Kind::kFunction;
  }
  if (is_method && name.text() == "__init__") {
    Declare(Kind::kFunction, kConstructor, name.begin()).value = value;
  }
  if (is_method && name.text() == "__call__") scope().bases.push_back(value);
}

void PythonBinder::BindClass(Node node) {
  Declaration& declared = DeclareLocal(node["name"], kUnknown, node.end(), kOrdinary);
  declared.kind = Kind::kType;
  const auto around = Enter(Scope::Kind::kBlock);
  Scope& body = ScopeAt(AddBody(declared, Scope::Kind::kType));
  body.type_parameters = BindTypeParameters(node["type_parameters"]);
  Class inner{.scope = declared.body,
              .has_init = node["body"].text().find("def __init__") != std::string_view::npos};
  for (const Node base : node["superclasses"].Children()) {
    if (base.Is("keyword_argument")) {
      Ignore(base["name"]);
      Bind(base["value"]);
      continue;
    }
    const std::string_view name = LastPartOf(base.text());
    const ExprId type = Type(base);
    const bool only_lists_parameters = IsOneOf(name, {"Generic", "Protocol"});
    if (!only_lists_parameters && name != "object") body.bases.push_back(type);
    body.structural |= name == "Protocol";
    inner.is_enum |= name.ends_with("Enum") || name.ends_with("Flag") || name.ends_with("Choices");
    if (node["type_parameters"]) continue;
    if (only_lists_parameters && base.Is("subscript")) body.type_parameters.clear();
    for (const Node argument : base.All("subscript")) {
      const bool is_new = std::ranges::count(body.type_parameters, argument.text()) == 0;
      if (is_new && (only_lists_parameters || LooksLikeTypeVariable(argument.text()))) {
        body.type_parameters.push_back(argument.text());
      }
    }
  }
  const Setting in_class(class_, inner);
  const Setting no_receiver(receiver_, std::string_view());
  const auto inside = Enter(declared.body);
  BindChildren(node["body"]);
}

void PythonBinder::BindImport(Node node) {
  const auto ignore_parts = [&](Node dotted) {
    if (dotted.Is("relative_import")) dotted = dotted.ChildOfType("dotted_name");
    for (const Node part : dotted.Children()) Ignore(part);
  };
  const Node from = node["module_name"];
  ignore_parts(from);
  const ExprId module = from ? Module(from.text()) : kUnknown;
  if (node.ChildOfType("wildcard_import")) scope().wildcards.push_back(module);
  for (const Node item : node.All("name")) {
    const Node dotted = item.Is("aliased_import") ? item["name"] : item;
    const Node alias = item["alias"];
    if (!from) ignore_parts(dotted);
    const ExprId value = from ? Member(module, dotted.FirstChild(), kOrdinary)
                              : Module((alias ? dotted : dotted.FirstChild()).text());
    DeclareLocal(alias ? alias : dotted.FirstChild(), value, node.end(), kOrdinary).kind =
        Kind::kImport;
  }
}

void PythonBinder::BindIf(Node node) {
  std::vector<Node> clauses = node.All("alternative");
  clauses.insert(clauses.begin(), node);
  {
    const auto otherwise = Assume();
    for (const Node clause : clauses) {
      Bind(clause["condition"]);
      {
        const auto assumed = Assume(Proved(clause["condition"], true));
        Bind(clause.Is("else_clause") ? clause["body"] : clause["consequence"]);
      }
      AssumeFromNowOn(Proved(clause["condition"], false));
    }
  }
  if (Leaves(node["consequence"])) AssumeFromNowOn(Proved(node["condition"], false));
}

void PythonBinder::BindCasePattern(Node pattern) {
  std::vector<std::pair<Node, ExprId>> pending = {{pattern, kUnknown}};
  while (!pending.empty()) {
    const auto [node, matched] = pending.back();
    pending.pop_back();
    std::vector<Node> parts = node.Children();
    if (node.Is("identifier") || (node.Is("dotted_name") && parts.size() == 1)) {
      DeclareLocal(node, matched, node.end(), kOrdinary);
    } else if (node.Is("dotted_name")) {
      Bind(node);
    } else if (node.Is("class_pattern") && !parts.empty()) {
      const ExprId instance = InstanceOf(Bind(parts.front()));
      for (size_t i = 1; i < parts.size(); ++i) pending.emplace_back(parts[i], instance);
    } else if (node.Is("keyword_pattern") && !parts.empty()) {
      const ExprId member = InRole(Role::kKey, Member(matched, parts.front(), kOrdinary));
      if (parts.size() > 1) pending.emplace_back(parts.back(), member);
    } else {
      const bool wraps = node.Is("case_pattern") && node.FirstChild().Is("keyword_pattern");
      for (const Node part : parts) pending.emplace_back(part, wraps ? matched : kUnknown);
    }
  }
}

ExprId PythonBinder::Lower(Node node, ExprId expected) {
  switch (node.type()) {
    case Id("block"): {
      const auto branch = EnterBranch(node);
      const auto assumed = Assume();
      return BindChildren(node);
    }
    case Id("decorated_definition"): {
      std::vector<Node> decorators = node.Children();
      std::erase_if(decorators, [](Node child) { return !child.Is("decorator"); });
      BindAll(decorators);
      if (!node["definition"].Is("function_definition")) return Bind(node["definition"]);
      BindFunction(node["definition"], decorators);
      return kUnknown;
    }
    case Id("function_definition"):
      BindFunction(node, {});
      return kUnknown;
    case Id("class_definition"):
      BindClass(node);
      return kUnknown;
    case Id("lambda"): {
      const auto assumed = Assume();
      InFunction function(*this);
      BindParameters(node["parameters"], function, kUnknown, expected);
      Return(node["body"]);
      return function.expr();
    }
    case Id("assignment"):
      return BindAssignment(node);
    case Id("named_expression"): {
      const ExprId value = Bind(node["value"]);
      BindTarget(node["name"], value, node.end());
      return value;
    }
    case Id("type_alias_statement"): {
      const Node left = node["left"].FirstChild();
      Declaration& alias =
          Declare(Kind::kAlias, left.Is("generic_type") ? left.FirstChild() : left);
      const auto inside = Enter(AddBody(alias, Scope::Kind::kBlock));
      scope().type_parameters = BindTypeParameters(left.ChildOfType("type_parameter"));
      alias.type = Type(node["right"]);
      return kUnknown;
    }
    case Id("import_statement"):
    case Id("import_from_statement"):
      BindImport(node);
      return kUnknown;
    case Id("global_statement"):
    case Id("nonlocal_statement"):
      for (const Node name : node.Children()) outer_names_.emplace(scope_, name.text());
      return BindChildren(node);
    case Id("return_statement"):
      return Return(node.FirstChild());
    case Id("if_statement"):
      BindIf(node);
      return kUnknown;
    case Id("assert_statement"):
      BindChildren(node);
      AssumeFromNowOn(Proved(node.FirstChild(), true));
      return kUnknown;
    case Id("while_statement"): {
      Bind(node["condition"]);
      Bind(node["alternative"]);
      const auto assumed = Assume(Proved(node["condition"], true));
      const Setting in_loop(loop_, {scope_, node.begin()});
      return Bind(node["body"]);
    }
    case Id("for_statement"): {
      const ExprId element = ElementOf(Bind(node["right"]));
      const auto branch = EnterBranch(node);
      BindTarget(node["left"], element, node["body"].begin());
      const Setting in_loop(loop_, {scope_, node["body"].begin()});
      Bind(node["body"]);
      return Bind(node["alternative"]);
    }
    case Id("with_statement"):
      Bind(node.ChildOfType("with_clause"));
      return BindChildren(node["body"]);
    case Id("with_item"): {
      const Node item = node["value"];
      if (!item.Is("as_pattern")) return Bind(item);
      const ExprId manager = Bind(item.FirstChild());
      Pattern(item["alias"],
              FirstKnown({CallMember(manager, "__enter__"), CallMember(manager, "__aenter__")}));
      return kUnknown;
    }
    case Id("except_clause"): {
      const auto branch = EnterBranch(node);
      return BindChildren(node);
    }
    case Id("as_pattern"): {
      const Node caught = node.FirstChild();
      Pattern(node["alias"], caught.Is("tuple") ? Either(Types(caught.Children())) : Type(caught));
      return kUnknown;
    }
    case Id("case_pattern"):
      BindCasePattern(node);
      return kUnknown;
    default:
      return LowerValue(node, expected);
  }
}

}  // namespace tandem::binding
