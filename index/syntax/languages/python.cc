#include "index/syntax/language_unit.h"
#include "protocol/base/strings.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace tandem::syntax {
namespace {

bool IsPublicName(std::string_view name) {
  return !name.starts_with('_') || (name.starts_with("__") && name.ends_with("__"));
}

bool DefinesOrImports(const Tokens& tokens, size_t i) {
  return IsOneOf(tokens.Word(i), {"def", "class", "import"});
}

// The first token of the next logical line.
size_t NextLine(const Tokens& tokens, size_t i) {
  do {
    i = tokens.Skip(i);
  } while (!tokens[i].starts_line);
  return i;
}

size_t FindInLine(const Tokens& tokens, size_t first, size_t end, char kind) {
  while (first < end && !tokens.Is(first, kind)) first = tokens.Skip(first);
  return first;
}

void HollowGroups(size_t first, size_t end, Abridgement& out) {
  for (size_t i = first; i < end; i = out.tokens().Skip(i)) {
    if (out.tokens().IsAny(i, "({")) out.Hollow(i);
    if (out.tokens().Is(i, '[')) out.Replace(i + 1, out.tokens()[i].partner, "0");
  }
}

// Shortens the body that starts at `first` to its docstring and a stand-in for the rest.
void SkimBody(size_t first, size_t end, Abridgement& out) {
  const Tokens& tokens = out.tokens();
  if (first < end && tokens.IsAny(first, "sf")) first = NextLine(tokens, first);
  out.Replace(first, end, "0");
}

void Abridge(Abridgement& out, ParseDepth depth) {
  const Tokens& tokens = out.tokens();
  const bool skims = depth == ParseDepth::kSkimmed;
  const TokenMarks definitions(tokens, DefinesOrImports);
  for (size_t line = 0, end = 0; line < tokens.size(); line = end) {
    end = NextLine(tokens, line);
    const size_t keyword = tokens.Word(line) == "async" ? line + 1 : line;
    const bool is_function = tokens.Word(keyword) == "def";
    if (is_function || tokens.Word(keyword) == "class") {
      // A heading that is still being typed would take the next definition for its own.
      if (!tokens.IsWord(keyword + 1) || keyword + 1 == end) {
        out.Replace(line, end, "if 0:");
      } else if (FindInLine(tokens, line, end, ':') == end) {
        out.Insert(end, is_function && keyword + 2 == end ? "():" : ":");
      }
      if (skims) HollowGroups(line, FindInLine(tokens, line, end, ':'), out);
    } else if (tokens.IsAny(end - 1, "=.@") && !tokens.Is(end - 2, '.')) {
      out.Insert(end, "x");
    } else if (skims) {
      // Brackets before the last `=` may hold names that are assigned.
      size_t value = tokens.Is(line, '@') ? line : end;
      for (size_t i = line; i < end; i = tokens.Skip(i)) {
        if (tokens.Is(i, '=')) value = i;
      }
      if (!definitions.AnyIn(line, end)) HollowGroups(value, end, out);
    }
    if (!skims || !is_function) continue;
    size_t body_end = end;
    const uint32_t indent = tokens.IndentOf(line);
    while (body_end < tokens.size() && tokens.IndentOf(body_end) > indent &&
           !definitions.AnyIn(end, body_end)) {
      body_end = NextLine(tokens, body_end);
    }
    if (definitions.AnyIn(end, body_end)) continue;
    SkimBody(end, body_end, out);
    end = body_end;
  }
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
  out.VisitChildren(body, out.Add(definition, scope));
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

bool CanJudge(const Tokens& /*tokens*/) { return true; }

constexpr Introducer kIntroducers[] = {{"def", SymbolKind::kFunction},
                                       {"class", SymbolKind::kClass}};

}  // namespace

extern constexpr LanguageUnit kPythonUnit = {
    .language = Language::kPython,
    .name = "python",
    .extensions = ".py .pyi .pyw ",
    .grammar = tree_sitter_python,
    .lexical_rules = {.quoting = Quoting::kPython, .hash_comments = true},
    .abridge = Abridge,
    .visit = Visit,
    .introducers = kIntroducers,
    .is_public_name = IsPublicName,
    .can_judge = CanJudge,
};

}  // namespace tandem::syntax
