#include "index/binding/languages/ruby.h"
#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

bool IsConstant(Node node) { return node.Is("constant") || node.Is("scope_resolution"); }

bool Leaves(Node node) {
  if (node.Is("then") && node.FirstChild()) node = node.Children().back();
  return node.Is("return") || node.Is("next") || node.Is("break") ||
         (node["method"].text() == "raise" && !node["receiver"]);
}

}  // namespace

ExprId RubyBinder::MemberAt(ExprId receiver, std::string_view name, uint32_t offset,
                            Spaces spaces) {
  return Use(Add({.op = Op::kMember, .spaces = spaces, .operand = receiver, .name = name}), offset);
}

ExprId RubyBinder::BindStatements(Node node) {
  Exprs results = {Nothing()};
  for (const Node statement : node.Children()) {
    if (statement.Is("rescue") || statement.Is("else")) {
      results.push_back(BindBranch(statement));
    } else if (statement.Is("ensure") || statement.Is("heredoc_body")) {
      Bind(statement);
    } else {
      definee_.is_both |= statement.text() == "module_function";
      results.front() = Bind(statement);
    }
  }
  return Either(results);
}

ExprId RubyBinder::ResultOf(ExprId receiver, std::string_view name, ExprId callee) {
  if (name == "new" || name == "allocate") return InstanceOf(receiver);
  if (name == "class") return TypeOf(receiver);
  if (IsOneOf(name, {"dup", "clone", "freeze", "tap", "itself"})) return receiver;
  return name == "raise" ? Nothing() : Call(callee);
}

ExprId RubyBinder::BindIdentifier(Node node) {
  if (ScopeDeclaring(node.text()) != kNoScope) return Narrowed(node, Name(node, space::kValue));
  const auto among = Enter(receiver_.methods);
  return Narrowed(node, ResultOf(receiver_.self, node.text(), Name(node, space::kCallable)));
}

ExprId RubyBinder::BindVariable(Node node) {
  if (node.Is("global_variable")) {
    const auto top = Enter(kFileScope);
    return Use(Name(node.text(), kNowhere, space::kValue), node.begin());
  }
  const ExprId holder = node.Is("class_variable") ? Self(nesting_.body) : receiver_.self;
  return Narrowed(node, Member(holder, node, space::kValue));
}

// In a method, `super` is another name for the one that it overrides.
ExprId RubyBinder::BindSuper(Node node) {
  if (method_.inherited == kUnknown) return kUnknown;
  const auto apart = Enter(Scope::Kind::kBlock);
  Declare(Kind::kImport, node).value = method_.inherited;
  return Call(method_.inherited);
}

void RubyBinder::BindParameters(Node list, ExprId first) {
  std::vector<Node> parameters = list.Children();
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Node parameter = parameters[i];
    if (parameter.Is("destructured_parameter")) {
      std::ranges::copy(parameter.Children(), std::back_inserter(parameters));
      continue;
    }
    Bind(parameter["value"]);
    const Node name = parameter.Is("identifier") ? parameter : parameter["name"];
    if (name) DeclareLocal(name, i == 0 ? first : kUnknown, 0, space::kValue);
  }
}

RubyBinder::Receiver RubyBinder::ReceiverInBlockOf(std::string_view method) {
  // A block outside any method is often run later, for some other object.
  const bool is_moved = method.ends_with("_eval") || method.ends_with("_exec") ||
                        IsOneOf(method, {"define_method", "define_singleton_method"});
  if (is_moved || (method_.name.empty() && receiver_.type == kNoScope))
    return ReceiverFrom(kUnknown);
  if (!method_.name.empty() || method.starts_with("each")) return receiver_;
  return ReceiverFrom(Either({Self(receiver_.type), TypeOf(Self(receiver_.type))}));
}

void RubyBinder::BindBlock(Node block, const Receiver& receiver, ExprId first) {
  if (!block) return;
  const Setting own_receiver(receiver_, receiver);
  const Setting definee(definee_, Definee());
  const auto locals = Enter(Scope::Kind::kBlock);
  const auto loop = EnterLoop(block);
  BindParameters(block["parameters"], first);
  BindBranch(block["body"]);
}

ExprId RubyBinder::BindCallOf(Node node) {
  const Node name = node["method"];
  const ExprId receiver = node["receiver"] ? Bind(node["receiver"]) : receiver_.self;
  ExprId result = kUnknown;
  if (name.Is("super")) {
    result = BindSuper(name);
  } else if (node["receiver"]) {
    result = ResultOf(receiver, name.text(), Member(receiver, name, space::kCallable));
  } else {
    const auto among = Enter(receiver_.methods);
    result = ResultOf(receiver, name.text(), Name(name, space::kCallable));
  }
  Bind(node["arguments"]);
  const bool makes_type = IsOneOf(node["receiver"].text(), {"Class", "Module", "Struct", "Data"});
  if (const Node block = node["block"]) {
    const bool gets_receiver = IsOneOf(name.text(), {"tap", "then", "yield_self"});
    BindBlock(block, makes_type ? ReceiverFrom(kUnknown) : ReceiverInBlockOf(name.text()),
              gets_receiver ? receiver : kUnknown);
  }
  return makes_type ? kUnknown : Narrowed(node, result);
}

void RubyBinder::LowerPattern(Node node, ExprId value) {
  switch (node.type()) {
    case Id("identifier"): {
      const ScopeId home = ScopeDeclaring(node.text());
      return AssignIn(home == kNoScope ? scope_ : home, node, value, assigned_from_);
    }
    case Id("constant"):
    case Id("scope_resolution"):
      return DeclareConstant(node, value);
    case Id("global_variable"):
    case Id("instance_variable"):
    case Id("class_variable"): {
      Forget(node.text());
      BindVariable(node);
      const bool is_own = node.Is("instance_variable");
      const ScopeId home = is_own                      ? receiver_.type
                           : node.Is("class_variable") ? nesting_.body
                                                       : kFileScope;
      if (home == kNoScope || (home == kFileScope && !method_.name.empty())) return;
      const auto inside = Enter(home);
      Declaration& variable = Declare(Kind::kAssignment, node, space::kValue);
      variable.is_static = is_own && receiver_.is_singleton;
      // Any file may assign to a global.
      variable.value = home == kFileScope ? kUnknown : value;
      return;
    }
    case Id("call"):
      MemberAt(Bind(node["receiver"]), Keep(std::string(node["method"].text()) + '='),
               node["method"].begin());
      return;
    case Id("left_assignment_list"):
    case Id("destructured_left_assignment"):
    case Id("rest_assignment"):
      for (const Node item : node.Children()) Pattern(item, kUnknown);
      return;
    default:
      Bind(node);
  }
}

ExprId RubyBinder::BindAssignment(Node node) {
  const Node left = node["left"];
  if (BindMadeType(left, node["right"])) return kUnknown;
  const bool updates = node.Is("operator_assignment");
  if (updates && left.Is("call")) {
    const Node name = left["method"];
    const ExprId receiver = Bind(left["receiver"]);
    const ExprId reader = Member(receiver, name, space::kCallable);
    const ExprId writer = MemberAt(receiver, Keep(std::string(name.text()) + '='), name.begin());
    Use(Either({reader, writer}), name.begin());
    Bind(node["right"]);
    return kUnknown;
  }
  ExprId value = Bind(node["right"]);
  if (updates && !node.HasToken("||=")) value = kUnknown;
  const bool is_set = left.Is("instance_variable") || left.Is("class_variable") ||
                      (left.Is("identifier") && ScopeDeclaring(left.text()) != kNoScope);
  const ExprId before = updates && is_set ? Bind(left) : Nothing();
  const Setting from(assigned_from_, node.end());
  Pattern(left, left.Is("identifier") ? Either({before, value}) : value);
  return updates && left.Is("element_reference") ? kUnknown : Either({before, value});
}

Binder::Narrowings RubyBinder::ProvedByTest(Node test) {
  Node subject = test["receiver"];
  Node type = test["arguments"].FirstChild();
  if (test.HasToken("===")) {
    subject = test["right"];
    type = test["left"];
  } else if (!IsOneOf(test["method"].text(), {"is_a?", "kind_of?", "instance_of?"})) {
    return {};
  }
  if (!subject || !IsConstant(type)) return {};
  return {{subject.text(), Type(type)}};
}

ExprId RubyBinder::BindIf(Node node, bool runs_if) {
  const Node condition = node["condition"];
  const Node body = node["body"] ? node["body"] : node["consequence"];
  Bind(condition);
  const ExprId result = Either({BindBranch(body, Proved(condition, runs_if)),
                                BindBranch(node["alternative"], Proved(condition, !runs_if))});
  if (Leaves(body)) AssumeFromNowOn(Proved(condition, !runs_if));
  return result;
}

ExprId RubyBinder::BindCase(Node node) {
  const Node subject = node["value"];
  Bind(subject);
  Exprs results;
  for (const Node clause : node.Children()) {
    if (clause == subject) continue;
    Exprs types;
    for (const Node pattern : clause.Is("when") ? clause.All("pattern") : std::vector<Node>()) {
      const ExprId value = Bind(pattern.FirstChild());
      types.push_back(IsConstant(pattern.FirstChild()) ? InstanceOf(value) : kUnknown);
    }
    if (clause.Is("in_clause")) BindMatchPattern(clause["pattern"]);
    Bind(clause["guard"]);
    const Narrowings proved =
        subject && !types.empty() ? Narrowings{{subject.text(), Either(types)}} : Narrowings();
    results.push_back(BindBranch(clause.Is("else") ? clause : clause["body"], proved));
  }
  return Either(results);
}

void RubyBinder::BindMatchPattern(Node pattern) {
  const Setting from(assigned_from_, pattern.end());
  for (std::vector<Node> pending = {pattern}; !pending.empty();) {
    const Node node = pending.back();
    pending.pop_back();
    if (node.Is("identifier")) {
      Pattern(node, kUnknown);
    } else if (node.Is("as_pattern") && IsConstant(node["value"])) {
      Pattern(node["name"], Type(node["value"]));
    } else if (node.Is("keyword_pattern") && !node["value"]) {
      DeclareLocal(node["key"], kUnknown, assigned_from_, space::kValue);
    } else if (IsConstant(node) || !node.FirstChild() || node.Is("variable_reference_pattern") ||
               node.Is("expression_reference_pattern") || node.Is("string") || node.Is("lambda")) {
      Bind(node);
    } else {
      std::ranges::copy(node.Children(), std::back_inserter(pending));
    }
  }
}

ExprId RubyBinder::LowerValue(Node node) {
  switch (node.type()) {
    case Id("identifier"):
      return BindIdentifier(node);
    case Id("constant"): {
      const auto among = Enter(nesting_.constants);
      return Name(node, space::kType);
    }
    case Id("scope_resolution"):
      return Member(node["scope"] ? Bind(node["scope"]) : Namespace(""), node["name"],
                    space::kType);
    case Id("instance_variable"):
    case Id("class_variable"):
    case Id("global_variable"):
      return BindVariable(node);
    case Id("self"):
      return receiver_.self;
    case Id("super"):
      return BindSuper(node);
    case Id("nil"):
    case Id("false"):
      return Nothing();
    case Id("simple_symbol"): {
      const std::string_view name = node.text().substr(1);
      const bool is_constant = IsCapitalized(name);
      MemberAt(kUnknown, name, node.begin() + 1, is_constant ? space::kType : space::kCallable);
      return Plain();
    }
    case Id("hash_key_symbol"):
      Ignore(node);
      return Plain();
    case Id("pair"):
      // `f(name:)` passes `name`.
      return node["value"] ? BindChildren(node) : BindIdentifier(node["key"]);
    case Id("string"):
    case Id("integer"):
    case Id("float"):
    case Id("true"):
    case Id("regex"):
    case Id("array"):
    case Id("string_array"):
    case Id("hash"):
      BindChildren(node);
      return Plain();
    case Id("lambda"): {
      const auto locals = Enter(Scope::Kind::kBlock);
      const Setting own_returns(function_, static_cast<InFunction*>(nullptr));
      BindParameters(node["parameters"]);
      BindBlock(node["body"], ReceiverInBlockOf({}));
      return kUnknown;
    }
    case Id("assignment"):
    case Id("operator_assignment"):
      return BindAssignment(node);
    case Id("binary"): {
      if (IsLogical(node)) return BindLogical(node);
      const ExprId method = Member(Bind(node["left"]), node["operator"], space::kCallable);
      Bind(node["right"]);
      return Call(method);
    }
    case Id("element_reference"): {
      const ExprId result = CallMember(Bind(node["object"]), "[]");
      for (const Node child : node.Children()) {
        if (child != node["object"]) Bind(child);
      }
      return result;
    }
    case Id("block"):
    case Id("do_block"):
      BindBlock(node, receiver_);
      return kUnknown;
    case Id("if"):
    case Id("elsif"):
    case Id("if_modifier"):
    case Id("conditional"):
      return BindIf(node, true);
    case Id("unless"):
    case Id("unless_modifier"):
      return BindIf(node, false);
    case Id("case"):
    case Id("case_match"):
      return BindCase(node);
    case Id("match_pattern"):
    case Id("test_pattern"):
      Bind(node["value"]);
      BindMatchPattern(node["pattern"]);
      return kUnknown;
    case Id("while"):
    case Id("until"):
    case Id("while_modifier"):
    case Id("until_modifier"):
    case Id("for"): {
      const auto loop = EnterLoop(node);
      Bind(node.Is("for") ? node["value"] : node["condition"]);
      const Setting from(assigned_from_, node["body"].begin());
      Pattern(node["pattern"], kUnknown);
      BindBranch(node["body"]);
      return kUnknown;
    }
    case Id("rescue"): {
      const Exprs types = Types(node["exceptions"].Children());
      const Setting from(assigned_from_, node["variable"].end());
      Pattern(node["variable"].FirstChild(), EitherOrUnknown(types));
      return Bind(node["body"]);
    }
    case Id("return"): {
      const Node values = node.FirstChild();
      Return(values.Children().size() == 1 ? values.FirstChild() : values);
      return Nothing();
    }
    case Id("body_statement"):
    case Id("block_body"):
    case Id("begin"):
    case Id("then"):
    case Id("else"):
    case Id("parenthesized_statements"):
      return BindStatements(node);
    default:
      return BindChildren(node);
  }
}

}  // namespace tandem::binding
