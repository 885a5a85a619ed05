#include "index/syntax/language_unit.h"
#include "index/syntax/languages/rust_tokens.h"

extern "C" const TSLanguage* tree_sitter_rust();

namespace tandem::syntax {
namespace {

// Attributes are siblings of the item that they stand before.
void VisitItems(Node list, Scope scope, OutlineBuilder& out) {
  ByteRange attributes;
  for (const Node item : list.Children()) {
    if (item.Is("attribute_item")) {
      attributes = {attributes.empty() ? item.begin() : attributes.begin, item.end()};
      continue;
    }
    scope.wrapper = attributes.empty() ? ByteRange() : ByteRange{attributes.begin, item.end()};
    attributes = {};
    out.Visit(item, scope);
  }
}

Definition Item(SymbolKind kind, Node node, const Scope& scope, const OutlineBuilder& out) {
  const bool is_public = static_cast<bool>(node.ChildOfType("visibility_modifier"));
  const bool inherits = scope.in_type() && scope.visibility == Visibility::kPublic;
  const Node name = node["name"];
  return {.kind = kind,
          .visibility = is_public || inherits ? Visibility::kPublic : Visibility::kPrivate,
          .exported = is_public,
          .name = name.text() == "_" ? ByteRange() : name.range(),
          .extent = scope.ExtentOf(node),
          .signature = node.range(),
          .doc = out.CommentAbove(node.begin())};
}

void AddContainer(Definition definition, Node node, Visibility members, const Scope& scope,
                  OutlineBuilder& out) {
  const Node body = node["body"];
  const bool is_tuple = body.Is("ordered_field_declaration_list");
  if (!is_tuple) definition.signature = OutlineBuilder::UpTo(definition.signature, body);
  Scope inside = out.Add(definition, scope);
  inside.visibility = members;
  if (!is_tuple) VisitItems(body, inside, out);
}

// `Bag` in `&mut store::Bag<T>`. A type without a name, such as a tuple, stands for itself.
Node NameOfType(Node type) {
  while (true) {
    if (type.Is("generic_type") || type.Is("reference_type") || type.Is("pointer_type")) {
      type = type["type"];
    } else if (type.Is("dynamic_type")) {
      type = type["trait"];
    } else {
      return type.Is("scoped_type_identifier") ? type["name"] : type;
    }
  }
}

void AddImpl(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition impl = Item(SymbolKind::kImpl, node, scope, out);
  impl.name = NameOfType(node["type"]).range();
  impl.visibility = Visibility::kPublic;
  AddContainer(impl, node, node["trait"] ? Visibility::kPublic : Visibility::kPrivate, scope, out);
}

void AddFunction(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition function =
      Item(scope.in_type() ? SymbolKind::kMethod : SymbolKind::kFunction, node, scope, out);
  const Node body = node["body"];
  function.declaration_only = !body && !scope.in_type();
  function.signature = OutlineBuilder::UpTo(function.signature, body);
  function.parameters = node["parameters"].range();
  function.type = node["return_type"].range();
  VisitItems(body, out.Add(function, scope), out);
}

void AddValue(SymbolKind kind, Node node, const Scope& scope, OutlineBuilder& out) {
  const Node value = node["value"];
  Definition definition = Item(kind, node, scope, out);
  definition.declaration_only = node.Is("static_item") && !value;
  definition.signature = out.WithShortValue(definition.signature, value.range());
  definition.type = node["type"].range();
  const bool is_local_variable = scope.is_local() && kind != SymbolKind::kType;
  out.Visit(value, (is_local_variable ? scope : out.Add(definition, scope)).Local());
}

void AddMacro(Node node, const Scope& scope, OutlineBuilder& out) {
  Definition macro = Item(SymbolKind::kMacro, node, scope, out);
  const std::string_view attributes =
      ByteRange{macro.extent.begin, node.begin()}.In(out.tokens().text);
  macro.exported =
      node.text().starts_with("pub") || attributes.find("#[macro_export") != std::string_view::npos;
  if (macro.exported) macro.visibility = Visibility::kPublic;
  macro.signature.end = macro.name.end;
  out.Add(macro, scope);
}

// A source is one stretch of text, so under nested braces it is the path before the outermost.
void AddUses(Node node, const Scope& scope, OutlineBuilder& out) {
  struct Branch {
    Node tree;
    Node source;
    Node nearest_path;
  };
  const ByteRange extent = scope.ExtentOf(node);
  const bool reexported = static_cast<bool>(node.ChildOfType("visibility_modifier"));
  std::vector<Branch> branches = {{.tree = node["argument"]}};
  while (!branches.empty()) {
    auto [tree, source, nearest_path] = branches.back();
    branches.pop_back();
    if (tree.Is("scoped_use_list")) {
      branches.push_back({tree["list"], source ? source : tree["path"], tree["path"]});
      continue;
    }
    if (tree.Is("use_list")) {
      const std::vector<Node> children = tree.Children();
      for (size_t i = children.size(); i-- > 0;) {
        branches.push_back({children[i], source, nearest_path});
      }
      continue;
    }
    const ByteRange alias = tree["alias"].range();
    if (tree.Is("use_as_clause")) tree = tree["path"];
    if (tree.Is("self") && nearest_path) tree = nearest_path;
    ByteRange name = tree.range();
    if (tree == source) {
      name = {};
    } else if (tree.Is("use_wildcard") || tree.Is("scoped_identifier")) {
      const bool is_wildcard = tree.Is("use_wildcard");
      name = is_wildcard ? ByteRange{name.end - 1, name.end} : tree["name"].range();
      if (!source) source = is_wildcard ? tree.FirstChild() : tree["path"];
    }
    out.Add(Import{.extent = extent,
                   .source = source ? source.range() : name,
                   .name = source ? name : ByteRange(),
                   .alias = alias,
                   .reexported = reexported});
  }
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  const auto add_container = [&](SymbolKind kind, Visibility members) {
    AddContainer(Item(kind, node, scope, out), node, members, scope, out);
  };
  switch (node.type()) {
    case Id("function_item"):
    case Id("function_signature_item"):
      return AddFunction(node, scope, out);
    case Id("struct_item"):
      return add_container(SymbolKind::kStruct, Visibility::kPrivate);
    case Id("union_item"):
      return add_container(SymbolKind::kUnion, Visibility::kPrivate);
    case Id("enum_item"):
      return add_container(SymbolKind::kEnum, Visibility::kPublic);
    case Id("enum_variant"):
      return add_container(SymbolKind::kEnumMember, Visibility::kPublic);
    case Id("trait_item"):
      return add_container(SymbolKind::kTrait, Visibility::kPublic);
    case Id("mod_item"):
      return add_container(SymbolKind::kNamespace, Visibility::kPrivate);
    case Id("impl_item"):
      return AddImpl(node, scope, out);
    case Id("field_declaration"):
      return AddValue(SymbolKind::kProperty, node, scope, out);
    case Id("const_item"):
      return AddValue(SymbolKind::kConstant, node, scope, out);
    case Id("static_item"):
      return AddValue(SymbolKind::kVariable, node, scope, out);
    case Id("type_item"):
    case Id("associated_type"):
      return AddValue(SymbolKind::kType, node, scope, out);
    case Id("macro_definition"):
      return AddMacro(node, scope, out);
    case Id("use_declaration"):
      return AddUses(node, scope, out);
    case Id("extern_crate_declaration"):
      return out.Add(
          Import{.extent = scope.ExtentOf(node),
                 .source = node["name"].range(),
                 .alias = node["alias"].range(),
                 .reexported = static_cast<bool>(node.ChildOfType("visibility_modifier"))});
    case Id("macro_invocation"):
      return;
    default:
      return VisitItems(node, scope, out);
  }
}

// Without those that cannot be raw, and those that are still common as names in older editions.
bool IsKeyword(std::string_view name) {
  return IsOneOf(
      name, {"abstract", "as",     "async",   "await", "become",   "box",    "break",  "const",
             "continue", "do",     "dyn",     "else",  "enum",     "extern", "false",  "final",
             "fn",       "for",    "if",      "impl",  "in",       "let",    "loop",   "macro",
             "match",    "mod",    "move",    "mut",   "override", "priv",   "pub",    "ref",
             "return",   "static", "struct",  "trait", "true",     "type",   "typeof", "unsafe",
             "unsized",  "use",    "virtual", "where", "while",    "yield"});
}

constexpr Introducer kIntroducers[] = {{"fn", SymbolKind::kFunction},
                                       {"struct", SymbolKind::kStruct},
                                       {"enum", SymbolKind::kEnum},
                                       {"trait", SymbolKind::kTrait},
                                       {"mod", SymbolKind::kNamespace}};

}  // namespace

extern constexpr LanguageUnit kRustUnit = {
    .language = Language::kRust,
    .name = "rust",
    .title = "Rust",
    .extensions = ".rs ",
    .grammar = tree_sitter_rust,
    .lexical_rules = {.quoting = Quoting::kRust, .nested_comments = true},
    .abridge = rust::Abridge,
    .visit = Visit,
    .introducers = kIntroducers,
    .needs_raw_prefix = IsKeyword,
    .is_misjudged = rust::IsMisjudged,
};

}  // namespace tandem::syntax
