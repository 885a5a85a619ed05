#include "index/syntax/language_unit.h"
#include "index/syntax/languages/python_tokens.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace tandem::syntax {
namespace {

bool IsPublicName(std::string_view name) {
  return !name.starts_with('_') || (name.starts_with("__") && name.ends_with("__"));
}

Definition Named(SymbolKind kind, Node name, ByteRange extent) {
  const bool is_public = IsPublicName(name.text());
  return {.kind = kind,
          .visibility = is_public ? Visibility::kPublic : Visibility::kPrivate,
          .exported = !name.text().starts_with('_'),
          .name = name.range(),
          .extent = extent};
}

ByteRange Docstring(Node body) {
  const Node statement = body.FirstChild();
  const bool is_docstring =
      statement.Is("expression_statement") && statement.FirstChild().Is("string");
  return is_docstring ? statement.FirstChild().range() : ByteRange();
}

bool IsOverload(Node decorated) {
  return std::ranges::any_of(decorated.Children(), [](Node child) {
    const std::string_view name = child.Is("decorator") ? child.FirstChild().text() : "";
    return name == "overload" || name.ends_with(".overload");
  });
}

// Read from the tokens, so that the body of `__init__` can be skimmed like any other.
void AddAttributes(const Definition& init, const Scope& inside, OutlineBuilder& out) {
  for (const python::Attribute& attribute : python::FindAttributes(out.tokens(), init)) {
    const bool is_public = IsPublicName(attribute.name.In(out.tokens().text));
    out.AddIf(OutlineBuilder::Condition::kNewInOuterScope,
              {.kind = SymbolKind::kProperty,
               .visibility = is_public ? Visibility::kPublic : Visibility::kPrivate,
               .name = attribute.name,
               .extent = attribute.statement,
               .signature = out.WithShortValue(attribute.statement, attribute.value),
               .type = attribute.type},
              inside);
  }
}

void AddFunctionOrClass(Node whole, const Scope& scope, OutlineBuilder& out) {
  const bool is_decorated = whole.Is("decorated_definition");
  const Node node = is_decorated ? whole["definition"] : whole;
  const Node body = node["body"];
  SymbolKind kind = scope.in_type() ? SymbolKind::kMethod : SymbolKind::kFunction;
  if (node.Is("class_definition")) kind = SymbolKind::kClass;
  Definition definition = Named(kind, node["name"], whole.range());
  definition.declaration_only = is_decorated && IsOverload(whole);
  definition.signature = OutlineBuilder::UpTo(node.range(), body);
  definition.doc = Docstring(body);
  definition.parameters = node["parameters"].range();
  definition.type = node["return_type"].range();
  const Scope inside = out.Add(definition, scope);
  if (kind == SymbolKind::kMethod && node["name"].text() == "__init__") {
    AddAttributes(definition, inside, out);
  }
  out.VisitChildren(body, inside);
}

SymbolKind KindOfVariable(std::string_view name, const Scope& scope) {
  if (scope.in_type()) return SymbolKind::kProperty;
  const bool is_constant =
      std::ranges::none_of(name, IsLower) && std::ranges::any_of(name, IsUpper);
  return is_constant ? SymbolKind::kConstant : SymbolKind::kVariable;
}

// `a = 1`, `a: int`, `a = b = 1` and `a, (b, *c) = f()`.
void AddAssigned(Node statement, const Scope& scope, OutlineBuilder& out) {
  std::vector<Node> targets;
  Node value = statement;
  for (; value.Is("assignment"); value = value["right"]) targets.push_back(value["left"]);
  const ByteRange signature = out.WithShortValue(statement.range(), value.range());
  while (!targets.empty()) {
    const Node target = targets.back();
    targets.pop_back();
    if (target.Is("identifier") && target.text() != "_") {
      Definition variable = Named(KindOfVariable(target.text(), scope), target, statement.range());
      variable.signature = signature;
      variable.type = statement["type"].range();
      out.Add(variable, scope);
    } else if (target.Is("pattern_list") || target.Is("tuple_pattern") ||
               target.Is("list_pattern") || target.Is("list_splat_pattern")) {
      std::ranges::copy(target.Children(), std::back_inserter(targets));
    }
  }
}

void AddTypeAlias(Node node, const Scope& scope, OutlineBuilder& out) {
  Node name = node["left"].FirstChild();
  if (name.Is("generic_type")) name = name.FirstChild();
  if (!name.Is("identifier") || scope.is_local()) return;
  Definition alias = Named(SymbolKind::kType, name, node.range());
  alias.signature = out.WithShortValue(alias.extent, node["right"].range());
  out.Add(alias, scope);
}

void AddImports(Node node, OutlineBuilder& out) {
  ByteRange module = node["module_name"].range();
  if (node.Is("future_import_statement")) {
    const uint32_t begin = node.begin() + node.text().find("__future__");
    module = {begin, begin + static_cast<uint32_t>(std::string_view("__future__").size())};
  }
  if (const Node star = node.ChildOfType("wildcard_import")) {
    out.Add(Import{.extent = node.range(), .source = module, .name = star.range()});
  }
  for (const Node item : node.All("name")) {
    const ByteRange name = (item.Is("aliased_import") ? item["name"] : item).range();
    out.Add(Import{.extent = node.range(),
                   .source = module.empty() ? name : module,
                   .name = module.empty() ? ByteRange() : name,
                   .alias = item["alias"].range()});
  }
}

void Visit(Node node, const Scope& scope, OutlineBuilder& out) {
  switch (node.type()) {
    case Id("decorated_definition"):
    case Id("function_definition"):
    case Id("class_definition"):
      return AddFunctionOrClass(node, scope, out);
    case Id("expression_statement"):
      if (!scope.is_local()) out.Visit(node.ChildOfType("assignment"), scope);
      return;
    case Id("assignment"):
      if (!scope.is_local()) AddAssigned(node, scope, out);
      return;
    case Id("type_alias_statement"):
      return AddTypeAlias(node, scope, out);
    case Id("import_statement"):
    case Id("import_from_statement"):
    case Id("future_import_statement"):
      return AddImports(node, out);
    default:
      return out.VisitChildren(node, scope);
  }
}

constexpr Introducer kIntroducers[] = {{"def", SymbolKind::kFunction},
                                       {"class", SymbolKind::kClass}};

}  // namespace

extern constexpr LanguageUnit kPythonUnit = {
    .language = Language::kPython,
    .name = "python",
    .title = "Python",
    .extensions = ".py .pyi .pyw ",
    .file_names = "SConstruct SConscript ",
    .interpreters = "python pypy uv ",
    .grammar = tree_sitter_python,
    .lexical_rules = {.quoting = Quoting::kPython, .hash_comments = true},
    .abridge = python::Abridge,
    .visit = Visit,
    .introducers = kIntroducers,
    .is_public_name = IsPublicName,
    .is_misjudged = python::IsMisjudged,
    .explain_line = python::ExplainLine,
    .find_overlooked = python::FindIndentationErrors,
};

}  // namespace tandem::syntax
