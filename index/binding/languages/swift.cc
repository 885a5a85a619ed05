// Declarations and types.
#include "index/binding/languages/swift.h"

namespace tandem::binding {
namespace {

bool IsType(Node node) {
  switch (node.type()) {
    case Id("user_type"):
    case Id("optional_type"):
    case Id("array_type"):
    case Id("dictionary_type"):
    case Id("tuple_type"):
    case Id("function_type"):
    case Id("opaque_type"):
    case Id("existential_type"):
    case Id("protocol_composition_type"):
    case Id("metatype"):
    case Id("type_pack_expansion"):
    case Id("type_parameter_pack"):
      return true;
    default:
      return false;
  }
}

Node LastTypeIn(Node node) {
  const std::vector<Node> types = SwiftTypesIn(node);
  return types.empty() ? Node() : types.back();
}

std::vector<Node> ChildrenOfType(Node node, syntax::Label type) {
  std::vector<Node> children = node.Children();
  std::erase_if(children, [&](Node child) { return !child.Is(type); });
  return children;
}

}  // namespace

std::vector<Node> SwiftTypesIn(Node node) {
  std::vector<Node> children = node.Children();
  std::erase_if(children, [](Node child) { return !IsType(child); });
  return children;
}

void SwiftBinder::BindFile(Node root) {
  scope().shared = Namespace("");
  BindChildren(root);
}

// Modifiers are left out of what is parsed, so they are read from the tokens.
bool SwiftBinder::IsStatic(Node declaration) const {
  for (size_t i = tokens_.IndexAt(declaration.begin());
       tokens_[i].begin < declaration.end() && i < tokens_.size(); i = tokens_.Skip(i)) {
    if (IsOneOf(tokens_.Word(i), {"static", "class"})) return true;
    if (IsOneOf(tokens_.Word(i), {"func", "var", "let", "subscript", "init"})) break;
  }
  return false;
}

void SwiftBinder::BindConstraints(Node list, absl::flat_hash_map<std::string_view, Exprs>& bounds) {
  for (const Node constraint : ChildrenOfType(list, "type_constraint")) {
    const Node subject = constraint.FirstChild().FirstChild();
    if (subject.Is("identifier")) {
      ExprId path = kUnknown;
      for (const Node name : subject.Children()) {
        path = path == kUnknown ? Name(name, space::kType) : Member(path, name, space::kType);
      }
    }
    for (const ExprId bound : Types(SwiftTypesIn(constraint.FirstChild()))) {
      bounds[subject.text()].push_back(bound);
    }
  }
}

std::vector<std::string_view> SwiftBinder::BindGenerics(Node declaration) {
  const Node list = declaration.ChildOfType("type_parameters");
  absl::flat_hash_map<std::string_view, Exprs> bounds;
  BindConstraints(declaration.ChildOfType("type_constraints"), bounds);
  BindConstraints(list.ChildOfType("type_constraints"), bounds);
  std::vector<std::string_view> names;
  for (const Node parameter : ChildrenOfType(list, "type_parameter")) {
    const Node name = parameter.ChildOfType("type_identifier");
    Exprs all = Types(SwiftTypesIn(parameter));
    std::ranges::copy(bounds[name.text()], std::back_inserter(all));
    Declare(Kind::kTypeParameter, name).type = EitherOrUnknown(all);
    names.push_back(NameOf(name));
  }
  return names;
}

void SwiftBinder::BindTypeBody(Node node, const Exprs& bases) {
  scope().bases = bases;
  BindChildren(node["body"]);
}

void SwiftBinder::BindNominal(Node node) {
  Declaration& declared = Declare(Kind::kType, node["name"]);
  declared.is_static = true;
  const auto around = Enter(Scope::Kind::kBlock);
  const ScopeId generics = scope_;
  const std::vector<std::string_view> parameters = BindGenerics(node);
  Exprs bases;
  for (const Node base : ChildrenOfType(node, "inheritance_specifier")) {
    bases.push_back(Type(base.FirstChild()));
    // An enum is no heir to the type of its raw values.
    if (IsOneOf(base.text(), {"String", "Int", "Double"})) bases.pop_back();
  }
  const auto inside = Enter(AddBody(declared, Scope::Kind::kType));
  scope().type_parameters = parameters;
  scope().is_contract = node.Is("protocol_declaration");
  // Extensions name them too.
  for (const std::string_view name : parameters) {
    out_.by_name[std::pair(scope_, name)].push_back(out_.Find(generics, name).front());
  }
  const size_t first_member = out_.declarations.size();
  BindTypeBody(node, bases);
  if (node.HasToken("struct") && out_.Find(scope_, kConstructor).empty()) {
    AddMemberwiseInitializer(first_member);
  }
}

void SwiftBinder::AddMemberwiseInitializer(size_t first_member) {
  const ScopeId type = scope_;
  Declare(Kind::kVariable, kProperties, kNowhere).type = Object(type);
  Declaration& initializer = Declare(Kind::kFunction, kConstructor, kNowhere);
  InFunction function(*this);
  for (size_t i = first_member; i < out_.declarations.size(); ++i) {
    const Declaration& member = out_.declarations[i];
    if (member.scope != type || member.kind != Kind::kVariable || member.is_static ||
        member.offset == kNowhere)
      continue;
    function->parameters.push_back({member.name, FirstKnown({member.type, member.value}), true});
  }
  function->result = Self(type);
  initializer.value = function.expr();
}

void SwiftBinder::BindExtension(Node node) {
  const Node written = node["name"];
  const ExprId type = Type(written);
  Exprs bases;
  for (const Node base : ChildrenOfType(node, "inheritance_specifier")) {
    bases.push_back(Type(base.FirstChild()));
  }
  const auto inside = Enter(NewExtension(type));
  if (const Nodes names = ChildrenOfType(written, "type_identifier"); !names.empty()) {
    scope().name = names.back().text();
    scope().offset = names.back().begin();
  }
  BindGenerics(node);
  BindTypeBody(node, bases);
}

void SwiftBinder::BindParameter(Node node, Node fallback, InFunction& function) {
  const Nodes names = ChildrenOfType(node, "simple_identifier");
  if (names.empty()) return;
  const ExprId type = Type(LastTypeIn(node));
  const bool variadic = node.HasToken("...");
  Ignore(names.front());
  Declaration& variable = Declare(Kind::kVariable, names.back());
  variable.type = variadic ? Builtin("Array", {type}) : type;
  const bool is_delayed =
      node.ChildOfType("parameter_modifiers").text().find("@autoclosure") != std::string_view::npos;
  const ExprId passed = is_delayed ? Result(type) : type;
  {
    // A default sees none of the parameters.
    const auto outside = Enter(Scope::Kind::kBlock);
    scope().parent = ScopeAt(scope().parent).parent;
    Bind(fallback, passed);
  }
  const std::string_view label = NameOf(names.front());
  function->parameters.push_back(
      {label == "_" ? "" : label, passed, TokenAfter(node) == '=', variadic});
}

void SwiftBinder::BindFunction(Node node, std::string_view name, Node name_node) {
  Declaration& declared =
      name.empty() ? Declare(Kind::kFunction, name_node)
                   : Declare(Kind::kFunction, name, name_node ? name_node.begin() : kNowhere);
  declared.is_static = IsStatic(node);
  InFunction function(*this);
  declared.value = function.expr();
  function->type_parameters = BindGenerics(node);
  const Nodes parts = node.Children();
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].Is("parameter")) continue;
    const size_t after = tokens_.IndexAt(parts[i].end());
    const bool has_fallback =
        tokens_.Is(after, '=') && i + 1 < parts.size() && tokens_.Word(after + 1) != "nil";
    BindParameter(parts[i], has_fallback ? parts[i + 1] : Node(), function);
    // A subscript's parameter has a label only if it has two names.
    if (node.Is("subscript_declaration") && !parts[i]["external_name"] &&
        !function->parameters.empty()) {
      function->parameters.back().name = {};
    }
  }
  function.expected = Type(LastTypeIn(node));
  function->result = name == kConstructor ? Self(Enclosing(Scope::Kind::kType))
                     : LastTypeIn(node)   ? function.expected
                                          : Plain();
  BindStatements(node["body"].ChildOfType("statements"), function.expected);
  BindAccessors(node.ChildOfType("computed_property"), function.expected);
}

void SwiftBinder::BindAccessors(Node node, ExprId type) {
  for (const Node accessor : node.Children()) {
    InFunction function(*this);
    function.expected = type;
    if (const Node name = accessor.ChildOfType("simple_identifier");
        name && !accessor.Is("statements")) {
      Declare(Kind::kVariable, name).type = type;
    } else if (accessor.Is("computed_setter") || accessor.Is("willset_clause")) {
      Declare(Kind::kVariable, "newValue", kNowhere).type = type;
    } else if (accessor.Is("didset_clause")) {
      Declare(Kind::kVariable, "oldValue", kNowhere).type = type;
    }
    BindStatements(accessor.Is("statements") ? accessor : accessor.ChildOfType("statements"), type);
  }
}

// Each pattern is followed by any of a type, a value and accessors.
void SwiftBinder::BindProperties(Node node) {
  const bool is_local = scope_ != kFileScope && scope().kind != Scope::Kind::kType;
  const Nodes parts = node.Children();
  for (size_t i = 0; i < parts.size();) {
    const Node pattern = parts[i++];
    if (!pattern.Is("pattern")) continue;
    // In `var a, b: T`, the type is that of both.
    size_t typed = i;
    while (typed < parts.size() && parts[typed].Is("pattern") && TokenBefore(parts[typed]) == ',' &&
           TokenAfter(parts[typed - 1]) == ',')
      ++typed;
    const Node annotation =
        typed < parts.size() && parts[typed].Is("type_annotation") ? parts[typed] : Node();
    ExprId value = Type(LastTypeIn(annotation));
    uint32_t end = pattern.end();
    for (; i < parts.size() && !parts[i].Is("pattern"); ++i) {
      end = parts[i].end();
      if (parts[i].Is("computed_property") || parts[i].Is("willset_didset_block")) {
        BindAccessors(parts[i], value);
      } else if (TokenBefore(parts[i]) == '=') {
        const ExprId initial = Bind(parts[i], value);
        if (!annotation) value = initial;
      }
    }
    const Setting binding(is_binding_, true);
    const Setting from(visible_from_, is_local ? end : 0);
    const size_t first = out_.declarations.size();
    Pattern(pattern, value);
    for (size_t each = first; each < out_.declarations.size(); ++each) {
      out_.declarations[each].is_static = IsStatic(node);
    }
  }
}

void SwiftBinder::BindCases(Node node) {
  const ExprId type = Self(Enclosing(Scope::Kind::kType));
  Declaration* current = nullptr;
  for (const Node part : node.Children()) {
    if (part.Is("simple_identifier") && TokenBefore(part) != '=') {
      current = &Declare(Kind::kVariable, part);
      current->is_static = true;
      current->value = type;
    } else if (part.Is("enum_type_parameters") && current != nullptr) {
      InFunction function(*this);
      function->result = type;
      current->kind = Kind::kFunction;
      current->value = function.expr();
      std::string_view label;
      for (const Node each : part.Children()) {
        if (IsType(each)) {
          function->parameters.push_back(
              {std::exchange(label, {}), Type(each), TokenAfter(each) == '='});
        } else if (TokenBefore(each) == '=' && !function->parameters.empty()) {
          Bind(each, function->parameters.back().type);
        } else {
          Ignore(each);
          if (!each.Is("wildcard_pattern") && TokenBefore(each) != syntax::Token::kWord)
            label = NameOf(each);
        }
      }
    }
  }
}

void SwiftBinder::BindAlias(Node node) {
  const Node name = node.ChildOfType("type_identifier");
  const Nodes types = SwiftTypesIn(node);
  if (node.Is("associatedtype_declaration")) {
    const Exprs given = Types(types);
    Declaration& parameter = Declare(Kind::kTypeParameter, name);
    parameter.is_static = true;
    if (TokenAfter(name) == ':' && !given.empty()) parameter.type = given.front();
    return;
  }
  Declaration& alias = Declare(Kind::kAlias, name);
  alias.is_static = true;
  const auto inside = Enter(AddBody(alias, Scope::Kind::kBlock));
  scope().type_parameters = BindGenerics(node);
  alias.type = Type(LastTypeIn(node));
}

bool SwiftBinder::BindDeclaration(Node node) {
  switch (node.type()) {
    case Id("class_declaration"):
    case Id("protocol_declaration"):
      node.HasToken("extension") ? BindExtension(node) : BindNominal(node);
      break;
    case Id("function_declaration"):
    case Id("protocol_function_declaration"):
      BindFunction(node, {}, node["name"]);
      break;
    case Id("macro_declaration"):
      BindFunction(node, {}, node.ChildOfType("simple_identifier"));
      break;
    case Id("init_declaration"):
      BindFunction(node, kConstructor, node["name"]);
      break;
    case Id("deinit_declaration"):
      BindFunction(node, "deinit", {});
      break;
    case Id("subscript_declaration"):
      BindFunction(node, "subscript", {});
      break;
    case Id("property_declaration"):
    case Id("protocol_property_declaration"):
      BindProperties(node);
      break;
    case Id("enum_entry"):
      BindCases(node);
      break;
    case Id("typealias_declaration"):
    case Id("associatedtype_declaration"):
      BindAlias(node);
      break;
    case Id("import_declaration"):
    case Id("operator_declaration"):
    case Id("precedence_group_declaration"):
      break;
    default:
      return false;
  }
  return true;
}

// `A.B<C>.D`, as the type itself.
ExprId SwiftBinder::NamedType(Node node) {
  ExprId type = kUnknown;
  for (const Node part : node.Children()) {
    if (part.Is("type_arguments")) {
      const Exprs arguments = Types(SwiftTypesIn(part));
      type = out_.exprs[type].name == "Optional" && arguments.size() == 1
                 ? TypeOf(arguments.front())
                 : Apply(type, arguments);
    } else if (part == node.FirstChild()) {
      type = part.text() == "Self" ? BindName(part) : Name(part, space::kType);
    } else {
      type = IsOneOf(part.text(), {"Type", "Protocol"}) ? TypeOf(type)
                                                        : Member(type, part, space::kType);
    }
  }
  return type;
}

// One with labels is a type without a name.
ExprId SwiftBinder::TupleOf(const Nodes& labels, const Exprs& items) {
  if (items.size() == 1) return items.front();
  if (std::ranges::none_of(labels, [](Node label) { return static_cast<bool>(label); }))
    return Tuple(items);
  const auto inside = Enter(Scope::Kind::kType);
  scope().structural = true;
  for (size_t i = 0; i < items.size(); ++i) {
    Declare(Kind::kVariable, Keep(std::to_string(i)), kNowhere).type = items[i];
    if (labels[i]) Declare(Kind::kVariable, labels[i]).type = items[i];
  }
  return Object(scope_);
}

ExprId SwiftBinder::LowerType(Node node) {
  switch (node.type()) {
    case Id("user_type"):
      return InstanceOf(NamedType(node));
    case Id("array_type"):
      return Builtin("Array", Types(SwiftTypesIn(node)));
    case Id("dictionary_type"):
      return Builtin("Dictionary", Types(SwiftTypesIn(node)));
    case Id("metatype"):
      return TypeOf(Type(LastTypeIn(node)));
    case Id("protocol_composition_type"):
      return Either(Types(SwiftTypesIn(node)));
    case Id("tuple_type"): {
      Nodes labels;
      Exprs items;
      for (const Node item : node.Children()) {
        labels.push_back(item.ChildOfType("simple_identifier"));
        items.push_back(Type(LastTypeIn(item)));
      }
      return TupleOf(labels, items);
    }
    case Id("function_type"): {
      InFunction function(*this);
      const Node list = node.FirstChild();
      for (const Node item : list.Is("tuple_type") ? list.Children() : Nodes{list}) {
        Ignore(item.ChildOfType("simple_identifier"));
        function->parameters.push_back({.type = Type(item == list ? list : LastTypeIn(item))});
      }
      function->result = Type(LastTypeIn(node));
      return function.expr();
    }
    default:
      return Type(LastTypeIn(node));
  }
}

}  // namespace tandem::binding
