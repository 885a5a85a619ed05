// JavaScript, TypeScript and TSX, whose grammars name their nodes alike.
#include "index/syntax/languages/script.h"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();

namespace tandem::syntax {
namespace script {
namespace {

bool IsFunction(Node value) {
  return value.Is("arrow_function") || value.Is("function_expression") ||
         value.Is("generator_function");
}

// The function that `value` is, perhaps inside wrappers: `memo(forwardRef(() => ...))`.
Node FunctionIn(Node value) {
  while (value.Is("call_expression")) {
    const Node callee = value["function"];
    const Node name = callee.Is("member_expression") ? callee["property"] : callee;
    if (!IsFunctionWrapper(name.text())) break;
    value = Unwrapped(value["arguments"].FirstChild());
  }
  return IsFunction(value) ? value : Node();
}

// `T` in `: T`.
ByteRange Annotation(Node annotation) {
  return annotation ? ByteRange{annotation.FirstChild().begin(), annotation.end()} : ByteRange();
}

ByteRange WithoutDecorators(ByteRange extent, const Tokens& tokens) {
  if (tokens.text[extent.begin] != '@') return extent;
  size_t i = tokens.IndexAt(extent.begin);
  while (tokens.Is(i, '@')) {
    for (i = tokens.Skip(i + 1); tokens.Is(i, '.');) i += 2;
    if (tokens.Is(i, '(')) i = tokens.Skip(i);
  }
  return {std::clamp(tokens[i].begin, extent.begin, extent.end), extent.end};
}

Definition Named(SymbolKind kind, Node name, Node node, const Scope& scope,
                 const OutlineBuilder& out) {
  const std::string_view access =
      scope.in_type() ? node.ChildOfType("accessibility_modifier").text() : "";
  Definition definition = {.kind = kind,
                           .exported = scope.exported,
                           .name = name.Is("string") ? Unquoted(name.range()) : name.range(),
                           .extent = scope.ExtentOf(node)};
  if (access == "protected") definition.visibility = Visibility::kProtected;
  if (access == "private" || name.Is("private_property_identifier")) {
    definition.visibility = Visibility::kPrivate;
  }
  if (!definition.extent.empty()) {
    definition.signature = WithoutDecorators(definition.extent, out.tokens());
  }
  return definition;
}

void VisitMembers(Node body, Scope scope, OutlineBuilder& out) {
  // In TypeScript's grammar a method's decorators are its siblings.
  ByteRange decorator;
  for (const Node member : body.Children()) {
    if (member.Is("decorator")) {
      if (decorator.empty()) decorator = member.range();
      continue;
    }
    scope.wrapper = decorator.empty() ? ByteRange() : ByteRange{decorator.begin, member.end()};
    decorator = {};
    out.Visit(member, scope);
  }
}

// An object that a function returns or names has methods; one passed to a call has callbacks.
void VisitResult(Node value, Scope scope, OutlineBuilder& out) {
  scope = scope.Local();
  if (Unwrapped(value).Is("object")) scope.place = Scope::Place::kType;
  out.Visit(value, scope);
}

void AddFunction(Definition definition, Node function, const Scope& scope, OutlineBuilder& out) {
  const Node body = function["body"];
  const Node parameters = function["parameters"];
  const bool is_member = scope.in_type() || !definition.owner.empty();
  definition.kind = is_member ? SymbolKind::kMethod : SymbolKind::kFunction;
  definition.signature = OutlineBuilder::UpTo(definition.signature, body);
  definition.parameters = (parameters ? parameters : function["parameter"]).range();
  definition.type = Annotation(function["return_type"]);
  VisitResult(body, out.Add(definition, scope), out);
  if (definition.name.In(out.tokens().text) != "constructor" || !body || !scope.in_type()) return;
  const Scope type = {.parent = scope.parent, .place = Scope::Place::kType};
  for (const Node parameter : parameters.Children()) {
    if (!parameter.ChildOfType("accessibility_modifier") && !parameter.HasToken("readonly"))
      continue;
    Definition property = Named(SymbolKind::kProperty, parameter["pattern"], parameter, type, out);
    property.type = Annotation(parameter["type"]);
    out.Add(property, type);
  }
}

void AddType(Definition definition, Node type, const Scope& scope, OutlineBuilder& out) {
  const Node body = type["body"];
  definition.signature = OutlineBuilder::UpTo(definition.signature, body);
  const Scope inside = out.Add(definition, scope);
  if (definition.kind != SymbolKind::kEnum) return VisitMembers(body, inside, out);
  for (const Node member : body.Children()) {
    const Node name = member.Is("enum_assignment") ? member["name"] : member;
    out.Add(Named(SymbolKind::kEnumMember, name, member, inside, out), inside);
  }
}

// Adds `definition` as a function or a class, if `value` is one.
bool AddCallable(Definition definition, Node value, const Scope& scope, OutlineBuilder& out) {
  if (const Node function = FunctionIn(value)) {
    AddFunction(definition, function, scope, out);
  } else if (value.Is("class")) {
    definition.kind = SymbolKind::kClass;
    AddType(definition, value, scope, out);
  } else {
    return false;
  }
  return true;
}

void AddValue(Definition definition, Node value, const Scope& scope, OutlineBuilder& out) {
  if (AddCallable(definition, Unwrapped(value), scope, out)) return;
  definition.signature = out.WithShortValue(definition.signature, value.range());
  out.Visit(value, out.Add(definition, scope));
}

void AddPattern(Definition definition, Node pattern, const Scope& scope, OutlineBuilder& out) {
  for (std::vector<Node> parts = {pattern}; !parts.empty();) {
    const Node part = parts.back();
    parts.pop_back();
    if (part.Is("identifier") || part.Is("shorthand_property_identifier_pattern")) {
      definition.name = part.range();
      out.Add(definition, scope);
    } else if (const Node target = part.Is("pair_pattern") ? part["value"] : part["left"]) {
      parts.push_back(target);
    } else {
      std::ranges::copy(part.Children(), std::back_inserter(parts));
    }
  }
}

void AddVariables(Node node, const Scope& outer, OutlineBuilder& out) {
  const SymbolKind kind = node.HasToken("const") ? SymbolKind::kConstant : SymbolKind::kVariable;
  const std::vector<Node> declarators = node.Children();
  Scope scope = outer;
  scope.wrapper = declarators.size() == 1 ? outer.ExtentOf(node) : ByteRange();
  for (const Node declarator : declarators) {
    const Node name = declarator["name"];
    const Node value = declarator["value"];
    if (AddRequired(name, Unwrapped(value), outer.ExtentOf(node), out)) continue;
    Definition variable = Named(kind, name, declarator, scope, out);
    variable.type = Annotation(declarator["type"]);
    if (!name.Is("identifier")) {
      variable.signature = out.WithShortValue(variable.signature, value.range());
      if (!scope.is_local()) AddPattern(variable, name, scope, out);
      out.Visit(value, scope.Local());
    } else if (!scope.is_local()) {
      AddValue(variable, value, scope, out);
    } else if (!AddCallable(variable, Unwrapped(value), scope, out)) {
      VisitResult(value, scope, out);
    }
  }
}

void VisitObject(Node object, ByteRange owner, Scope scope, OutlineBuilder& out) {
  scope.wrapper = {};
  for (const Node member : object.Children()) {
    const bool is_method = member.Is("method_definition");
    const Node value = is_method ? Node() : Unwrapped(member["value"]);
    if (scope.exported && (value.Is("identifier") || member.Is("shorthand_property_identifier"))) {
      out.ExportByName((value ? value : member).text());
    }
    if (!scope.is_local() && (is_method || value)) {
      Definition method = Named(SymbolKind::kMethod, is_method ? member["name"] : member["key"],
                                member, scope, out);
      method.owner = owner;
      method.exported &= owner.empty();
      if (is_method) AddFunction(method, member, scope, out);
      if (is_method || AddCallable(method, value, scope, out)) continue;
    }
    if (is_method) {
      VisitResult(member["body"], scope, out);
    } else {
      out.Visit(
          value ? value : member,
          {.parent = scope.parent, .place = scope.is_local() ? scope.place : Scope::Place::kType});
    }
  }
}

// What is given to `module.exports` or `export default`.
void VisitExported(Node value, Scope scope, OutlineBuilder& out) {
  scope.exported = true;
  if (value.Is("identifier")) out.ExportByName(value.text());
  const Node named = value.Is("class") ? value : FunctionIn(value);
  if (named["name"] || value.Is("object")) return out.Visit(named ? named : value, scope);
  out.Visit(value, {.parent = scope.parent, .place = scope.place});
}

// `A` in `A.prototype`.
Node PrototypeOwner(Node node) {
  return node.Is("member_expression") && node["property"].text() == "prototype" ? node["object"]
                                                                                : Node();
}

void VisitAssignment(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node target = node["left"];
  const Node value = Unwrapped(node["right"]);
  if (!target.Is("member_expression")) return out.Visit(value, scope.Local());
  const Node object = target["object"];
  if (target.text() == "module.exports") {
    const bool is_forwarded = AddRequired({}, value, scope.ExtentOf(node), out);
    if (!is_forwarded) VisitExported(value, scope.WrappedIn(node.range()), out);
    return;
  }
  if (const Node owner = PrototypeOwner(target); owner && value.Is("object")) {
    return VisitObject(value, owner.range(), {.parent = scope.parent}, out);
  }
  Definition definition = Named(SymbolKind::kVariable, target["property"], node, scope, out);
  if (IsOneOf(object.text(), {"exports", "module.exports"})) {
    definition.exported = true;
    if (value.Is("identifier")) out.ExportByName(value.text());
    // Compilers announce each export with `exports.a = exports.b = void 0`.
    if (value.text() == target["property"].text() || value.text().ends_with("void 0")) return;
    return AddValue(definition, node["right"], {.parent = scope.parent}, out);
  }
  const Node owner = PrototypeOwner(object);
  definition.owner = object.Is("this") ? ByteRange() : (owner ? owner : object).range();
  const bool is_defining =
      owner || object.Is("this") ||
      (scope.in_module() && (object.Is("identifier") || object.Is("member_expression")));
  const Scope type = {.parent = scope.parent, .place = Scope::Place::kType};
  if (!is_defining || !AddCallable(definition, value, type, out)) out.Visit(value, scope.Local());
}

void AddAlias(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition alias = Named(SymbolKind::kType, node["name"], node, scope, out);
  alias.signature = out.WithShortValue(alias.signature, node["value"].range());
  const Scope inside = out.Add(alias, scope);
  for (std::vector<Node> types = {node["value"]}; !types.empty();) {
    const Node type = types.back();
    types.pop_back();
    if (type.Is("object_type")) VisitMembers(type, inside, out);
    if (type.Is("intersection_type")) std::ranges::copy(type.Children(), std::back_inserter(types));
  }
}

void AddNamespace(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node name = node["name"];
  const bool is_dotted = name.Is("nested_identifier");
  Definition definition =
      Named(SymbolKind::kNamespace, is_dotted ? name["property"] : name, node, scope, out);
  if (is_dotted) definition.owner = name["object"].range();
  AddType(definition, node, scope, out);
}

void VisitWrapper(Node node, Scope scope, OutlineBuilder& out) {
  scope = scope.WrappedIn(node.range());
  if (node.Is("export_statement")) {
    AddExports(node, out);
    scope.exported = true;
    if (const Node value = node["value"]) return VisitExported(Unwrapped(value), scope, out);
    return out.Visit(node["declaration"], scope);
  }
  const Node inner = node.FirstChild();
  const bool is_declare_global = inner.Is("statement_block");
  if (is_declare_global) return out.VisitChildren(inner, scope);
  out.Visit(inner, scope);
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  const auto named = [&](SymbolKind kind) { return Named(kind, node["name"], node, scope, out); };
  switch (node.type()) {
    case Id("import_statement"):
      return AddImports(node, out);
    case Id("export_statement"):
    case Id("ambient_declaration"):
    case Id("expression_statement"):
      return VisitWrapper(node, scope, out);
    case Id("function_declaration"):
    case Id("generator_function_declaration"):
    case Id("method_definition"):
    case Id("abstract_method_signature"):
      return AddFunction(named(SymbolKind::kFunction), node, scope, out);
    case Id("function_expression"):
    case Id("generator_function"):
    case Id("arrow_function"):
      if (!node["name"]) return VisitResult(node["body"], scope, out);
      return AddFunction(named(SymbolKind::kFunction), node, scope.exported ? scope : scope.Local(),
                         out);
    case Id("function_signature"):
    case Id("method_signature"): {
      Definition signature = named(SymbolKind::kFunction);
      signature.declaration_only = !scope.in_type() || out.KindOf(scope) == SymbolKind::kClass;
      return AddFunction(signature, node, scope, out);
    }
    case Id("class_declaration"):
    case Id("abstract_class_declaration"):
    case Id("class"):
      return AddType(named(SymbolKind::kClass), node, scope, out);
    case Id("interface_declaration"):
      return AddType(named(SymbolKind::kInterface), node, scope, out);
    case Id("enum_declaration"):
      return AddType(named(SymbolKind::kEnum), node, scope, out);
    case Id("type_alias_declaration"):
      return AddAlias(node, scope, out);
    case Id("internal_module"):
    case Id("module"):
      return AddNamespace(node, scope, out);
    case Id("field_definition"):
    case Id("public_field_definition"):
    case Id("property_signature"): {
      const Node name = node.Is("field_definition") ? node["property"] : node["name"];
      Definition property = Named(SymbolKind::kProperty, name, node, scope, out);
      property.type = Annotation(node["type"]);
      return AddValue(property, node["value"], scope, out);
    }
    case Id("lexical_declaration"):
    case Id("variable_declaration"):
      return AddVariables(node, scope, out);
    case Id("assignment_expression"):
      return VisitAssignment(node, scope, out);
    case Id("object"):
      return VisitObject(node, {}, scope, out);
    case Id("return_statement"):
      return VisitResult(node.FirstChild(), scope, out);
    case Id("call_expression"):
      if (!AddRequired({}, node, scope.ExtentOf(node), out)) out.VisitChildren(node, scope);
      return;
    case Id("statement_block"):
    case Id("for_statement"):
    case Id("switch_body"):
    case Id("jsx_expression"):
      return out.VisitChildren(node, scope.Local());
    case Id("object_type"):  // An anonymous type's members are not definitions.
      return;
    default:
      return out.VisitChildren(node, scope);
  }
}

bool CanJudge(const Tokens& /*tokens*/) { return true; }

constexpr Introducer kIntroducers[] = {{"function", SymbolKind::kFunction},
                                       {"class", SymbolKind::kClass},
                                       {"interface", SymbolKind::kInterface},
                                       {"enum", SymbolKind::kEnum}};

constexpr LanguageUnit Dialect(Language language, std::string_view extensions,
                               const TSLanguage* (*grammar)()) {
  const bool is_typed = language != Language::kJavaScript;
  return {.language = language,
          .name = is_typed ? "typescript" : "javascript",
          .extensions = extensions,
          .grammar = grammar,
          .lexical_rules = {.quoting = Quoting::kScript,
                            .hash_names = true,
                            .jsx = language != Language::kTypeScript},
          .abridge = Abridge,
          .visit = Visit,
          .introducers = kIntroducers,
          .can_judge = is_typed ? nullptr : CanJudge};
}

}  // namespace
}  // namespace script

extern constexpr LanguageUnit kJavaScriptUnit =
    script::Dialect(Language::kJavaScript, ".js .jsx .mjs .cjs ", tree_sitter_javascript);
extern constexpr LanguageUnit kTypeScriptUnit =
    script::Dialect(Language::kTypeScript, ".ts .mts .cts ", tree_sitter_typescript);
extern constexpr LanguageUnit kTsxUnit = script::Dialect(Language::kTsx, ".tsx ", tree_sitter_tsx);

}  // namespace tandem::syntax
