// C and C++. The trees seen here are of declarations that c_abridge.h has simplified.
#include "index/syntax/language_unit.h"
#include "index/syntax/languages/c_abridge.h"
#include "index/syntax/languages/c_preprocessor.h"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();

namespace tandem::syntax {
namespace c {
namespace {

struct Name {
  ByteRange name;
  ByteRange owner;
};

Name Unqualify(Node node) {
  ByteRange owner;
  for (; node.Is("qualified_identifier"); node = node["name"]) {
    if (const Node scope = node["scope"]) {
      owner = {owner.empty() ? scope.begin() : owner.begin, scope.end()};
    }
  }
  const bool is_specialised =
      node.Is("template_type") || node.Is("template_function") || node.Is("template_method");
  return {(is_specialised ? node["name"] : node).range(), owner};
}

struct Declarator {
  Name name;
  Node function;  // Set if a function is declared, rather than a pointer to one.
  Node value;
  uint32_t pointers_end = 0;  // After the last `*` or `&` that belongs to the type.
  bool is_const_pointer = false;
  bool is_nested = false;
};

Declarator ReadDeclarator(Node node) {
  Declarator result;
  while (true) {
    switch (node.type()) {
      case Id("init_declarator"):
        result.value = node["value"];
        break;
      case Id("function_declarator"):
        result.function = node;
        break;
      case Id("array_declarator"):
        result.function = {};
        break;
      case Id("pointer_declarator"):
      case Id("reference_declarator"): {
        const Node qualifier = node.ChildOfType("type_qualifier");
        result.function = {};
        result.is_const_pointer = qualifier.text() == "const";
        result.pointers_end =
            qualifier ? qualifier.end() : node.begin() + (node.text().starts_with("&&") ? 2 : 1);
        break;
      }
      case Id("parenthesized_declarator"):
        result.is_nested = true;
        break;

      default:
        result.name = Unqualify(node);
        return result;
    }
    const Node inner = node["declarator"];
    node = inner ? inner : node.FirstChild();
  }
}

struct Specifiers {
  ByteRange type;
  bool is_static = false;
  bool is_extern = false;
  bool is_friend = false;
  bool is_const = false;
  bool is_constexpr = false;
};

Specifiers ReadSpecifiers(Node declaration, Node type) {
  Specifiers result = {.type = type.range()};
  for (const Node child : declaration.Children()) {
    if (!child.Is("storage_class_specifier") && !child.Is("type_qualifier")) continue;
    const std::string_view word = child.text();
    result.is_static |= word == "static";
    result.is_extern |= word == "extern";
    result.is_friend |= word.ends_with("friend");  // With any specifiers before it.
    result.is_const |= word == "const";
    result.is_constexpr |= word == "constexpr";
    if (type && (word == "const" || word == "volatile")) {
      result.type = {std::min(result.type.begin, child.begin()),
                     std::max(result.type.end, child.end())};
    }
  }
  return result;
}

std::optional<SymbolKind> KindOfClass(Node type) {
  std::optional<SymbolKind> kind;
  if (type.Is("struct_specifier")) kind = SymbolKind::kStruct;
  if (type.Is("class_specifier")) kind = SymbolKind::kClass;
  if (type.Is("union_specifier")) kind = SymbolKind::kUnion;
  if (type.Is("enum_specifier")) kind = SymbolKind::kEnum;
  return kind && type["body"] ? kind : std::nullopt;
}

Definition Named(SymbolKind kind, Name name, ByteRange extent, const Scope& scope) {
  return {.kind = kind,
          .visibility = scope.visibility,
          .exported = scope.visibility == Visibility::kPublic && name.owner.empty(),
          .name = name.name,
          .owner = name.owner,
          .extent = extent,
          .signature = extent};
}

void VisitMembers(Node type, Scope scope, OutlineBuilder& out) {
  scope.wrapper = {};
  if (type.Is("class_specifier")) scope.visibility = Visibility::kPrivate;
  for (const Node member : type["body"].Children()) {
    if (!member.Is("access_specifier")) {
      out.Visit(member, scope);
    } else if (member.text() == "private" || member.text() == "protected") {
      scope.visibility = member.text() == "private" ? Visibility::kPrivate : Visibility::kProtected;
    } else {
      scope.visibility = Visibility::kPublic;
    }
  }
}

// The members of a class without a name belong to the scope around it.
void AddClass(SymbolKind kind, Node type, const Scope& scope, OutlineBuilder& out) {
  if (!type["name"]) {
    if (!scope.is_local()) VisitMembers(type, scope, out);
    return;
  }
  Definition definition = Named(kind, Unqualify(type["name"]), scope.ExtentOf(type), scope);
  const Token& next = out.tokens()[out.tokens().IndexAt(definition.extent.end)];
  if (next.kind == ';') definition.extent.end = next.end;
  definition.signature = OutlineBuilder::UpTo(definition.extent, type["body"]);
  VisitMembers(type, out.Add(definition, scope), out);
}

SymbolKind KindOfDeclared(Node node, const Declarator& declarator, const Specifiers& specifiers,
                          const Scope& scope) {
  if (node.Is("type_definition")) return SymbolKind::kType;
  const bool is_member = scope.in_type() || !declarator.name.owner.empty();
  if (declarator.function) return is_member ? SymbolKind::kMethod : SymbolKind::kFunction;
  if (is_member) return SymbolKind::kProperty;
  const bool is_const =
      declarator.pointers_end == 0 ? specifiers.is_const : declarator.is_const_pointer;
  return is_const || specifiers.is_constexpr ? SymbolKind::kConstant : SymbolKind::kVariable;
}

ByteRange DeclaredType(const Declarator& declarator, const Specifiers& specifiers, bool is_first) {
  if (const Node trailing = declarator.function.ChildOfType("trailing_return_type")) {
    return trailing.FirstChild().range();
  }
  // Otherwise the type is not one stretch of text, or is a stand-in for an implicit one.
  if (declarator.is_nested || specifiers.type.empty() || specifiers.type == declarator.name.name ||
      (declarator.pointers_end != 0 && !is_first)) {
    return {};
  }
  return {specifiers.type.begin, std::max(specifiers.type.end, declarator.pointers_end)};
}

// A friend is no member, and is as visible as the outermost class around it.
Scope ScopeOfFriend(Scope scope, const OutlineBuilder& out) {
  scope.place = Scope::Place::kModule;
  for (int32_t i = scope.parent; i != Definition::kNoParent; i = out.definitions()[i].parent) {
    if (out.definitions()[i].kind == SymbolKind::kNamespace) break;
    scope.visibility = out.definitions()[i].visibility;
  }
  return scope;
}

// Functions, variables, fields and typedefs, and any class that their type defines.
void AddDeclared(Node node, Scope scope, OutlineBuilder& out) {
  const Node type = node["type"];
  const Node body = node["body"];
  const ByteRange extent = scope.ExtentOf(node);
  const std::vector<Node> declarators = node.All("declarator");
  const std::optional<SymbolKind> class_kind = KindOfClass(type);
  bool lends_name = class_kind && !type["name"] && !declarators.empty();
  if (class_kind && !lends_name) AddClass(*class_kind, type, scope.WrappedIn(extent), out);

  Specifiers specifiers = ReadSpecifiers(node, type);
  if (specifiers.is_friend) scope = ScopeOfFriend(scope, out);
  if (class_kind) specifiers.type = type["name"].range();
  for (const Node part : declarators) {
    const Declarator declarator = ReadDeclarator(part);
    const Node value = declarator.value ? declarator.value : node["default_value"];
    Definition definition =
        Named(KindOfDeclared(node, declarator, specifiers, scope), declarator.name, extent, scope);
    if (specifiers.is_static && !scope.in_type()) {
      definition.visibility = Visibility::kPrivate;
      definition.exported = false;
    }
    definition.type = DeclaredType(declarator, specifiers, part == declarators[0] && !class_kind);
    definition.parameters = declarator.function["parameters"].range();
    if (definition.parameters == definition.name) definition.parameters = {};
    definition.declaration_only = declarator.function
                                      ? node.Is("declaration") || node.Is("field_declaration")
                                      : specifiers.is_extern && !value;
    if (class_kind || body) {
      definition.signature = OutlineBuilder::UpTo(extent, class_kind ? type["body"] : body);
    } else if (value && (declarator.value || declarators.size() == 1)) {
      definition.signature = out.WithShortValue(extent, value.range());
    }
    if (lends_name && definition.kind == SymbolKind::kType && declarator.pointers_end == 0) {
      definition.kind = *class_kind;
    }
    const Scope inside = out.Add(definition, scope);
    if (std::exchange(lends_name, false)) VisitMembers(type, inside, out);
    out.Visit(body, inside);
  }
}

void AddNamespace(Node node, Scope scope, OutlineBuilder& out) {
  const Node body = node["body"];
  Node name = node["name"];
  if (!name) scope.visibility = Visibility::kPrivate;
  const uint32_t begin = name.begin();
  ByteRange owner;
  while (name.Is("nested_namespace_specifier")) {
    const std::vector<Node> parts = name.Children();
    if (parts.size() > 1) owner = {begin, parts.front().end()};
    name = parts.empty() ? Node() : parts.back();
  }
  Definition definition = Named(SymbolKind::kNamespace, {name.range(), owner}, node.range(), scope);
  definition.exported = scope.visibility == Visibility::kPublic;
  definition.signature = OutlineBuilder::UpTo(definition.extent, body);
  Scope inside = out.Add(definition, scope);
  inside.visibility = scope.visibility;
  out.VisitChildren(body, inside);
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  if (const std::optional<SymbolKind> kind = KindOfClass(node)) {
    return AddClass(*kind, node, scope, out);
  }
  if (scope.is_local()) return out.VisitChildren(node, scope);
  switch (node.type()) {
    case Id("function_definition"):
    case Id("declaration"):
    case Id("field_declaration"):
    case Id("type_definition"):
      return AddDeclared(node, scope, out);
    case Id("namespace_definition"):
    case Id("namespace_alias_definition"):
      return AddNamespace(node, scope, out);
    case Id("template_declaration"):
      for (const Node child : node.Children()) out.Visit(child, scope.WrappedIn(node.range()));
      return;
    case Id("enumerator"):
      out.Add(Named(SymbolKind::kEnumMember, {node["name"].range()}, node.range(), scope), scope);
      return;
    case Id("alias_declaration"):
    case Id("concept_definition"): {
      Definition alias =
          Named(SymbolKind::kType, {node["name"].range()}, scope.ExtentOf(node), scope);
      alias.type = node["type"].range();
      out.Add(alias, scope);
      return;
    }
    default:
      return out.VisitChildren(node, scope);
  }
}

constexpr LanguageUnit Dialect(Language language, std::string_view name,
                               std::string_view extensions, const TSLanguage* (*grammar)(),
                               void (*abridge)(Abridgement&, ParseDepth)) {
  return {.language = language,
          .name = name,
          .title = language == Language::kCpp ? "C++" : "C",
          .extensions = extensions,
          .grammar = grammar,
          .lexical_rules = {.quoting = Quoting::kC, .directives = true},
          .parameter_style = ParameterStyle::kTypeThenName,
          .is_misled_by_no_break_space = true,
          .preprocess = Preprocess,
          .abridge = abridge,
          .visit = Visit};
}

void AbridgeC(Abridgement& out, ParseDepth depth) { Abridge(out, depth, /*is_cpp=*/false); }
void AbridgeCpp(Abridgement& out, ParseDepth depth) { Abridge(out, depth, /*is_cpp=*/true); }

}  // namespace
}  // namespace c

extern constexpr LanguageUnit kCUnit =
    c::Dialect(Language::kC, "c", ".c .h ", tree_sitter_c, c::AbridgeC);
extern constexpr LanguageUnit kCppUnit =
    c::Dialect(Language::kCpp, "cpp",
               ".cc .cpp .cxx .c++ .C .H .hh .hpp .hxx .h++ .ipp .tcc .tpp .inl .cppm .ixx ",
               tree_sitter_cpp, c::AbridgeCpp);

}  // namespace tandem::syntax
