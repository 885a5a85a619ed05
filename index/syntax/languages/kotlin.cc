#include "index/syntax/language_unit.h"
#include "index/syntax/languages/member_skim.h"

extern "C" const TSLanguage* tree_sitter_kotlin();

namespace tandem::syntax {
namespace {

constexpr std::string_view kModifierWords[] = {
    "public",   "protected", "private", "internal", "abstract", "final",      "open",
    "override", "enum",      "sealed",  "data",     "inner",    "annotation", "value",
    "const",    "lateinit",  "inline",  "suspend",  "operator", "infix",      "tailrec",
    "external", "expect",    "actual",  "vararg",   "companion"};

bool StartsType(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i), {"class", "interface", "object"}) &&
         !tokens.Is(i - 1, Token::kScope);
}

bool StartsLocal(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i), {"fun", "typealias"});
}

// An `object` or a `fun` without a name is an expression.
bool StartsDeclaration(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (word == "object") return tokens.IsWord(i + 1) || tokens.Word(i - 1) == "companion";
  if (word == "fun") return !tokens.Is(i + 1, '(') || tokens.IsAny(tokens.Skip(i + 1), ".?");
  if (word == "init") return tokens.Is(i + 1, '{');
  if (word == "constructor") return tokens.Is(i + 1, '(');
  return IsOneOf(word, {"class", "interface", "val", "var", "typealias"});
}

constexpr MemberRules kRules = {.modifiers = {kModifierWords},
                                .starts_type = StartsType,
                                .starts_local = StartsLocal,
                                .starts_declaration = StartsDeclaration};

Modifiers ModifiersOf(Node node, const OutlineBuilder& out) {
  return {kRules.modifiers, out.tokens(), node};
}

Definition Declared(SymbolKind kind, ByteRange name, Node node, Node body,
                    const OutlineBuilder& out) {
  return ModifiersOf(node, out).Declare(kind, name, node, body, Visibility::kPublic, out);
}

bool IsType(Node node) {
  return node.Is("user_type") || node.Is("nullable_type") || node.Is("function_type") ||
         node.Is("non_nullable_type") || node.Is("parenthesized_type");
}

// The first type among the children of `node` that lies within `span`.
Node TypeIn(Node node, ByteRange span) {
  for (const Node child : node.Children()) {
    if (IsType(child) && child.begin() >= span.begin && child.end() <= span.end) return child;
  }
  return {};
}

// What an extension extends, if that has a name.
ByteRange ReceiverOf(Node node, ByteRange name) {
  Node type = TypeIn(node, {node.begin(), name.begin});
  if (type.Is("nullable_type")) type = type.FirstChild();
  return type.Is("user_type") ? type.range() : ByteRange();
}

// A companion without a name of its own goes by that word.
ByteRange NameOfType(Node node, const OutlineBuilder& out) {
  if (node.Is("enum_entry")) return node.ChildOfType("identifier").range();
  if (node["name"] || !node.Is("companion_object")) return node["name"].range();
  return out.tokens()[ModifiersOf(node, out).end() - 1].range();
}

void AddType(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  const Node parameters = node.ChildOfType("primary_constructor").ChildOfType("class_parameters");
  Node body = node.ChildOfType("class_body");
  if (!body) body = node.ChildOfType("enum_class_body");
  Definition type = Declared(kind, NameOfType(node, out), node, body, out);
  type.parameters = parameters.range();
  const Scope inside = out.Add(type, scope);
  out.VisitChildren(parameters, inside);
  out.Visit(node.ChildOfType("delegation_specifiers"), inside.Local());
  out.Visit(node.ChildOfType("value_arguments"), inside.Local());
  out.VisitChildren(body, inside);
}

void AddFunction(Node node, const Scope& scope, OutlineBuilder& out) {
  const bool is_constructor = node.Is("secondary_constructor");
  const ByteRange name =
      is_constructor ? out.tokens()[ModifiersOf(node, out).end()].range() : node["name"].range();
  const Node body = is_constructor ? node.ChildOfType("block") : node.ChildOfType("function_body");
  const Node parameters = node.ChildOfType("function_value_parameters");
  Definition function = Declared(scope.in_type() ? SymbolKind::kMethod : SymbolKind::kFunction,
                                 name, node, body, out);
  function.owner = ReceiverOf(node, name);
  function.parameters = parameters.range();
  function.type = TypeIn(node, {name.end, node.end()}).range();
  if (is_constructor && parameters) function.signature.end = parameters.end();
  const Scope inside = out.Add(function, scope);
  out.Visit(node.ChildOfType("constructor_delegation_call"), inside);
  out.Visit(parameters, inside);
  out.Visit(body, inside);
}

// `variable` holds the name and the type. In a primary constructor it is `node` itself.
void AddProperty(Node node, Node variable, const Scope& scope, OutlineBuilder& out) {
  const bool is_constant =
      ModifiersOf(node, out).Has("const") || (!scope.in_type() && node.HasToken("val"));
  const SymbolKind kind = is_constant       ? SymbolKind::kConstant
                          : scope.in_type() ? SymbolKind::kProperty
                                            : SymbolKind::kVariable;
  const ByteRange name = variable.ChildOfType("identifier").range();
  Definition property = Declared(kind, name, node, {}, out);
  property.owner = ReceiverOf(node, name);
  property.type = TypeIn(variable, variable.range()).range();
  property.signature.end = std::max({property.signature.begin, name.end, property.type.end});
  const std::vector<Node> parts = node.Children();
  const auto value = std::ranges::find_if(
      parts, [&](Node part) { return part.begin() >= property.signature.end; });
  if (value != parts.end() && node.HasToken("=")) {
    property.signature = out.WithShortValue(property.signature, value->range());
  }
  const Scope inside = out.Add(property, scope).Local();
  for (const Node part : std::span(value, parts.end())) out.Visit(part, inside);
}

void AddAlias(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition alias = Declared(SymbolKind::kType, node["type"].range(), node, {}, out);
  alias.type = TypeIn(node, node.range()).range();
  out.Add(alias, scope);
}

void AddImport(Node node, OutlineBuilder& out) {
  Import import = ImportOfPath(node.range(), out.tokens(), out.tokens().IndexAt(node.begin()) + 1);
  import.alias = BareName(node.ChildOfType("identifier").range(), out.tokens().text);
  out.Add(import);
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("package_header"):
      return out.SetPackage(node.FirstChild().range());
    case Id("import"):
      return AddImport(node, out);
    case Id("class_declaration"):
      return AddType(node.HasToken("interface")           ? SymbolKind::kInterface
                     : ModifiersOf(node, out).Has("enum") ? SymbolKind::kEnum
                                                          : SymbolKind::kClass,
                     node, scope, out);
    case Id("object_declaration"):
    case Id("companion_object"):
      return AddType(SymbolKind::kClass, node, scope, out);
    case Id("enum_entry"):
      return AddType(SymbolKind::kEnumMember, node, scope, out);
    case Id("function_declaration"):
    case Id("secondary_constructor"):
      return AddFunction(node, scope, out);
    case Id("class_parameter"):
      if (!node.HasToken("val") && !node.HasToken("var"))
        return out.VisitChildren(node, scope.Local());
      return AddProperty(node, node, scope, out);
    case Id("property_declaration"):
      if (scope.is_local()) return out.VisitChildren(node, scope);
      return AddProperty(node, node.ChildOfType("variable_declaration"), scope, out);
    case Id("type_alias"):
      return AddAlias(node, scope, out);
    case Id("class_body"):  // Of an object expression, whose members go under what it stands in.
      return out.VisitChildren(node, {.parent = scope.parent, .place = Scope::Place::kType});
    case Id("source_file"):
    case Id("ERROR"):
      return out.VisitChildren(node, scope);
    default:
      return out.VisitChildren(node, scope.Local());
  }
}

void Abridge(Abridgement& out, ParseDepth depth) {
  // The grammar takes only one of the file's annotations to a line.
  const Tokens& tokens = out.tokens();
  for (size_t i = 0; tokens.Is(i, '@') && tokens.Word(i + 1) == "file";) {
    const size_t first = i;
    for (++i; !tokens[i].starts_line && !tokens.Is(i, '@');) i = tokens.Skip(i);
    out.Drop(first, i);
  }
  AbridgeMembers(kRules, out, depth);
}

constexpr Introducer kIntroducers[] = {{"fun", SymbolKind::kFunction},
                                       {"class", SymbolKind::kClass},
                                       {"object", SymbolKind::kClass},
                                       {"interface", SymbolKind::kInterface}};

}  // namespace

extern constexpr LanguageUnit kKotlinUnit = {
    .language = Language::kKotlin,
    .name = "kotlin",
    .title = "Kotlin",
    .extensions = ".kt .kts ",
    .grammar = tree_sitter_kotlin,
    .lexical_rules = {.quoting = Quoting::kKotlin, .nested_comments = true},
    .abridge = Abridge,
    .visit = Visit,
    .introducers = kIntroducers,
};

}  // namespace tandem::syntax
