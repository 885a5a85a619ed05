// Items and types.
#include "index/binding/languages/rust.h"

#include "protocol/base/strings.h"

namespace tandem::binding {
namespace {

// These bounds bring no members.
bool IsMarker(Node bound) {
  return bound.Is("lifetime") || bound.Is("removed_trait_bound") || bound.Is("use_bounds") ||
         IsOneOf(bound.text(), {"Send", "Sync", "Sized", "Copy", "Unpin"});
}

// The grammar takes a constant among type arguments for a type.
bool MayBeConstant(Node name) { return std::ranges::none_of(name.text(), IsLower); }

// `Bag` in `&mut store::Bag<T>`.
std::string_view NameOfType(Node type) {
  while (type["type"]) type = type["type"];
  if (type.Is("scoped_type_identifier")) type = type["name"];
  return type.Is("type_identifier") ? type.text() : "";
}

}  // namespace

Declaration& RustBinder::DeclareItem(Kind kind, Node item, Spaces spaces) {
  Declaration& declaration = Declare(kind, item["name"], spaces);
  Publish(item, declaration);
  return declaration;
}

std::vector<std::string_view> RustBinder::BindGenerics(Node item) {
  absl::flat_hash_map<std::string_view, Exprs> bounds;
  for (const Node predicate : item.ChildOfType("where_clause").Children()) {
    Node left = predicate["left"];
    if (left.Is("higher_ranked_trait_bound")) left = left["type"];
    Type(left);
    std::ranges::copy(Bounds(predicate["bounds"]), std::back_inserter(bounds[left.text()]));
  }
  std::vector<std::string_view> names;
  for (const Node parameter : item["type_parameters"].Children()) {
    if (parameter.Is("const_parameter")) {
      Declare(Kind::kVariable, parameter["name"]).type = Type(parameter["type"]);
    } else if (parameter.Is("type_parameter")) {
      Exprs all = Bounds(parameter["bounds"]);
      std::ranges::copy(bounds[parameter["name"].text()], std::back_inserter(all));
      Declare(Kind::kTypeParameter, parameter["name"], space::kType).type = EitherOrUnknown(all);
      Type(parameter["default_type"]);
    } else {
      continue;
    }
    names.push_back(parameter["name"].text());
  }
  return names;
}

ExprId RustBinder::BindFunction(Node node) {
  InFunction function(*this);
  function->type_parameters = BindGenerics(node);
  for (const Node parameter : node["parameters"].Children()) {
    if (parameter.Is("attribute_item") || parameter.Is("variadic_parameter")) continue;
    if (parameter.Is("self_parameter") || parameter["pattern"].Is("self")) {
      Type(parameter["type"]);
      Declare(Kind::kVariable, "self", kNowhere).type =
          InstanceOf(Name("Self", kNowhere, space::kType));
      continue;
    }
    const Node written = parameter.Is("parameter") ? parameter["type"] : parameter;
    ExprId type = Type(written);
    // Given `F: Fn(A) -> B`, a call must infer `B` rather than `F`.
    for (const Declaration* generic : out_.Find(scope_, written.text())) {
      if (out_.exprs[generic->type].op == Op::kFunction) type = generic->type;
    }
    Pattern(parameter["pattern"], type);
    function->parameters.push_back({.type = type});
  }
  function->result = function.expected = Type(node["return_type"]);
  Bind(node["body"], function.expected);
  return function.expr();
}

ExprId RustBinder::BindFields(Node list, ExprId type) {
  if (!list.Is("ordered_field_declaration_list")) {
    for (const Node field : list.Children()) {
      if (field.Is("attribute_item")) BindAttribute(field);
      if (!field.Is("field_declaration")) continue;
      Declare(Kind::kVariable, field["name"], kField).type = Type(field["type"]);
    }
    return kUnknown;
  }
  const Exprs fields = Types(list.All("type"));
  for (size_t i = 0; i < fields.size(); ++i) {
    Declare(Kind::kVariable, Keep(std::to_string(i)), kNowhere, kField).type = fields[i];
  }
  InFunction constructor(*this);
  for (const ExprId field : fields) constructor->parameters.push_back({.type = field});
  constructor->result = type;
  return constructor.expr();
}

void RustBinder::BindVariant(Node node, ExprId type) {
  const Node fields = node["body"];
  Bind(node["value"]);
  if (!fields) {
    Declare(Kind::kVariable, node["name"], space::kValue).type = type;
  } else if (fields.Is("ordered_field_declaration_list")) {
    Declaration& variant = Declare(Kind::kFunction, node["name"], space::kValue);
    const auto inside = Enter(Scope::Kind::kBlock);
    variant.value = BindFields(fields, type);
  } else {
    const auto inside =
        Enter(AddBody(Declare(Kind::kType, node["name"], space::kType), Scope::Kind::kType));
    scope().bases.push_back(type);
    BindFields(fields, type);
  }
}

// A struct, a union, an enum or a trait.
void RustBinder::BindNominal(Node node) {
  const Node body = node["body"];
  const bool is_value = node.Is("struct_item") && !body.Is("field_declaration_list");
  Declaration& declared =
      DeclareItem(Kind::kType, node, is_value ? space::kType | space::kValue : space::kType);
  const auto around = Enter(Scope::Kind::kBlock);
  Declaration& self = Declare(Kind::kAlias, "Self", kNowhere);
  const std::vector<std::string_view> names = BindGenerics(node);
  Exprs parameters;
  parameters.reserve(names.size());
  for (const std::string_view name : names) parameters.push_back(InstanceOf(Name(name, kNowhere)));

  const auto inside = Enter(AddBody(declared, Scope::Kind::kType));
  scope().type_parameters = names;
  if (node.Is("trait_item")) {
    self.type = Self(scope_);
    scope().is_contract = true;
    scope().bases = Bounds(node["bounds"]);
    BindChildren(body);
    return;
  }
  self.type = InstanceOf(Apply(TypeOf(Object(scope_)), parameters));
  if (node.Is("enum_item")) {
    for (const Node variant : body.Children()) {
      variant.Is("enum_variant") ? BindVariant(variant, self.type) : BindAttribute(variant);
    }
  } else if (const ExprId constructor = BindFields(body, self.type); constructor != kUnknown) {
    Declare(Kind::kFunction, kConstructor, kNowhere).value = constructor;
  }
}

void RustBinder::BindImpl(Node node) {
  const auto around = Enter(Scope::Kind::kBlock);
  BindGenerics(node);
  const ExprId type = Type(node["type"]);
  Declare(Kind::kAlias, "Self", kNowhere).type = type;
  const Node trait = node["trait"];
  const ExprId generic = Path(trait.Is("generic_type") ? trait["type"] : trait, space::kType);
  Exprs arguments = TypeArguments(trait["type_arguments"]);

  const auto inside = Enter(NewExtension(type));
  scope().name = NameOfType(node["type"]);
  ExprId target = kUnknown;
  for (const Node item : node["body"].Children()) {
    Bind(item);
    if (!item.Is("type_item")) continue;
    for (const Declaration* alias : out_.Find(scope_, item["name"].text())) {
      arguments.push_back(Add({.op = Op::kNamed, .operand = alias->type, .name = alias->name}));
      target = alias->type;
    }
  }
  if (trait && !node.HasToken("!")) scope().bases.push_back(InstanceOf(Apply(generic, arguments)));
  if (NameOfType(trait) == "Deref") scope().bases.push_back(target);
}

void RustBinder::BindAlias(Node node) {
  Declaration& alias = DeclareItem(Kind::kAlias, node, space::kType);
  const auto inside = Enter(AddBody(alias, Scope::Kind::kBlock));
  scope().type_parameters = BindGenerics(node);
  alias.type = Type(node["type"]);
}

bool RustBinder::BindItem(Node node) {
  switch (node.type()) {
    case Id("function_item"):
    case Id("function_signature_item"): {
      Declaration& function = DeclareItem(Kind::kFunction, node, space::kValue);
      function.value = BindFunction(node);
      break;
    }
    case Id("struct_item"):
    case Id("union_item"):
    case Id("enum_item"):
    case Id("trait_item"):
      BindNominal(node);
      break;
    case Id("impl_item"):
      BindImpl(node);
      break;
    case Id("type_item"):
      BindAlias(node);
      break;
    case Id("associated_type"): {
      // Each `impl` passes it to the trait by name.
      const Exprs bounds = Bounds(node["bounds"]);
      Declare(Kind::kTypeParameter, node["name"], space::kType).type = EitherOrUnknown(bounds);
      break;
    }
    case Id("const_item"):
    case Id("static_item"): {
      Declaration& constant = DeclareItem(Kind::kVariable, node, space::kValue);
      constant.type = Type(node["type"]);
      Bind(node["value"], constant.type);
      break;
    }
    case Id("macro_definition"):
      macros_.push_back(&Declare(Kind::kVariable, node["name"], space::kMacro));
      if (scope().kind != Scope::Kind::kNamespace) macros_.pop_back();
      break;
    case Id("mod_item"):
      BindModule(node);
      break;
    case Id("use_declaration"):
      BindUse(node);
      break;
    case Id("extern_crate_declaration"): {
      const std::string_view crate = node["name"].text();
      Import(node, node["alias"] ? node["alias"] : node["name"],
             Module(crate == "self" ? "crate" : crate));
      break;
    }
    case Id("foreign_mod_item"):
      BindChildren(node["body"]);
      break;
    case Id("attribute_item"):
    case Id("inner_attribute_item"):
      BindAttribute(node);
      break;
    default:
      return false;
  }
  return true;
}

Binder::Exprs RustBinder::Bounds(Node list) {
  std::vector<Node> bounds = list.Children();
  std::erase_if(bounds, [&](Node bound) {
    if (IsMarker(bound)) Type(bound);
    return IsMarker(bound);
  });
  return Types(bounds);
}

Binder::Exprs RustBinder::TypeArguments(Node list) {
  std::vector<Node> arguments = list.Children();
  std::erase_if(arguments, [](Node argument) { return argument.Is("lifetime"); });
  return Types(arguments);
}

ExprId RustBinder::LowerType(Node node) {
  switch (node.type()) {
    case Id("type_identifier"):
      return InstanceOf(
          Name(node, MayBeConstant(node) ? space::kType | space::kValue : space::kType));
    case Id("identifier"):
    case Id("scoped_identifier"):
    case Id("scoped_type_identifier"):
      return InstanceOf(Path(node, space::kType));
    case Id("generic_type"):
    case Id("generic_type_with_turbofish"):
      return InstanceOf(
          Apply(Path(node["type"], space::kType), TypeArguments(node["type_arguments"])));
    case Id("type_binding"):
      return Add({.op = Op::kNamed, .operand = Type(node["type"]), .name = node["name"].text()});
    case Id("reference_type"):
    case Id("higher_ranked_trait_bound"):
      return Type(node["type"]);
    case Id("pointer_type"):
      return Builtin("Box", {Type(node["type"])});
    case Id("dynamic_type"):
    case Id("abstract_type"):
      return Type(node["trait"]);
    case Id("bounded_type"):
    case Id("trait_bounds"):
      return Either(Bounds(node));
    case Id("bracketed_type"):
      return Type(node.FirstChild());
    case Id("qualified_type"):
      Type(node["type"]);
      return Type(node["alias"]);
    case Id("array_type"):
      Bind(node["length"]);
      return Builtin("Vec", {Type(node["element"])});
    case Id("tuple_type"): {
      const Exprs items = Types(node.Children());
      return items.size() == 1 && !node.HasToken(",") ? items.front() : Tuple(items);
    }
    case Id("function_type"):
      Ignore(node["trait"]);
      return BindFunction(node);
    case Id("primitive_type"):
      return node.text() == "str" ? Builtin("String") : Plain();
    case Id("unit_type"):
      return Plain();
    case Id("never_type"):
      return Nothing();
    default:
      Bind(node);
      return kUnknown;
  }
}

}  // namespace tandem::binding
