// Kotlin's declarations.
#include "index/binding/languages/kotlin.h"

#include <fmt/format.h>

#include "index/binding/languages/jvm_prelude.h"
#include "protocol/base/strings.h"

namespace tandem::binding {

void KotlinBinder::BindFile(Node root) {
  EnterPackage({});
  BindChildren(root);
  // The outline names secondary constructors by this word, which primary ones have too.
  for (size_t i = 0; i < tokens_.size(); ++i) {
    if (tokens_.Word(i) == "constructor") out_.uses.try_emplace(tokens_[i].begin, kUnknown);
  }
}

// Returns the token after it.
size_t KotlinBinder::BindAnnotation(size_t at) {
  const auto bind_path = [&](size_t& i, Spaces spaces) {
    ExprId path = Mention({tokens_.Word(i), tokens_[i].begin}, spaces);
    for (++i; tokens_.Is(i, '.') && tokens_.IsWord(i + 1); i += 2) {
      path = Select(path, {tokens_.Word(i + 1), tokens_[i + 1].begin}, spaces);
    }
    return path;
  };
  size_t i = at + (tokens_.Is(at + 2, ':') ? 3 : 1);
  if (!tokens_.IsWord(i)) return tokens_.Skip(i);
  const ExprId type = InstanceOf(bind_path(i, space::kType));
  if (!tokens_.Is(i, '(')) return i;
  const size_t end = tokens_.Skip(i);
  while (i < end) {
    if (!tokens_.IsWord(i) || tokens_.IsAny(i - 1, "S.")) {
      ++i;
    } else if (tokens_.Is(i + 1, '=')) {
      Keyword(type, {tokens_.Word(i), tokens_[i].begin}, space::kValue | space::kCallable);
      ++i;
    } else {
      bind_path(i, kValues);
    }
  }
  return end;
}

KotlinBinder::Head KotlinBinder::BindHead(Node declaration) {
  Head head;
  for (size_t i = tokens_.IndexAt(declaration.begin());
       i < tokens_.size() && tokens_[i].begin < declaration.end();) {
    if (tokens_.Is(i, '@')) {
      i = BindAnnotation(i);
      continue;
    }
    const std::string_view word = tokens_.Word(i);
    if (word.empty()) break;
    head.words.push_back(word);
    head.last_modifier = std::exchange(head.keyword, tokens_[i++].begin);
    if (IsOneOf(word, {"class", "interface", "object", "val", "var", "typealias", "constructor"}) ||
        (word == "fun" && tokens_.Word(i) != "interface")) {
      break;
    }
  }
  return head;
}

std::vector<std::string_view> KotlinBinder::BindTypeParameters(Node declaration) {
  std::vector<std::string_view> names;
  for (const Node parameter : declaration.ChildOfType("type_parameters").Children()) {
    const Word name = parameter.ChildOfType("identifier");
    Exprs bounds;
    if (const Node bound = TypeIn(parameter, 0)) bounds.push_back(Type(bound));
    for (const Node constraint : declaration.ChildOfType("type_constraints").Children()) {
      if (constraint.FirstChild().text() == name.text)
        bounds.push_back(Type(TypeIn(constraint, 0)));
    }
    DeclareWord(Kind::kTypeParameter, name, space::kType).type = EitherOrUnknown(bounds);
    names.push_back(name.text);
  }
  return names;
}

Setting<std::vector<KotlinBinder::Receiver>> KotlinBinder::WithReceiver(std::string_view label,
                                                                        ExprId value) {
  std::vector<Receiver> all = receivers_;
  if (value != kUnknown) all.push_back({label, value, value});
  if (scope().kind != Scope::Kind::kType) scope().receiver = value;
  return {receivers_, std::move(all)};
}

void KotlinBinder::BindParameters(Node list, bool inherits_defaults) {
  Parameters& parameters = (*function_)->parameters;
  bool variadic = false;
  for (const Node part : list.Children()) {
    if (part.Is("parameter_modifiers")) {
      variadic = part.text().find("vararg") != std::string_view::npos;
      Bind(part);
    } else if (part.Is("parameter")) {
      const Node type = TypeIn(part, 0);
      // Its default may be a property of the same name.
      const uint32_t from = tokens_.Is(tokens_.IndexAt(part.end()), '=') ? list.end() : 0;
      AddParameter(part.FirstChild(),
                   {.type = Type(type),
                    .optional = inherits_defaults,
                    .variadic = std::exchange(variadic, false)},
                   SpacesOfVariable(type, {}), from);
    } else if (!parameters.empty()) {
      parameters.back().optional = true;
      Bind(part, parameters.back().type);
    }
  }
}

ExprId KotlinBinder::BindBody(Node body, ExprId declared) {
  const auto block = Enter(Scope::Kind::kBlock);
  const auto assumed = Assume();
  const ExprId value = Bind(body.FirstChild(), declared);
  return declared != kUnknown ? declared : body.HasToken("=") ? value : Plain();
}

ExprId KotlinBinder::BindFunction(Node node, const Head& head, Declaration* declared) {
  InFunction function(*this);
  const auto assumed = Assume();
  const Node parameters = node.ChildOfType("function_value_parameters");
  function->type_parameters = BindTypeParameters(node);
  const ExprId receiver = Type(TypeIn(node, 0, parameters.begin()));
  if (receiver != kUnknown) Forget("this");
  const auto with_receiver = WithReceiver(Word(node["name"]).text, receiver);
  if (declared != nullptr && receiver != kUnknown) {
    declared->receiver = receiver;
    declared->spaces = space::kExtension;
  }
  BindParameters(parameters, head.Has("override") || head.Has("actual"));
  if (const Node call = node.ChildOfType("constructor_delegation_call")) {
    Delegate(call.HasToken("this"), call.begin(), ArgumentsOf(call.FirstChild()));
  }
  Bind(node.ChildOfType("block"));
  function.expected = Type(TypeIn(node, parameters.end()));
  function->result = BindBody(node.ChildOfType("function_body"), function.expected);
  return function.expr();
}

void KotlinBinder::DeclareAccessors(const Declaration& property, const Head& head) {
  if (head.Has("private") || head.Has("const") || property.name.empty() ||
      property.receiver != kUnknown) {
    return;
  }
  const std::string_view name = property.name;
  const bool is_flag = name.size() > 2 && name.starts_with("is") && IsUpper(name[2]);
  std::string stem(name.substr(is_flag ? 2 : 0));
  if (IsLower(stem[0])) stem[0] = static_cast<char>(stem[0] - 'a' + 'A');
  const ExprId type = FirstKnown({property.type, property.value});
  DeclareImplied({is_flag ? name : Keep("get" + stem), property.offset}, {}, type, jvm::kAccessor);
  if (head.Has("var")) {
    DeclareImplied({Keep("set" + stem), property.offset}, {{.type = type}}, kUnknown,
                   jvm::kAccessor);
  }
}

void KotlinBinder::BindProperty(Node node) {
  const Head head = BindHead(node);
  const Scope::Kind place = scope().kind;
  const bool is_local = place == Scope::Kind::kBlock || place == Scope::Kind::kFunction;
  Node variable = node.ChildOfType("variable_declaration");
  if (!variable) variable = node.ChildOfType("multi_variable_declaration");
  const Node written = TypeIn(variable, 0);
  Node initializer;
  ExprId receiver = kUnknown;
  ExprId type = kUnknown;
  ExprId value = kUnknown;
  {
    const auto around = Enter(is_local ? scope_ : NewScope(Scope::Kind::kBlock));
    BindTypeParameters(node);
    receiver = Type(TypeIn(node, 0, variable.begin()));
    type = Type(written);
    for (const Node part : node.Children()) {
      if (part.begin() < variable.end() || part.Is("type_constraints")) continue;
      if (part.Is("getter") || part.Is("setter")) {
        const InFunction accessor(*this);
        const auto with_receiver = WithReceiver(variable.FirstChild().text(), receiver);
        const ExprId held = FirstKnown({type, value});
        Local({"field", kNowhere}, held);
        Local(part.ChildOfType("identifier"), held);
        Type(TypeIn(part, 0));
        const ExprId result = BindBody(part.ChildOfType("function_body"), type);
        if (part.Is("getter") && !initializer) value = result;
        continue;
      }
      initializer = part;
      const auto there = Enter(place == Scope::Kind::kType ? initializers_ : scope_);
      value = part.Is("property_delegate") ? Member(Bind(part.FirstChild()), "__delegated")
                                           : Bind(part, type);
    }
  }
  if (variable.Is("multi_variable_declaration")) return Pattern(variable, value);
  const Word name = variable.ChildOfType("identifier");
  const Spaces spaces = SpacesOfVariable(written, initializer);
  if (is_local) return Local(name, written ? type : value, node.end(), spaces);
  Declaration& property =
      DeclareWord(Kind::kVariable, name, receiver == kUnknown ? spaces : Spaces{space::kExtension});
  property.is_static = in_companion_;
  property.receiver = receiver;
  property.type = type;
  property.value = written ? kUnknown : value;
  DeclareAccessors(property, head);
}

// In the scope of the initializers.
void KotlinBinder::BindPrimaryConstructor(Node node, const Head& head, ScopeId body) {
  const Node primary = node.ChildOfType("primary_constructor");
  Bind(primary.ChildOfType("modifiers"));
  Parameters parameters;
  for (const Node parameter : primary.ChildOfType("class_parameters").Children()) {
    const Head own = BindHead(parameter);
    const Word name = parameter.ChildOfType("identifier");
    const Node written = TypeIn(parameter, 0);
    const ExprId type = Type(written);
    const bool has_default = parameter.HasToken("=");
    if (has_default) Bind(parameter.Children().back(), type);
    parameters.push_back({name.text, type, has_default, own.Has("vararg")});
    const ExprId held = own.Has("vararg") ? ArrayOf(type) : type;
    if (!own.Has("val") && !own.Has("var")) {
      Local(name, held, parameter.end(), SpacesOfVariable(written, {}));
      continue;
    }
    const auto inside = Enter(body);
    Declaration& property = DeclareWord(Kind::kVariable, name, SpacesOfVariable(written, {}));
    property.type = held;
    DeclareAccessors(property, own);
    if (head.Has("data")) {
      DeclareImplied({Keep(fmt::format("component{}", parameters.size())), kNowhere}, {}, held);
    }
  }
  const auto inside = Enter(body);
  const bool has_others = node.ChildOfType("class_body").ChildOfType("secondary_constructor") ||
                          node.ChildOfType("enum_class_body").ChildOfType("secondary_constructor");
  if (head.Has("class") && (primary || !has_others)) {
    DeclareImplied({kConstructor, kNowhere}, parameters, kUnknown);
  }
  if (!head.Has("data")) return;
  for (Function::Parameter& parameter : parameters) parameter.optional = true;
  DeclareImplied({"copy", kNowhere}, parameters, Self(body));
}

KotlinBinder::Exprs KotlinBinder::BasesOf(Node node) {
  Exprs bases;
  for (const Node specifier : node.ChildOfType("delegation_specifiers").Children()) {
    const Node own = TypeIn(specifier, 0);
    const std::vector<Node> parts = specifier.Children();
    bases.push_back(Type(own || parts.empty() ? own : TypeIn(parts.back(), 0)));
  }
  return bases;
}

void KotlinBinder::BindMembers(Node node, const Exprs& bases, const Head& head) {
  const ScopeId body = scope_;
  const Setting initializers(initializers_, NewScope(Scope::Kind::kBlock));
  const Setting companion(in_companion_, head.Has("companion"));
  {
    const auto there = Enter(initializers_);
    BindPrimaryConstructor(node, head, body);
    // What is passed to a base is worked out before there is an object.
    const auto outside = Enter(node.Is("class_declaration") ? scope_ : ScopeAt(body).parent);
    size_t i = 0;
    for (const Node specifier : node.ChildOfType("delegation_specifiers").Children()) {
      const ExprId base = bases[i++];
      if (const Node call = specifier.ChildOfType("constructor_invocation")) {
        BindCallWith(TypeOf(base), base, ArgumentsOf(call.ChildOfType("value_arguments")));
      } else if (const Node by = specifier.ChildOfType("explicit_delegation")) {
        Bind(by.Children().back(), base);
      }
    }
  }
  const auto assumed = Assume();
  Forget("this");
  const auto with_receiver = WithReceiver(scope().name, Self(body));
  BindChildren(node.ChildOfType("class_body"));
  BindChildren(node.ChildOfType("enum_class_body"));
}

void KotlinBinder::BindType(Node node) {
  const Head head = BindHead(node);
  const bool is_companion = node.Is("companion_object");
  const Word name = node["name"] ? Word(node["name"]) : Word("Companion", head.last_modifier);
  Declaration& type = DeclareWord(Kind::kType, name, space::kType);
  const ScopeId outer = scope_;
  const auto around = Enter(Scope::Kind::kBlock);
  std::vector<std::string_view> parameters = BindTypeParameters(node);
  Exprs bases = BasesOf(node);
  if (head.Has("enum")) bases.push_back(Primitive("Enum"));
  const auto inside = Enter(AddTypeBody(type, std::move(parameters), bases));
  if (is_companion) ScopeAt(outer).wildcards.push_back(Object(scope_));
  BindMembers(node, bases, head);
  const ExprId instance = Object(scope_);
  if (node.Is("object_declaration")) Local({"INSTANCE", kNowhere}, instance, 0, jvm::kPrivateField);
  if (head.Has("enum")) {
    Local({"entries", kNowhere}, Builtin("List", {instance}));
    DeclareImplied({"values", kNowhere}, {}, ArrayOf(instance));
    DeclareImplied({"valueOf", kNowhere}, {{.type = Primitive("String")}}, instance);
  }
  if (!head.Has("fun")) return;
  Exprs abstract_methods;
  for (const Node member : node.ChildOfType("class_body").Children()) {
    const Declaration* method = out_.DeclarationAt(Word(member["name"]).offset);
    if (method != nullptr && method->kind == Kind::kFunction &&
        !member.ChildOfType("function_body")) {
      abstract_methods.push_back(method->value);
    }
  }
  AcceptLambdas(abstract_methods);
  DeclareImplied({kConstructor, kNowhere}, {{.type = Self(scope_)}}, kUnknown);
}

void KotlinBinder::BindEnumEntry(Node node) {
  Bind(node.ChildOfType("modifiers"));
  const ExprId type = Object(Enclosing(Scope::Kind::kType));
  Declaration& entry = DeclareWord(Kind::kVariable, node.ChildOfType("identifier"), space::kValue);
  entry.is_static = true;
  entry.type = type;
  Construct(type, entry.offset, ArgumentsOf(node.ChildOfType("value_arguments")));
  if (!node.ChildOfType("class_body")) return;
  const auto inside = Enter(Scope::Kind::kType);
  scope().bases = {type};
  BindMembers(node, {}, {});
}

ExprId KotlinBinder::LowerDeclaration(Node node) {
  switch (node.type()) {
    case Id("package_header"):
    case Id("import"): {
      const std::vector<Node> parts = node.FirstChild().Children();
      std::vector<Word> path(parts.begin(), parts.end());
      std::erase_if(path, [](const Word& part) { return part.text.empty(); });
      if (path.empty()) break;
      const Node alias = node.ChildOfType("identifier");
      if (node.Is("package_header")) {
        EnterPackage(path);
      } else if (node.HasToken("*")) {
        Import(path, 0, Node());
      } else {
        Import(path, 1, alias ? alias : path.back());
      }
      break;
    }
    case Id("class_declaration"):
    case Id("object_declaration"):
    case Id("companion_object"):
      BindType(node);
      break;
    case Id("object_literal"): {
      const Exprs bases = BasesOf(node);
      const auto inside = Enter(Scope::Kind::kType);
      scope().bases = bases;
      BindMembers(node, bases, {});
      return Object(scope_);
    }
    case Id("enum_entry"):
      BindEnumEntry(node);
      break;
    case Id("function_declaration"): {
      const Head head = BindHead(node);
      Declaration& function = DeclareWord(Kind::kFunction, node["name"], space::kCallable);
      function.is_static = in_companion_;
      if (scope().kind == Scope::Kind::kBlock) function.from = node.begin();
      function.value = BindFunction(node, head, &function);
      break;
    }
    case Id("anonymous_function"):
      return BindFunction(node, {}, nullptr);
    case Id("secondary_constructor"): {
      const Head head = BindHead(node);
      DeclareConstructor(head.keyword, BindFunction(node, head, nullptr));
      break;
    }
    case Id("anonymous_initializer"): {
      const auto there = Enter(initializers_ == kNoScope ? scope_ : initializers_);
      return BindChildren(node);
    }
    case Id("property_declaration"):
      BindProperty(node);
      break;
    case Id("type_alias"): {
      BindHead(node);
      Declaration& alias = DeclareWord(Kind::kAlias, node["type"], space::kType);
      const auto inside = Enter(AddBody(alias, Scope::Kind::kBlock));
      scope().type_parameters = BindTypeParameters(node);
      alias.type = Type(TypeIn(node, 0));
      break;
    }
    default:
      return BindChildren(node);
  }
  return kUnknown;
}

extern constexpr Dialect kKotlinDialect = {
    .bind = BindWith<KotlinBinder>,
    .prelude = jvm::kPrelude,
    .implicit_receiver = true,
    .overloads = true,
    .closed_world = true,
    .extension_functions = true,
};

}  // namespace tandem::binding
