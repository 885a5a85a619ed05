#include "index/syntax/language_unit.h"
#include "index/syntax/languages/c_preprocessor.h"
#include "index/syntax/languages/member_skim.h"

extern "C" const TSLanguage* tree_sitter_c_sharp();

namespace tandem::syntax {
namespace {

constexpr std::string_view kModifierWords[] = {
    "public", "protected", "private",  "internal", "file",     "static",  "readonly",
    "const",  "abstract",  "virtual",  "override", "sealed",   "partial", "async",
    "extern", "unsafe",    "volatile", "new",      "required", "ref",     "fixed"};

bool StartsType(const Tokens& tokens, size_t i) {
  const std::string_view word = tokens.Word(i);
  if (word == "extension") return tokens.IsAny(i + 1, "(<") && tokens.IsAny(i - 1, "{};]");
  // The first two are also constraints: `where T : class where U : struct`.
  if (!IsOneOf(word, {"class", "struct", "interface", "enum", "record", "namespace"})) return false;
  return tokens.IsWord(i + 1) && !tokens.IsAny(i - 1, ":,.") &&
         (word != "record" || tokens.IsAny(i + 2, "({<:;"));
}

// A name between a type and parameters, with a body after them.
bool StartsLocalFunction(const Tokens& tokens, size_t i) {
  if (!tokens.IsAny(i + 1, "(<") || !tokens.IsWord(i) || !tokens.IsAny(i - 1, "w>])?*") ||
      IsOneOf(tokens.Word(i),
              {"if", "while", "for", "foreach", "switch", "using", "lock", "when"}) ||
      IsOneOf(tokens.Word(i - 1), {"new", "return", "await"})) {
    return false;
  }
  size_t parameters = i + 1;
  if (tokens.Is(parameters, '<')) {
    for (++parameters; tokens.IsAny(parameters, "w,[");) parameters = tokens.Skip(parameters);
    ++parameters;
  }
  const size_t body = tokens.Skip(parameters);
  return tokens.Is(parameters, '(') && (tokens.IsAny(body, "{F") || tokens.Word(body) == "where" ||
                                        tokens.Word(i - 2) == "extern");
}

constexpr MemberRules kRules = {.modifiers = {kModifierWords, '['},
                                .starts_type = StartsType,
                                .starts_local = StartsLocalFunction};

// What implements an interface by name is as public as the interface.
Definition Declared(SymbolKind kind, ByteRange name, Node node, Node body, const Scope& scope,
                    const OutlineBuilder& out) {
  const bool is_public = (scope.in_module() && kind != SymbolKind::kFunction) ||
                         out.KindOf(scope) == SymbolKind::kInterface ||
                         out.KindOf(scope) == SymbolKind::kEnum ||
                         node.ChildOfType("explicit_interface_specifier");
  return Modifiers(kRules.modifiers, out.tokens(), node)
      .Declare(kind, name, node, body, is_public ? Visibility::kPublic : Visibility::kPrivate, out);
}

// `end` is where the members of a file-scoped namespace end.
Scope AddNamespace(Node node, uint32_t end, const Scope& scope, OutlineBuilder& out) {
  Definition space =
      Declared(SymbolKind::kNamespace, node["name"].range(), node, node["body"], scope, out);
  NameByPath(space.name, out.tokens(), space);
  space.extent.end = end;
  return out.Add(space, scope);
}

void VisitFile(Node file, Scope scope, OutlineBuilder& out) {
  const std::vector<Node> children = file.Children();
  for (const Node child : children) {
    if (child.Is("file_scoped_namespace_declaration")) {
      scope = AddNamespace(child, children.back().end(), scope, out);
    } else {
      out.Visit(child, scope);
    }
  }
}

void AddType(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  const Node parameters = node.ChildOfType("parameter_list");
  Definition type = Declared(kind, node["name"].range(), node, node["body"], scope, out);
  type.parameters = parameters.range();
  type.type = node["type"].range();
  const Scope inside = out.Add(type, scope);
  out.VisitChildren(node["body"], inside);
  if (!node.Is("record_declaration")) return;
  for (const Node parameter : parameters.Children()) {
    Definition property =
        Declared(SymbolKind::kProperty, parameter["name"].range(), parameter, {}, inside, out);
    property.visibility = Visibility::kPublic;
    property.type = parameter["type"].range();
    out.Add(property, inside);
  }
}

// A block of extension members, which is named after the type that it extends.
void AddExtension(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node body = node.ChildOfType("extension_body");
  const ByteRange receiver = node.ChildOfType("receiver_parameter")["type"].range();
  Definition block = Declared(SymbolKind::kImpl, receiver, node, body, scope, out);
  NameByPath(receiver, out.tokens(), block);
  block.owner = {};
  block.visibility = Visibility::kPublic;
  out.VisitChildren(body, out.Add(block, scope));
}

// As it is written, where it is no identifier: `~Pool`, `operator +`, `operator int` or `this`.
ByteRange NameOfMember(Node node, const Tokens& tokens) {
  const ByteRange name = node["name"].range();
  if (node.Is("destructor_declaration") && !name.empty()) {
    return {tokens[tokens.IndexAt(name.begin) - 1].begin, name.end};
  }
  if (node["name"] || !node["parameters"]) return name;
  const size_t last = tokens.IndexAt(node["parameters"].begin()) - 1;
  size_t first = last;
  while (!node.Is("indexer_declaration") && tokens.Word(first) != "operator" &&
         tokens[first].begin > node.begin()) {
    --first;
  }
  return {tokens[first].begin, tokens[last].end};
}

void AddMethod(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node body = node["body"];
  Definition method = Declared(scope.in_type() ? SymbolKind::kMethod : SymbolKind::kFunction,
                               NameOfMember(node, out.tokens()), node, body, scope, out);
  method.declaration_only = !body && Modifiers(kRules.modifiers, out.tokens(), node).Has("partial");
  if (const Node initializer = node.ChildOfType("constructor_initializer")) {
    method.signature = OutlineBuilder::UpTo(method.signature, initializer);
  }
  method.parameters = node["parameters"].range();
  method.type = (node["returns"] ? node["returns"] : node["type"]).range();
  out.Visit(body, out.Add(method, scope));
}

// Properties, indexers and events with accessors.
void AddProperty(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node accessors = node["accessors"];
  Definition property = Declared(SymbolKind::kProperty, NameOfMember(node, out.tokens()), node,
                                 accessors ? accessors : node["value"], scope, out);
  property.parameters = node["parameters"].range();
  property.type = node["type"].range();
  const Scope inside = out.Add(property, scope).Local();
  out.Visit(accessors, inside);
  out.Visit(node["value"], inside);
}

void AddFields(Node node, const Scope& scope, OutlineBuilder& out) {
  const Node variables = node.ChildOfType("variable_declaration");
  const bool is_constant = Modifiers(kRules.modifiers, out.tokens(), node).Has("const");
  const Definition shared = Declared(is_constant ? SymbolKind::kConstant : SymbolKind::kProperty,
                                     variables.range(), node, {}, scope, out);
  for (const Node declarator : variables.Children()) {
    if (!declarator.Is("variable_declarator")) continue;
    const Node value = declarator.HasToken("=") ? declarator.Children().back() : Node();
    Definition field = shared;
    field.name = BareName(declarator["name"].range(), out.tokens().text);
    field.signature = out.WithShortValue({field.signature.begin, declarator.end()}, value.range());
    field.type = variables["type"].range();
    out.Visit(value, out.Add(field, scope).Local());
  }
}

void AddUsing(Node node, OutlineBuilder& out) {
  const std::vector<Node> parts = node.Children();
  if (parts.empty()) return;
  ByteRange source = parts.back().range();
  constexpr std::string_view kGlobal = "global::";
  if (parts.back().text().starts_with(kGlobal)) source.begin += kGlobal.size();
  out.Add(Import{.extent = node.range(),
                 .source = source,
                 .alias = node["name"].range(),
                 .reexported = node.HasToken("global")});
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("compilation_unit"):
      return VisitFile(node, scope, out);
    case Id("using_directive"):
      return AddUsing(node, out);
    case Id("namespace_declaration"):
      return out.VisitChildren(node["body"], AddNamespace(node, node.end(), scope, out));
    case Id("class_declaration"):
    case Id("struct_declaration"):
    case Id("record_declaration"):
      return AddType(node.HasToken("struct") ? SymbolKind::kStruct : SymbolKind::kClass, node,
                     scope, out);
    case Id("interface_declaration"):
      return AddType(SymbolKind::kInterface, node, scope, out);
    case Id("enum_declaration"):
      return AddType(SymbolKind::kEnum, node, scope, out);
    case Id("enum_member_declaration"):
      return AddType(SymbolKind::kEnumMember, node, scope, out);
    case Id("delegate_declaration"):
      return AddType(SymbolKind::kType, node, scope, out);
    case Id("extension_declaration"):
      return AddExtension(node, scope, out);
    case Id("method_declaration"):
    case Id("constructor_declaration"):
    case Id("destructor_declaration"):
    case Id("operator_declaration"):
    case Id("conversion_operator_declaration"):
    case Id("local_function_statement"):
      return AddMethod(node, scope, out);
    case Id("property_declaration"):
    case Id("indexer_declaration"):
    case Id("event_declaration"):
      return AddProperty(node, scope, out);
    case Id("field_declaration"):
    case Id("event_field_declaration"):
      return AddFields(node, scope, out);
    default:
      return out.VisitChildren(node, scope);
  }
}

void Abridge(Abridgement& out, ParseDepth depth) { AbridgeMembers(kRules, out, depth); }

}  // namespace

extern constexpr LanguageUnit kCSharpUnit = {
    .language = Language::kCSharp,
    .name = "csharp",
    .title = "C#",
    .extensions = ".cs .csx ",
    .grammar = tree_sitter_c_sharp,
    .lexical_rules = {.quoting = Quoting::kCSharp, .directives = true},
    .parameter_style = ParameterStyle::kTypeThenName,
    .preprocess = c::Preprocess,
    .abridge = Abridge,
    .visit = Visit,
};

}  // namespace tandem::syntax
