// JavaScript, TypeScript and TSX, whose grammars name their nodes alike.
#include "index/syntax/languages/script.h"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();

namespace tandem::syntax {
namespace script {
namespace {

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
      return VisitCall(node, scope, out);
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

template <bool kIsTyped>
void Abridge(Abridgement& out, ParseDepth depth) {
  Mend(out, kIsTyped);
  if (depth == ParseDepth::kSkimmed) Skim(out, kIsTyped);
}

constexpr Introducer kIntroducers[] = {
    {"function", SymbolKind::kFunction},   {"class", SymbolKind::kClass},
    {"interface", SymbolKind::kInterface}, {"enum", SymbolKind::kEnum},
    {"type", SymbolKind::kType},           {"const", SymbolKind::kConstant},
    {"let", SymbolKind::kVariable},        {"var", SymbolKind::kVariable}};

constexpr LanguageUnit Dialect(Language language, std::string_view extensions,
                               const TSLanguage* (*grammar)()) {
  const bool is_typed = language != Language::kJavaScript;
  return {
      .language = language,
      .name = is_typed ? "typescript" : "javascript",
      .title = is_typed ? "TypeScript" : "JavaScript",
      .extensions = extensions,
      // What Deno and Bun run may be typed, and the first unit to list a program gets its scripts.
      .interpreters = is_typed ? "deno bun tsx ts-node " : "node nodejs zx ",
      .grammar = grammar,
      .lexical_rules = {.quoting = Quoting::kScript,
                        .hash_names = true,
                        .jsx = language != Language::kTypeScript},
      .abridge = is_typed ? Abridge<true> : Abridge<false>,
      .visit = Visit,
      .introducers = kIntroducers,
      .foreign_dialect = ForeignDialect,
      .is_misjudged = is_typed ? nullptr : IsMisjudged,
      .avoid_gaps = is_typed ? AvoidGrammarGaps : nullptr};
}

}  // namespace
}  // namespace script

extern constexpr LanguageUnit kJavaScriptUnit =
    script::Dialect(Language::kJavaScript, ".js .jsx .mjs .cjs ", tree_sitter_javascript);
extern constexpr LanguageUnit kTypeScriptUnit =
    script::Dialect(Language::kTypeScript, ".ts .mts .cts ", tree_sitter_typescript);
extern constexpr LanguageUnit kTsxUnit = script::Dialect(Language::kTsx, ".tsx ", tree_sitter_tsx);

}  // namespace tandem::syntax
